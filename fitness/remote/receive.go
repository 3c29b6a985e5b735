package remote

import (
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"github.com/coppice/coppice/fitness"
)

// maxFaults is how many unsound results in a row get a worker turned away.
const maxFaults = 3

// receive takes a result message. Its reply lets the worker acknowledge the job.
func (c *Coordinator) receive(message *nats.Msg) {
	a, err := decode[resultMessage](message.Data)
	if err != nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	t, worker := c.tasks[a.Task], c.peers[a.Worker]
	if c.ctx.Err() != nil || worker == nil || worker.refusal != "" {
		return
	}
	_ = message.Respond(nil) // Without it the job is done twice.
	if t != nil && a.Declined {
		c.keepLocal(t, fmt.Sprintf("%d workers in turn failed to finish a job", maxDeliveries))
		return
	}
	c.busy.Go(func() {
		if t != nil {
			c.consider(t, worker, a.Result)
		}
		c.discard(a.Result)
	})
}

// consider settles a task with a worker's result, if that is sound and the first.
func (c *Coordinator) consider(t *task, worker *peer, p payload) {
	result, err := c.unpack(t, p)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if t.ctx.Err() != nil {
		return
	}
	if err != nil {
		c.keepLocal(t, fmt.Sprintf("worker %s gave an unsound result (%v)", worker.name, err))
		worker.faults++
		if worker.faults == maxFaults {
			c.refuse(worker, fmt.Sprintf("%d results in a row were unsound (%v); check the worker's machine", maxFaults, err))
		}
		return
	}
	worker.faults = 0
	c.evaluations[worker.name]++
	c.remoteSeconds += result.CPUSeconds
	if len(t.offers) == 1 {
		t.offers[0].answered.Store(true)
		if c.options.Cores == 0 {
			c.notePace(t, t.offers[0].made)
		}
	}
	c.settle(t, &result)
}

func (c *Coordinator) unpack(t *task, p payload) (fitness.Result, error) {
	if p.Len > maxResultLen(int(t.jobLen.Load())) {
		return fitness.Result{}, errors.New("it is far larger than its job")
	}
	encoded, err := c.unwrap(t.ctx, p)
	if err != nil {
		return fitness.Result{}, err
	}
	result, err := decodeResult(encoded)
	if err != nil {
		return fitness.Result{}, err
	}
	return result, checkResult(result, t.job, &t.evaluator.data.Schema)
}

// keepLocal has the coordinator do a task itself. The caller holds the mutex.
func (c *Coordinator) keepLocal(t *task, reason string) {
	c.notify.printf("%s, so the coordinator does the job itself", reason)
	t.localOnly = true
	c.recall(t)
	c.dispatch()
}
