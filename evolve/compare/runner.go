package compare

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/persist"
)

// Runner carries out a study that has begun.
type Runner struct {
	session  *run.Session
	data     *dataset.Data
	settings Settings
	// saved holds the searches as they were when the session began.
	saved map[string]persist.Search
	cells []*Cell

	mutex sync.Mutex
	// left holds the work still to do of each cell that is not done.
	left map[Key]float64
}

// Left returns the cells and the work that are still to do. It may be called while Run is.
func (r *Runner) Left() (cells int, work float64) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, left := range r.left {
		work += left
	}
	return len(r.left), work
}

// Run works on the study until it is complete, the time limit is up (unless
// that is zero) or ctx ends. Slots says how many jobs the evaluator can run at
// once, which may change. The result depends on neither.
func (r *Runner) Run(ctx context.Context, limit time.Duration, evaluator fitness.Evaluator, slots func() int) error {
	return r.session.Run(ctx, limit, func(ctx context.Context) (persist.Stop, error) {
		// Retraining needs the wirings that the other cells find.
		for _, reinit := range []bool{false, true} {
			due := slices.DeleteFunc(slices.Clone(r.cells), func(c *Cell) bool { return c.Done || c.Key.Reinit != reinit })
			if err := r.runCells(ctx, due, evaluator, slots); err != nil {
				return "", err
			}
		}
		return persist.Complete, nil
	})
}

// runCells keeps a cell going for each slot. More would only finish later.
func (r *Runner) runCells(parent context.Context, due []*Cell, evaluator fitness.Evaluator, slots func() int) error {
	group, ctx := errgroup.WithContext(parent)
	ended := make(chan struct{}, len(due))
	for going := 0; len(due) > 0 && ctx.Err() == nil; {
		if going < max(slots(), 1) {
			cell := due[0]
			due, going = due[1:], going+1
			group.Go(func() error {
				defer func() { ended <- struct{}{} }()
				return r.runCell(ctx, cell, r.session.Journal(cell.Key.String(), evaluator))
			})
			continue
		}
		select {
		case <-ended:
			going--
		case <-time.After(time.Second):
		}
	}
	if err := group.Wait(); err != nil || len(due) == 0 {
		return err
	}
	return parent.Err()
}

func (r *Runner) runCell(ctx context.Context, cell *Cell, evaluator fitness.Evaluator) error {
	work := r.tune
	if isSearch(cell.Key.Method) && !cell.Key.Reinit {
		work = r.evolve
	}
	if err := work(ctx, cell, evaluator); err != nil {
		return err
	}
	return r.finish(cell)
}

// advance records a cell that is not done.
func (r *Runner) advance(cell *Cell, state *persist.State) error {
	record, err := cell.record()
	if err != nil {
		return err
	}
	r.session.Advance(cell.Key.String(), record, state)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.left[cell.Key] = max(r.settings.workOf(cell.Key)-cell.Work, 0)
	return nil
}

func (r *Runner) finish(cell *Cell) error {
	cell.conclude(r.data)
	record, err := cell.record()
	if err != nil {
		return err
	}
	r.session.Finish(cell.Key.String(), record)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.left, cell.Key)
	return nil
}
