package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// problem returns what a cell's method is set to do, without an evaluator.
func (r *Runner) problem(key Key) method.Problem {
	search := r.settings.Search
	problem := method.Problem{Data: r.data, Objective: search.Objective, Untied: search.Tying == evolve.Off}
	if key.Size > 0 && !key.Reinit {
		problem.Limit = fitness.Limit{Measure: search.SizeBy, Size: key.Size}
		if search.SizeBy == network.ByBytes {
			problem.Limit.Connections = search.MaxConnections
		}
	}
	return problem
}

// tune spends a cell's work on trials of its method, or on retraining a wiring.
func (r *Runner) tune(ctx context.Context, cell *Cell, evaluator fitness.Evaluator) error {
	problem, seed := r.problem(cell.Key), r.settings.seedOf(cell.Key)
	problem.Evaluator = evaluator
	recipe := problem.Usual(cell.Key.Method, "", seed)
	var start *network.Network
	if cell.Key.Reinit {
		found := cell.Key
		found.Reinit = false
		winner := r.cells[slices.IndexFunc(r.cells, func(c *Cell) bool { return c.Key == found })]
		start, cell.Absent = winner.Champion.Network, winner.Absent
		if start == nil {
			return nil
		}
		recipe = problem.Usual(method.Random, "", seed)
		recipe.Genes.Sharing = winner.Champion.Genes.Sharing
	}
	if cell.Tuning == nil {
		cell.Tuning = problem.NewTuning(recipe)
	}
	t, best := cell.Tuning, cell.Champion
	t.Start, t.Best = start, fitness.Result{Network: best.Network, Size: best.Size, Validation: best.Validation}
	err := problem.Tune(ctx, t, seed, r.settings.workOf(cell.Key), func() error {
		cell.Work, cell.CPUSeconds = t.Work, t.CPUSeconds
		cell.Champion.Candidate = persist.Candidate{
			ID: fmt.Sprintf("%08x", seed>>32), Network: t.Best.Network, Genes: t.Recipe.Genes, Size: t.Best.Size, Validation: t.Best.Validation,
		}
		return r.advance(cell, nil)
	})
	if t.Best.Network == nil && err == nil {
		cell.Absent = "every trial failed"
	}
	return err
}
