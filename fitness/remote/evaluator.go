package remote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"sync"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
)

var errClosed = errors.New("the coordinator is closed")

// Evaluator returns the evaluator for one data set. All of them share the cores and the workers.
func (c *Coordinator) Evaluator(data *dataset.Data) *Evaluator {
	return &Evaluator{coordinator: c, data: data, share: sync.OnceValues(func() (payload, dataHash) {
		encoded := encodeData(data)
		return c.outbox.put(encoded), sha256.Sum256(encoded)
	})}
}

// Evaluator is a fitness.Evaluator that needs no fitness.Pool: it bounds the
// jobs that run at once, and starts the most urgent first.
type Evaluator struct {
	coordinator *Coordinator
	data        *dataset.Data
	// share encodes the data when the first job leaves.
	share func() (payload, dataHash)
}

// Evaluate waits for the first sound result of a job, wherever it is computed.
func (e *Evaluator) Evaluate(ctx context.Context, job fitness.Job) (fitness.Result, error) {
	c := e.coordinator
	t := c.submit(e, job)
	select {
	case <-t.ctx.Done():
	case <-ctx.Done():
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if t.result != nil {
		return *t.result, nil
	}
	c.settle(t, nil)
	return fitness.Result{}, cmp.Or(ctx.Err(), context.Cause(c.ctx))
}

// Evaluations counts the results that each worker has given the coordinator,
// for any data set. Its own are under "local".
func (e *Evaluator) Evaluations() map[string]int {
	e.coordinator.mutex.Lock()
	defer e.coordinator.mutex.Unlock()
	return maps.Clone(e.coordinator.evaluations)
}

// RemoteSeconds is the CPU time that workers spent on those results.
func (e *Evaluator) RemoteSeconds() float64 {
	e.coordinator.mutex.Lock()
	defer e.coordinator.mutex.Unlock()
	return e.coordinator.remoteSeconds
}
