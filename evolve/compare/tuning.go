package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// problem returns what a cell's method is set to do, without an evaluator.
func (r *Runner) problem(key Key) method.Problem {
	if key.Size == 0 || key.Reinit {
		return method.Problem{Data: r.data, Objective: r.settings.Search.Objective}
	}
	return method.NewProblem(r.data, r.settings.Search, key.Size)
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
		if len(start.Banks) > 0 {
			recipe.Genes = problem.Usual(method.Convnet, "", seed).Genes
		}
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
