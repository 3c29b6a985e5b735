package compare

import (
	"cmp"
	"context"
	"sync"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

// A search's budget has room for at least this many jobs of its founders, or of their children.
const leastFounderJobs, leastJobs = 24, 12

// evolve runs a cell's search until it has spent its work.
func (r *Runner) evolve(ctx context.Context, cell *Cell, evaluator fitness.Evaluator) error {
	settings, err := r.settings.searchOf(cell.Key, r.data)
	if err != nil {
		return err
	}
	budget, state := r.settings.Work, r.saved[cell.Key.String()].State
	if state == nil {
		// Salvage may have kept the cell and lost its search.
		cell.Work, cell.CPUSeconds = 0, 0
	}
	meter := &meter{Evaluator: evaluator}
	// A search knows nothing of its budget. Shortening its jobs keeps the founders
	// within a small one, and the last generation from running over.
	spent := func() bool {
		meter.longest = min(budget/leastJobs, (budget-cell.Work)/float64(settings.Width()))
		if state == nil {
			meter.longest = budget / leastFounderJobs
		}
		return cell.Work >= method.Spent*budget
	}
	if !spent() {
		search := evolve.Search{Settings: settings, Data: r.data, Evaluator: meter}
		var saveErr error
		err := search.Evolve(ctx, state, func(next *persist.State) bool {
			state, cell.Work = next, next.Work
			cell.CPUSeconds, meter.seconds = cell.CPUSeconds+meter.seconds, 0
			saveErr = r.advance(cell, state)
			return saveErr != nil || spent()
		})
		if err := cmp.Or(err, saveErr); err != nil {
			return err
		}
	}
	r.adopt(cell, state.Front(settings.SizeBy))
	return nil
}

// meter bounds the work of each job, and adds up their CPU time.
type meter struct {
	fitness.Evaluator
	longest float64

	mutex   sync.Mutex
	seconds float64
}

func (m *meter) Evaluate(ctx context.Context, job fitness.Job) (fitness.Result, error) {
	job.Work = min(cmp.Or(job.Work, m.longest), m.longest)
	result, err := m.Evaluator.Evaluate(ctx, job)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.seconds += result.CPUSeconds
	return result, err
}
