package run

import (
	"context"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

// localWorker is the name under which an evaluator's work is counted, unless it is a crew.
const localWorker = "local"

// crew is an evaluator that shares jobs among several workers. Its counts are
// for the whole session, and are asked for from any goroutine.
type crew interface {
	fitness.Evaluator
	// Evaluations returns how many jobs each worker has done, by its name.
	Evaluations() map[string]int
	// RemoteSeconds returns the CPU time that other processes have spent on them.
	RemoteSeconds() float64
}

// Journal returns an evaluator that saves each result under name with the next
// checkpoint, and answers from there a job whose seed it has seen. The results
// are kept until the name's next generation, or until Finish.
func (s *Session) Journal(name string, evaluator fitness.Evaluator) fitness.Evaluator {
	workers, shared := evaluator.(crew)
	if shared {
		s.change(func(*persist.Contents) { s.crew = workers })
	}
	return journal{session: s, name: name, evaluator: evaluator, local: !shared}
}

// Advance records how far a part of a study has come, with its search's state
// if it has one, and drops its journal. A checkpoint holds all of that or none.
func (s *Session) Advance(name string, cell *persist.Cell, state *persist.State) {
	s.change(func(c *persist.Contents) { c.Cells[name], c.Searches[name] = cell, persist.Search{State: state} })
}

// Finish records a part of a study, and drops the search and the journal of that name.
func (s *Session) Finish(name string, cell *persist.Cell) {
	s.change(func(c *persist.Contents) {
		c.Cells[name] = cell
		delete(c.Searches, name)
	})
}

type journal struct {
	session   *Session
	name      string
	evaluator fitness.Evaluator
	local     bool
}

func (j journal) Evaluate(ctx context.Context, job fitness.Job) (fitness.Result, error) {
	j.session.mutex.Lock()
	saved := j.session.contents.Searches[j.name].Journal[job.Seed]
	j.session.mutex.Unlock()
	if saved != nil {
		return *saved, nil
	}
	result, err := j.evaluator.Evaluate(ctx, job)
	if err != nil {
		return result, err
	}
	j.session.change(func(c *persist.Contents) {
		search := c.Searches[j.name]
		if search.Journal == nil {
			search.Journal = map[uint64]*fitness.Result{}
		}
		search.Journal[job.Seed] = &result
		c.Searches[j.name] = search
		if j.local {
			c.Progress.Workers[localWorker]++
		}
	})
	return result, nil
}
