package run_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// scoreOn returns the test score of a very short search of rows whose last value is the target.
func scoreOn(t *testing.T, rows [][]float64) float64 {
	t.Helper()
	var inputs [][]float64
	var targets []float64
	for _, row := range rows {
		inputs, targets = append(inputs, row[:len(row)-1]), append(targets, row[len(row)-1])
	}
	set, err := dataset.FromRows("rows", nil, inputs, targets, dataset.Reading{})
	if err != nil {
		t.Fatal(err)
	}
	data, err := set.Split(1)
	if err != nil {
		t.Fatal(err)
	}
	settings := evolve.DefaultSettings()
	settings.Sizes, settings.Members, settings.Families = []int{12}, 2, []network.Family{network.Graph}
	snapshot, err := run.Search(t.Context(), filepath.Join(t.TempDir(), "run"), run.Plan{Data: data, Settings: &settings, Budget: run.Budget{Generations: 3}})
	if err != nil {
		t.Fatal(err)
	}
	return snapshot.Front().Pick().Test.Score.Headline()
}

func rowsOf(seed uint64, row func(*rand.Rand) []float64) (rows [][]float64) {
	random := rand.New(rand.NewPCG(seed, 2))
	for range 3000 {
		rows = append(rows, row(random))
	}
	return rows
}

func above(x, threshold float64) float64 { return max(math.Copysign(1, x-threshold), 0) }

func TestAColumnsUnitsAndOneWildCellLeaveTheScoreAlike(t *testing.T) {
	tables := map[string]func(*rand.Rand) []float64{
		"regression": func(r *rand.Rand) []float64 {
			a, b := 20+2*r.NormFloat64(), r.Float64()
			return []float64{a, b, a + 5*b + 0.3*r.NormFloat64()}
		},
		"classes": func(r *rand.Rand) []float64 {
			a, b := r.NormFloat64(), r.NormFloat64()
			return []float64{a, b, above(a+b/2, 0.3)}
		},
	}
	for name, row := range tables {
		plain := scoreOn(t, rowsOf(1, row))
		if plain < 0.97 {
			t.Errorf("%s: the plain table scores %.3f", name, plain)
		}
		random, columns := rand.New(rand.NewPCG(3, 3)), map[string]int{"regression": 3, "classes": 2}[name]
		for column := range columns {
			for change, apply := range map[string]func(row int, x float64) float64{
				"times 1,000": func(_ int, x float64) float64 { return 1000 * x },
				"plus 1e9":    func(_ int, x float64) float64 { return x + 1e9 },
				"a wild cell": wildAt(random.IntN(3000), math.Pow(10, 2.5+6*random.Float64())),
			} {
				rows := rowsOf(1, row)
				for i := range rows {
					rows[i][column] = apply(i, rows[i][column])
				}
				if score := scoreOn(t, rows); math.Abs(score-plain) >= 0.01 {
					t.Errorf("%s, column %d, %s: got %.3f for %.3f", name, column, change, score, plain)
				}
			}
		}
	}
}

func wildAt(at int, wild float64) func(int, float64) float64 {
	return func(row int, x float64) float64 {
		if row == at {
			return wild
		}
		return x
	}
}

func TestAHeavyTailHidesNoThreshold(t *testing.T) {
	for _, threshold := range []float64{0.05, 1, 40} {
		score := scoreOn(t, rowsOf(1, func(r *rand.Rand) []float64 {
			amount := math.Exp(3 * r.NormFloat64())
			return []float64{amount, r.NormFloat64(), above(amount, threshold)}
		}))
		if score < 0.99 {
			t.Errorf("a threshold at %v scores %.3f", threshold, score)
		}
	}
}
