package evolve_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// table returns rows of four normal columns, which target may change.
func table[Target string | float64](t *testing.T, rows int, target func(row int, x []float64, random *rand.Rand) Target) *dataset.Data {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	inputs, targets := make([][]float64, rows), make([]Target, rows)
	for row := range inputs {
		inputs[row] = []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		targets[row] = target(row, inputs[row], random)
	}
	random.Shuffle(rows, func(i, j int) {
		inputs[i], inputs[j], targets[i], targets[j] = inputs[j], inputs[i], targets[j], targets[i]
	})
	return fromRows(t, "table", inputs, targets, dataset.Reading{})
}

// faults has one in fifty rows, whose first column is higher by some standard deviations.
func faults(t *testing.T, rows int, apart float64) *dataset.Data {
	return table(t, rows, func(row int, x []float64, _ *rand.Rand) string {
		if row%50 > 0 {
			return "ok"
		}
		x[0] += apart
		return "fault"
	})
}

func small(settings *evolve.Settings) { settings.Sizes, settings.CycleSteps = []int{8, 30}, 200 }

func TestTheDefaultModelFindsARareClass(t *testing.T) {
	for apart, want := range map[float64]fitness.Metric{1.5: fitness.ByBalanced, 8: fitness.ByLoss} {
		data := faults(t, 10_000, apart)
		search := newSearch(t, data, 2, small)
		pick := evolveTo(t, search, nil, 3).Front(network.ByConnections).Pick()
		if got := search.Settings.Objective.Metric; got != want || pick.Test.Score.Metric != want {
			t.Errorf("%v apart: the metric is %s, want %s", apart, got, want)
		}
		for class, score := range pick.Test.Classes() {
			if score.Recall() < 0.6 {
				t.Errorf("%v apart: the pick finds %d of %d rows of %s", apart, score.Right, score.Rows, data.Schema.Classes[class])
			}
		}
		if notices := strings.Join(search.Settings.Notices(data), "\n"); strings.Contains(notices, `"fault" has 2%`) != (want == fitness.ByBalanced) {
			t.Errorf("%v apart: the notices are %q", apart, notices)
		}
	}
	if got := newSearch(t, faults(t, 1000, 0), 1, small).Settings.Objective.Metric; got != fitness.ByLoss {
		t.Errorf("a class of 12 training rows made the metric %s", got)
	}
}

func TestTheMetricOrdersTheFrontAndItsThresholdShips(t *testing.T) {
	data := faults(t, 5000, 2)
	for _, metric := range []fitness.Metric{fitness.ByAccuracy, fitness.ByF1, fitness.ByAUC} {
		search := newSearch(t, data, 2, func(s *evolve.Settings) {
			s.Objective.Metric, s.SizeBy, s.Sizes, s.CycleSteps = metric, network.ByBytes, []int{150, 300}, 200
		})
		last := 0.0
		for _, champion := range evolveTo(t, search, nil, 2).Front(network.ByBytes) {
			shipped := fitness.Assess(champion.Network, &data.Schema, data.Validation).Score.By(metric)
			if shipped != champion.Validation || shipped.Headline() < last {
				t.Errorf("%s: after %v comes %+v, which scores %+v", metric, last, champion.Validation, shipped)
			}
			last = shipped.Headline()
		}
	}
}

func TestMAEIsLowerWhenItIsTheMetric(t *testing.T) {
	data := table(t, 4000, func(_ int, x []float64, random *rand.Rand) float64 { return x[0] + math.Pow(random.Float64(), 6)*8 })
	maeUnder := func(metric fitness.Metric) float64 {
		search := newSearch(t, data, 2, func(s *evolve.Settings) { small(s); s.Objective.Metric = metric })
		return evolveTo(t, search, nil, 1).Front(network.ByConnections).Pick().Test.Score.MAE
	}
	if own, other := maeUnder(fitness.ByMAE), maeUnder(fitness.ByRMSE); own > 0.9*other {
		t.Errorf("the MAE is %v under its own metric, and %v under RMSE", own, other)
	}
}

func TestBaselinesAreConstantAndLinear(t *testing.T) {
	// Half of the variance is linear.
	curved := table(t, 8000, func(_ int, x []float64, _ *rand.Rand) float64 { return 100 + x[0] + x[1]*x[2] })
	for data, want := range map[*dataset.Data][2]float64{curved: {0, 0.5}, faults(t, 5000, 8): {0.98, 1}} {
		baselines, err := newSearch(t, data, 1, small).Baselines(t.Context())
		if err != nil || len(baselines) != 2 {
			t.Fatalf("%+v, %v", baselines, err)
		}
		for i, baseline := range baselines {
			if math.Abs(baseline.Test.Headline()-want[i]) > 0.005+0.1*(1-want[i]) {
				t.Errorf("%s scores %v, want %v", baseline.Name, baseline.Test.Headline(), want[i])
			}
		}
	}
}
