package remote

import (
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"github.com/coppice/coppice/fitness"
)

// maxFaults is how many unsound results in a row get a worker turned away.
const maxFaults = 3

// errLostResult is a fault of the line, which is not held against the worker.
var errLostResult = errors.New("its result did not arrive")

// receive takes a result message. The reply comes once the result is here, and lets the worker acknowledge the job.
func (c *Coordinator) receive(message *nats.Msg) {
	received, err := decode[resultMessage](message.Data)
	if err != nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	t, worker := c.tasks[received.Task], c.peers[received.Worker]
	if c.ctx.Err() != nil || worker == nil || worker.refusal != "" {
		return
	}
	c.busy.Go(func() {
		if t != nil {
			c.consider(t, worker, received)
		}
		_ = message.Respond(nil) // Without it the job is done twice.
	})
}

// consider settles a task with a worker's result, if that is sound and the first.
func (c *Coordinator) consider(t *task, worker *peer, received resultMessage) {
	result, err := c.unpack(t, worker, received)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case t.ctx.Err() != nil:
	case received.Declined:
		c.keepLocal(t, fmt.Sprintf("%d workers in turn failed to finish a job", maxDeliveries))
	case errors.Is(err, errLostResult):
		c.keepLocal(t, fmt.Sprintf("worker %s finished a job but %v", worker.name, err))
	case err != nil:
		c.keepLocal(t, fmt.Sprintf("worker %s gave an unsound result (%v)", worker.name, err))
		worker.faults++
		if worker.faults == maxFaults {
			c.refuse(worker, fmt.Sprintf("%d results in a row were unsound (%v); check the worker's machine", maxFaults, err))
		}
	default:
		c.accept(t, worker, result)
	}
}

func (c *Coordinator) unpack(t *task, worker *peer, received resultMessage) (fitness.Result, error) {
	if received.Result.Len > maxResultLen(int(t.jobLen.Load())) {
		return fitness.Result{}, errors.New("it is far larger than its job")
	}
	encoded, err := c.fetch(t.ctx, received.Result, nil, &worker.chunkSize)
	if err != nil {
		return fitness.Result{}, fmt.Errorf("%w (%w)", errLostResult, err)
	}
	result, err := decodeResult(encoded)
	if err != nil {
		return fitness.Result{}, err
	}
	return result, checkResult(result, t.job, &t.evaluator.data.Schema)
}

// The methods below need the mutex held.

func (c *Coordinator) accept(t *task, worker *peer, result fitness.Result) {
	worker.faults = 0
	c.evaluations[worker.name]++
	c.remoteSeconds += result.CPUSeconds
	if len(t.offers) == 1 {
		t.offers[0].dequeued.Store(true)
		if c.options.Cores == 0 {
			c.notePace(t, t.offers[0].made)
		}
	}
	c.settle(t, &result)
}

// keepLocal has the coordinator do a task itself.
func (c *Coordinator) keepLocal(t *task, reason string) {
	c.notify.printf("%s, so the coordinator does the job itself", reason)
	t.localOnly = true
	c.recall(t)
	c.dispatch()
}
