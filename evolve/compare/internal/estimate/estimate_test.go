package estimate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The bounds were worked out with SciPy: by ttest_1samp where one t test
// applies, and otherwise from sums of squares and stats.t.ppf.
func TestIntervalsMatchSciPy(t *testing.T) {
	table := [][]float64{
		{0.9, 0.1, 0.5, 0.7, -0.2, 0.4},
		{1.0, 0.3, 0.4, 0.9, 0.1, 0.8},
		{0.6, 0.0, 0.5, 0.4, -0.4, 0.3},
		{0.8, 0.4, 0.7, 0.6, 0.0, 0.5},
	}
	for _, c := range []struct {
		name              string
		table             [][]float64
		rows              Rows
		chance, low, high float64
	}{
		{"seeds and rows", table, Sampled, 0.05, 0.004334184332715263, 0.8539991490006181},
		{"one of ten comparisons", table, Sampled, 0.005, -0.43060199276541045, 1.288935326098744},
		{"seeds alone", table, Whole, 0.05, 0.18962527864998005, 0.6687080546833534},
		{"rows alone", table[:1], Sampled, 0.05, -0.01977425595839377, 0.8197742559583937},
		{"rows that add nothing", [][]float64{{1, 0, 1, 0}, {0, 1, 0, 0}, {0, 1, 1, 1}}, Sampled, 0.05, -0.12103442793758246, 1.1210344279375826},
	} {
		if got := Of(c.table, c.rows).Interval(c.chance); !(math.Abs(got.Low-c.low) < 1e-9 && math.Abs(got.High-c.high) < 1e-9) {
			t.Errorf("%s: %+v, want %v to %v", c.name, got, c.low, c.high)
		}
	}
}

func TestMarksThatAllAgreeFollowTheRuleOfThree(t *testing.T) {
	right := slices.Repeat([]float64{1}, 100)
	if got := Of([][]float64{right, right, right}, Marked).Interval(0.05); !(math.Abs(got.Low-0.97) < 0.001) {
		t.Errorf("100 rows of 100 right give %+v, want a low of 0.97", got)
	}
	if got := Of([][]float64{right}, Whole).Interval(0.05); got != (Interval{1, 1, 1}) {
		t.Errorf("a solved truth table gives %+v", got)
	}
}

func TestWantsSeedsNamesTheLargerError(t *testing.T) {
	for name, c := range map[string]struct {
		table [][]float64
		rows  Rows
		want  bool
	}{
		"the seeds disagree":    {[][]float64{{0, 0, 0}, {1, 1, 1}, {3, 3, 3}}, Sampled, true},
		"the rows disagree":     {[][]float64{{0, 1, 3}, {0, 1, 3}, {0, 1, 3.1}}, Sampled, false},
		"there are no more":     {[][]float64{{0, 1, 3}, {0, 1, 3}, {0, 1, 3.1}}, Whole, true},
		"a few marks all agree": {[][]float64{{1, 1, 1}, {1, 1, 1}}, Marked, false},
	} {
		if got := Of(c.table, c.rows).WantsSeeds(0.05); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestIntervalsCoverTheTrueMean(t *testing.T) {
	const studies, seeds, rows = 2000, 5, 40
	random, missed := rand.New(rand.NewPCG(1, 1)), 0
	for range studies {
		rowLuck, table := make([]float64, rows), make([][]float64, seeds)
		for row := range rowLuck {
			rowLuck[row] = random.NormFloat64()
		}
		for seed := range table {
			seedLuck := 0.3 * random.NormFloat64()
			for _, luck := range rowLuck {
				table[seed] = append(table[seed], seedLuck+luck+random.NormFloat64())
			}
		}
		if interval := Of(table, Sampled).Interval(0.05); interval.Low > 0 || interval.High < 0 {
			missed++
		}
	}
	if share := float64(missed) / studies; share < 0.01 || share > 0.06 {
		t.Errorf("%.1f%% of the 95%% intervals missed", 100*share)
	}
}
