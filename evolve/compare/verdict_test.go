package compare

import (
	"math/rand/v2"
	"testing"

	"github.com/coppice/coppice/evolve/compare/internal/estimate"
)

// simulation draws studies whose rivals are all alike.
type simulation struct {
	seeds, rivals int
	// luck is how far a seed moves a method's chance on the hard rows.
	luck float64
	// quirks is the share of the hard rows that a method gets right, or wrong, under every seed.
	quirks float64
	// lead is the first method's true advantage on the hard rows.
	lead float64
}

// hardRows are those of the test rows that are not always right.
const hardRows, testRows = 60, 200

func (s simulation) marks(random *rand.Rand, lead float64) [][]float64 {
	chances := make([]float64, hardRows)
	for row := range chances {
		chances[row] = 0.5
		if random.Float64() < s.quirks {
			chances[row] = float64(4*random.IntN(2) - 2)
		}
	}
	table := make([][]float64, s.seeds)
	for seed := range table {
		table[seed] = make([]float64, testRows)
		shift := lead + s.luck*random.NormFloat64()
		for row, chance := range chances {
			if random.Float64() < chance+shift {
				table[seed][row] = 1
			}
		}
	}
	return table
}

// alarms returns the share of studies in which any verdict is not Unclear.
func (s simulation) alarms(t *testing.T, rows estimate.Rows) float64 {
	if testing.Short() {
		t.Skip("thousands of simulated studies")
	}
	const studies = 1500
	random, alarms := rand.New(rand.NewPCG(1, 2)), 0.0
	for range studies {
		first := s.marks(random, s.lead)
		for range s.rivals {
			differences := s.marks(random, 0)
			for seed, line := range differences {
				for row := range line {
					line[row] = first[seed][row] - line[row]
				}
			}
			if decide(estimate.Of(differences, rows), len(differences), rows, s.rivals).Outcome != Unclear {
				alarms++
				break
			}
		}
	}
	return alarms / studies
}

func TestEqualMethodsAreRarelyCalledDifferent(t *testing.T) {
	for _, s := range []simulation{
		{seeds: 5, rivals: 1}, {seeds: 5, rivals: 6},
		{seeds: 5, rivals: 1, luck: 0.15}, {seeds: 5, rivals: 6, luck: 0.15},
		{seeds: 3, rivals: 1, luck: 0.15}, {seeds: 3, rivals: 6, luck: 0.15},
		{seeds: 5, rivals: 6, luck: 0.05, quirks: 0.3}, {seeds: 20, rivals: 1, quirks: 0.3},
	} {
		rate := s.alarms(t, estimate.Marked)
		// The margin is two standard errors of the simulation.
		if t.Logf("%+v: %.1f%%", s, 100*rate); rate > 0.061 {
			t.Errorf("%+v: false alarms in %.1f%% of studies", s, 100*rate)
		}
	}
}

func TestSeedsAloneWouldRaiseFalseAlarmsOnSharedRows(t *testing.T) {
	rate := simulation{seeds: 20, rivals: 1, quirks: 0.3}.alarms(t, estimate.Whole)
	if t.Logf("%.1f%%", 100*rate); rate < 0.3 {
		t.Errorf("false alarms in only %.1f%% of studies, so the simulation misses what it is for", 100*rate)
	}
}

func TestARealDifferenceIsFound(t *testing.T) {
	if rate := (simulation{seeds: 5, rivals: 1, luck: 0.03, lead: 0.25}).alarms(t, estimate.Marked); rate < 0.9 {
		t.Errorf("found in %.1f%% of studies", 100*rate)
	}
}

func TestVerdictsSayWhatTheyLack(t *testing.T) {
	// Each seed's differences are that many rows of 100 won, or lost if negative.
	table := func(wins ...int) (differences [][]float64) {
		for _, won := range wins {
			line := make([]float64, 100)
			for row := range max(won, -won) {
				line[row] = float64(won / max(won, -won))
			}
			differences = append(differences, line)
		}
		return differences
	}
	for _, c := range []struct {
		wins    []int
		outcome Outcome
		doubt   string
	}{
		{[]int{30, 31, 32}, Better, ""},
		{[]int{-30, -31, -32}, Worse, ""},
		{[]int{30, 31}, Unclear, "too few seeds"},
		{[]int{30, -20, 5}, Unclear, "too few seeds"},
		{[]int{2, 2, 2, 2, 2}, Unclear, "too few test rows"},
		{[]int{1, 0, 0}, Unclear, "too few test rows"},
	} {
		if got := decide(estimate.Of(table(c.wins...), estimate.Marked), len(c.wins), estimate.Marked, 1); got.Outcome != c.outcome || got.Doubt != c.doubt {
			t.Errorf("%v: %+v, want %s and %q", c.wins, got, c.outcome, c.doubt)
		}
	}
}
