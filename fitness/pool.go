package fitness

import (
	"context"
	"slices"
	"sync"
)

// Pool is an Evaluator that runs a bounded number of jobs at once. Of the jobs
// that wait, the most urgent goes first, so that a generation's lineages end together.
type Pool struct {
	evaluator Evaluator

	mutex   sync.Mutex
	free    int
	waiting []*waiter // the most urgent first
}

type waiter struct {
	urgency float64
	start   chan struct{}
}

// NewPool returns a pool that hands at most workers jobs at a time to an evaluator.
func NewPool(evaluator Evaluator, workers int) *Pool {
	return &Pool{evaluator: evaluator, free: workers}
}

// Evaluate waits for a free worker and runs the job.
func (p *Pool) Evaluate(ctx context.Context, job Job) (Result, error) {
	w := p.enqueue(job.Urgency)
	defer p.leave(w)
	select {
	case <-w.start:
		return p.evaluator.Evaluate(ctx, job)
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
}

func (p *Pool) enqueue(urgency float64) *waiter {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	w := &waiter{urgency: urgency, start: make(chan struct{})}
	place := slices.IndexFunc(p.waiting, func(other *waiter) bool { return other.urgency < urgency })
	if place < 0 {
		place = len(p.waiting)
	}
	p.waiting = slices.Insert(p.waiting, place, w)
	p.dispatch()
	return w
}

// leave gives up a place in the queue, or the worker that it became.
func (p *Pool) leave(w *waiter) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if place := slices.Index(p.waiting, w); place >= 0 {
		p.waiting = slices.Delete(p.waiting, place, place+1)
		return
	}
	p.free++
	p.dispatch()
}

func (p *Pool) dispatch() {
	for ; p.free > 0 && len(p.waiting) > 0; p.free-- {
		close(p.waiting[0].start)
		p.waiting = slices.Delete(p.waiting, 0, 1)
	}
}
