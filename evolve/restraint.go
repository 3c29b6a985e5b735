package evolve

import (
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// A small table has no fresh rows, and a search trains on it for thousands of epochs. Two things keep that
// from doing harm: genes that restrain the weights, and an archive that is slow to believe a gain.

// isSmallTable leaves out a truth table, which is there to be learned by heart.
func (s *Search) isSmallTable() bool {
	return s.Data.Validation.Rows < fewRows && !s.Data.Schema.IsImage() && !s.Data.Exhaustive
}

// restrained returns the genes for founders to start from. Restraint ruins a table that has little noise,
// so a network is trained under each degree of it, and the firmest wins unless it is clearly behind.
func (s *Search) restrained(ctx context.Context) (fitness.Genes, []outcome, error) {
	const firmness, dropout, cycles, width = 8, 0.15, 3, 24
	given, usual := s.Settings.Training, fitness.DefaultGenes(s.Settings.Training.Optimizer)
	if !s.isSmallTable() || given.Decay != usual.Decay || given.Dropout != usual.Dropout {
		return given, nil, nil
	}
	degrees := []fitness.Genes{given, given, given}
	degrees[0].Decay, degrees[0].Dropout, degrees[1].Decay = firmness*given.Decay, dropout, firmness*given.Decay
	schema, top := &s.Data.Schema, len(s.Settings.Sizes)-1
	net := wiring.Dense(schema, []int{max(min(width, mostFounderConnections/schema.Inputs()), 2), width}, newRandom(derive(s.Settings.Seed, "restraint")))
	losses, costs := slices.Repeat([]float64{math.MaxFloat32}, len(degrees)), make([]outcome, len(degrees))
	var trials errgroup.Group
	for i, genes := range degrees {
		trials.Go(func() error {
			result, err := s.Evaluator.Evaluate(ctx, fitness.Job{
				Seed: derive(s.Settings.Seed, "restraint", i), Network: net, Genes: s.suited(genes, top, network.Graph), Objective: s.Settings.Objective,
				Limit: fitness.Limit{Measure: network.ByConnections, Size: s.Settings.connectionsIn(s.Settings.Sizes[top])}, Steps: cycles * s.Settings.CycleSteps,
			})
			if err == nil && costs[i].count(result) {
				losses[i] = result.Validation.Loss
			}
			return err
		})
	}
	err := trials.Wait()
	return degrees[slices.IndexFunc(losses, func(loss float64) bool { return !s.behind(loss, slices.Min(losses), 1) })], costs, err
}

// archiveMargins is how far a newcomer must beat a champion. The best of thousands
// is lucky on any few rows, so the fewer there are, the more it takes.
func (s *Search) archiveMargins() float64 {
	const least, most, rowsAtOne = 0.07, 1.5, 120
	if !s.isSmallTable() {
		return least
	}
	return min(rowsAtOne/float64(s.Data.Validation.Rows), most)
}
