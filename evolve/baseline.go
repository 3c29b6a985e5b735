package evolve

import (
	"context"
	"math"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// Baselines scores two simple models on the search's split: one that gives
// every row the same answer, and a linear one. They are trained in this process,
// in under a second of work, and have no bearing on the search.
func (s *Search) Baselines(ctx context.Context) ([]persist.Baseline, error) {
	schema, metric := &s.Data.Schema, s.Settings.Objective.Metric
	constant, name := constantNetwork(s.Data), "commonest class"
	if schema.Task == network.Regress {
		name = "mean"
	}
	validation := fitness.Assess(constant, schema, s.Data.Validation).Score.By(metric)
	baselines := []persist.Baseline{s.baseline(name, constant, validation)}
	linear, err := s.trainLinear(ctx)
	if linear.Network != nil {
		baselines = append(baselines, s.baseline("linear model", linear.Network, linear.Validation))
	}
	return baselines, err
}

func (s *Search) baseline(name string, net *network.Network, validation fitness.Score) persist.Baseline {
	validation, test := fitness.Conclude(net, validation, s.Data)
	return persist.Baseline{Name: name, Connections: net.Connections(), Validation: validation, Test: test.Score}
}

// constantNetwork answers with the training rows' mean, or with their share of each class.
func constantNetwork(data *dataset.Data) *network.Network {
	net := wiring.Empty(&data.Schema)
	if data.Schema.Task == network.Classify {
		for class, count := range fitness.ClassCounts(&data.Schema, data.Train) {
			net.Outputs[class].Bias = float32(math.Log(max(float64(count), 0.5)))
		}
		return net
	}
	sum := 0.0
	for i := range data.Train.Tiles {
		for _, target := range data.Train.Tiles[i].Targets[:data.Train.Tiles[i].Rows] {
			sum += float64(target)
		}
	}
	net.Outputs[0].Bias = float32(sum / float64(data.Train.Rows))
	return net
}

// trainLinear returns the best on the validation rows of a few settings. It has
// no network if all failed, or if the data is so wide that one would take long.
func (s *Search) trainLinear(ctx context.Context) (best fitness.Result, err error) {
	const mostWeights, work, checkpoints = 500_000, 0.2, 10
	schema := &s.Data.Schema
	if wiring.Capacity(schema, nil) > mostWeights {
		return best, nil
	}
	net, plain := wiring.Dense(schema, nil, newRandom(0)), int32(schema.PlainInputs())
	for unit := range net.Units() {
		// Ramps and products of columns would make the model other than linear.
		unit.Connections = slices.DeleteFunc(unit.Connections, func(c network.Connection) bool { return c.Index >= plain })
	}
	for _, weight := range net.Weights() {
		weight.Value = 0
	}
	for trial, setting := range []struct{ rate, decay float64 }{{0.05, 0}, {0.02, 0.03}, {0.005, 0.3}} {
		genes := fitness.DefaultGenes(fitness.Adam)
		genes.Rate, genes.Decay = setting.rate, setting.decay
		result, err := fitness.Local{Data: s.Data}.Evaluate(ctx, fitness.Job{
			Seed: derive(s.Settings.Seed, "baseline", trial), Network: net, Genes: genes, Objective: s.Settings.Objective,
			Steps: min(max(30*len(s.Data.Train.Tiles), 2000), 20_000), Work: work, Checkpoints: checkpoints,
		})
		if err != nil {
			return best, err
		}
		if result.Network != nil && (best.Network == nil || result.Validation.Compare(best.Validation) < 0) {
			best = result
		}
	}
	return best, nil
}
