package fitness

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// echo returns up to a tile of rows, and a network whose outputs are their inputs.
func echo(task network.Task, targets []float32, outputs ...[]float32) (*network.Network, *network.Schema, dataset.Part) {
	net, schema := &network.Network{Inputs: len(outputs), Gain: 1}, &network.Schema{Task: task, TargetSpread: 1}
	tile := dataset.Tile{Tile: network.Tile{Floats: kernel.Lanes(len(outputs))}, Rows: len(targets)}
	copy(tile.Targets[:], targets)
	for i, values := range outputs {
		copy(tile.Floats[i][:], values)
		connection := network.Connection{Source: network.Source{Index: int32(i)}, Weight: network.Weight{Value: 1}}
		net.Outputs = append(net.Outputs, network.Unit{Connections: []network.Connection{connection}})
		if task == network.Classify {
			schema.Classes = append(schema.Classes, string(rune('a'+i)))
		}
	}
	return net, schema, dataset.Part{Rows: tile.Rows, Tiles: []dataset.Tile{tile}}
}

func twoClasses() (*network.Network, *network.Schema, dataset.Part) {
	return echo(network.Classify, []float32{0, 0, 0, 0, 0, 0, 1, 1, 1, 1}, nil, []float32{-3, -2, -1, -1, 0.5, 2, -1, -0.5, 1, 4})
}

// fourClasses has one that is never answered, and one that is answered and has no rows.
func fourClasses() (*network.Network, *network.Schema, dataset.Part) {
	return echo(network.Classify, []float32{0, 0, 0, 1, 1, 2, 2, 2},
		[]float32{1, 1, 0, 1, 1, 0, 0, 1}, nil, []float32{5: 1, 1}, []float32{2: 1})
}

// The figures are those of scikit-learn's metrics on the same predictions.
func TestFiguresMatchScikitLearn(t *testing.T) {
	for name, c := range map[string]struct {
		got  Assessment
		want map[string]float64
	}{
		"two classes":  {Assess(twoClasses()), map[string]float64{"accuracy": 0.6, "balanced_accuracy": 0.583333, "f1": 0.583333, "auc": 0.75, "loss": 0.652179}},
		"four classes": {Assess(fourClasses()), map[string]float64{"accuracy": 0.5, "balanced_accuracy": 0.444444, "f1": 0.325}},
		"regression": {
			Assess(echo(network.Regress, []float32{1, 2, 4, 7}, []float32{1.5, 2, 3, 9})),
			map[string]float64{"mae": 0.875, "rmse": 1.145644, "r2": 0.75},
		},
	} {
		figures := c.got.Score.Figures()
		for key, want := range c.want {
			if !(math.Abs(figures[key]-want) < 1e-5) {
				t.Errorf("%s: %s is %v, want %v", name, key, figures[key], want)
			}
		}
		if _, has := figures["auc"]; has != (name == "two classes") {
			t.Errorf("%s has the figures %v", name, figures)
		}
	}
	if first := Assess(fourClasses()).Classes()[0]; first.Precision() != 0.4 || first.Recall() != 2.0/3 || first.F1() != 0.5 {
		t.Errorf("the first class scores %+v", first)
	}
}

func TestRowHeadlinesAverageToEachMetricAndFavourRightAnswers(t *testing.T) {
	for _, metric := range []Metric{ByAccuracy, ByBalanced, ByF1, ByAUC} {
		for _, fixture := range []func() (*network.Network, *network.Schema, dataset.Part){twoClasses, fourClasses} {
			net, schema, part := fixture()
			if metric == ByAUC && len(schema.Classes) > 2 {
				continue
			}
			score := Assess(net, schema, part).Score.By(metric)
			// In both, the first row is right and the fifth is wrong.
			rows := GroupHeadlines(net, schema, part, metric)
			if mean := stat.Mean(rows, nil); !(math.Abs(mean-score.Headline()) < 1e-12 && rows[0] > max(mean, rows[4])) {
				t.Errorf("%s of %d classes: rows %v, for a headline of %v", metric, len(schema.Classes), rows, score.Headline())
			}
		}
	}
}

func TestNoDecisionThresholdBeatsTheFittedOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		var targets, leads []float32
		for row := range kernel.Rows {
			class := 1 - min(row%8, 1)
			targets, leads = append(targets, float32(class)), append(leads, float32(2*class+random.IntN(5)-5)+0.25)
		}
		net, schema, part := echo(network.Classify, targets, nil, leads)
		for _, metric := range []Metric{ByAccuracy, ByF1} {
			loss := newCriterion(schema, nil)
			loss.metric = metric
			under := func(threshold float32) predictions {
				net.Outputs[1].Bias = -threshold
				return predict(network.Compile(net), part, loss)
			}
			fitted := under(under(0).fitDecision()).assess(1).Score.Headline()
			for threshold := float32(-4); threshold <= 1; threshold++ {
				if other := under(threshold).assess(1).Score.Headline(); other > fitted {
					t.Errorf("%s is %v with the fitted threshold, and %v with %v", metric, fitted, other, threshold)
				}
			}
		}
	}
}

func TestABalancedThresholdLeavesRoomForNewRareRows(t *testing.T) {
	targets, leads := make([]float32, kernel.Rows), make([]float32, kernel.Rows)
	for row := range leads {
		leads[row] = -5 + float32(row)/kernel.Rows
	}
	copy(targets, []float32{1, 1, 1, 1})
	copy(leads, []float32{-1, 0, 1, 2})
	net, schema, part := echo(network.Classify, targets, nil, leads)
	loss := newCriterion(schema, nil)
	loss.metric = ByBalanced
	if got := predict(network.Compile(net), part, loss).fitDecision(); got > -2 || got < -4 {
		t.Errorf("the threshold is %v, between common rows up to -4 and rare ones from -1", got)
	}
}

func TestARareClassLimitsWhatBalancedAccuracyIsWorth(t *testing.T) {
	targets := make([]float32, kernel.Rows)
	copy(targets, []float32{1, 1, 1, 1})
	net, schema, part := echo(network.Classify, targets, nil, targets)
	// With classes of 4 and 60 rows, the mean of two recalls varies as a share of 15 rows does.
	if got := AssessBy(ByBalanced, net, schema, part).EffectiveRows; got < 14 || got > 15 {
		t.Errorf("it is worth %d rows", got)
	}
}
