package remote

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coppice/coppice/fitness"
)

const (
	localName = "local"
	// A remote job is late once it has taken lateness times what was expected.
	lateness = 1.5
	// paceMemory is how much of the pace each new result leaves standing.
	paceMemory = 0.9
)

// task is a job that someone waits for.
type task struct {
	id        uint64
	job       fitness.Job
	evaluator *Evaluator
	work      float64
	jobLen    atomic.Int64
	// ctx ends once the task is settled, which stops every copy of it.
	ctx    context.Context
	cancel context.CancelFunc

	// The coordinator's mutex guards the rest.
	result *fitness.Result
	// local marks a task that runs on one of the coordinator's cores, and
	// localOnly one that must.
	local, localOnly bool
	offers           []*offer
	// held is when a worker last said that it was running the task.
	held time.Time
}

// schedule is the state of all tasks. Jobs enter the queue only as remote cores
// come free, so the rest can still be taken by urgency, or by a local core.
type schedule struct {
	lastID uint64
	tasks  map[uint64]*task
	// waiting holds the tasks that run nowhere, the most urgent first.
	waiting                   []*task
	runningLocally, offersOut int
	remoteCores               int
	// maxOffers is how many jobs the server lets workers hold at once.
	maxOffers int
	// pausedUntil holds offers back after one has failed.
	pausedUntil time.Time
	// Recent jobs of this much work took this many seconds.
	paceWork, paceSeconds float64
}

func (c *Coordinator) submit(evaluator *Evaluator, job fitness.Job) *task {
	t := &task{job: job, evaluator: evaluator, work: job.Work}
	if job.Work == 0 && job.Network.Validate() == nil {
		t.work = fitness.CycleWork(job.Network, job.Steps)
	}
	t.ctx, t.cancel = context.WithCancel(c.ctx)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.lastID++
	t.id, c.tasks[c.lastID] = c.lastID, t
	c.enqueue(t)
	c.dispatch()
	return t
}

// The methods below need the mutex held.

func (s *schedule) enqueue(t *task) {
	place := slices.IndexFunc(s.waiting, func(other *task) bool { return other.job.Urgency < t.job.Urgency })
	if place < 0 {
		place = len(s.waiting)
	}
	s.waiting = slices.Insert(s.waiting, place, t)
}

// dispatch starts waiting tasks, on the coordinator's own cores for choice.
func (c *Coordinator) dispatch() {
	if c.ctx.Err() != nil {
		return
	}
	c.waiting = slices.DeleteFunc(c.waiting, func(t *task) bool {
		switch {
		case c.runningLocally < c.options.Cores, t.localOnly && c.runningLocally == 0:
			c.runLocally(t)
		case !t.localOnly && c.mayOffer():
			c.offer(t)
		default:
			return false
		}
		return true
	})
}

func (s *schedule) mayOffer() bool {
	return s.offersOut < min(s.remoteCores, s.maxOffers) && time.Now().After(s.pausedUntil)
}

// copyLateJobs gives idle cores copies of the remote jobs that are late. It runs
// by the clock: a core that has just finished is about to get its lineage's next job.
func (c *Coordinator) copyLateJobs() {
	var late []*task
	for _, t := range c.tasks {
		if len(t.offers) > 0 && !t.local && time.Now().After(c.due(t)) {
			late = append(late, t)
		}
	}
	slices.SortFunc(late, func(a, b *task) int { return cmp.Compare(b.job.Urgency, a.job.Urgency) })
	for _, t := range late {
		switch {
		case c.runningLocally < c.options.Cores:
			c.runLocally(t)
		// A worker that is alive but slow, or stuck, keeps JetStream from redelivering.
		case len(t.offers) == 1 && t.held.After(c.due(t).Add(heartbeatEvery)) && c.mayOffer():
			c.offer(t)
		// The queue has lost it, as when someone purges the stream.
		case time.Since(t.held) > 6*silenceLimit():
			c.recall(t)
		}
	}
}

func (s *schedule) due(t *task) time.Time {
	expected := t.work * s.paceSeconds / s.paceWork
	return t.offers[0].made.Add(time.Duration(lateness * expected * float64(time.Second)))
}

func (s *schedule) notePace(t *task, began time.Time) {
	s.paceWork = paceMemory*s.paceWork + t.work
	s.paceSeconds = paceMemory*s.paceSeconds + time.Since(began).Seconds()
}

func (c *Coordinator) runLocally(t *task) {
	t.local = true
	c.runningLocally++
	c.busy.Go(func() {
		began := time.Now()
		result, err := fitness.Local{Data: t.evaluator.data}.Evaluate(t.ctx, t.job)
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.runningLocally--
		if err == nil && t.ctx.Err() == nil {
			c.evaluations[localName]++
			c.notePace(t, began)
			c.settle(t, &result)
		}
		c.dispatch()
	})
}

// recall takes a task away from the workers, to wait its turn again.
func (s *schedule) recall(t *task) {
	if len(t.offers) > 0 && !t.local {
		s.enqueue(t)
	}
	s.withdraw(t)
}

func (s *schedule) withdraw(t *task) {
	for _, o := range t.offers {
		o.withdraw()
	}
	s.offersOut -= len(t.offers)
	t.offers = nil
}

// settle ends a task, with no result if nobody waits for one any more.
func (c *Coordinator) settle(t *task, result *fitness.Result) {
	t.result = result
	c.withdraw(t)
	t.cancel()
	delete(c.tasks, t.id)
	c.waiting = slices.DeleteFunc(c.waiting, func(other *task) bool { return other == t })
	c.dispatch()
}
