package remote

import (
	"context"
	"sync/atomic"
	"time"
)

// offer is a copy of a task in the queue, or with a worker.
type offer struct {
	made     time.Time
	withdraw context.CancelFunc
	// dequeued says that it needs no clearing up: its worker is done with it, or the queue is gone.
	dequeued atomic.Bool
}

// offer puts a task in the queue. The caller holds the mutex.
func (c *Coordinator) offer(t *task) {
	ctx, withdraw := context.WithCancel(c.ctx)
	o := &offer{made: time.Now(), withdraw: withdraw}
	t.offers, t.held = append(t.offers, o), o.made
	c.offersOut++
	c.busy.Go(func() {
		if err := c.post(ctx, t, o); err != nil && ctx.Err() == nil {
			c.notify.printf("cannot send a job to the workers, and will try again: %v", err)
			c.mutex.Lock()
			defer c.mutex.Unlock()
			c.pausedUntil = time.Now().Add(silenceLimit())
			c.recall(t)
		}
	})
}

// post publishes a job message, and clears up after it once it is withdrawn.
func (c *Coordinator) post(ctx context.Context, t *task, o *offer) error {
	data, hash := t.evaluator.share()
	if ctx.Err() != nil {
		return nil
	}
	encoded := encodeJob(t.job)
	t.jobLen.Store(int64(len(encoded)))
	job := c.wrap(encoded)
	defer c.outbox.remove(job)
	queued, err := c.js.Publish(c.ctx, c.jobs(), encode(jobMessage{Task: t.id, Job: job, Data: data, Hash: hash}))
	if err != nil {
		return err
	}
	<-ctx.Done()
	if !o.dequeued.Load() {
		// If these fail, a worker learns from its next heartbeat that the task is settled.
		_ = c.stream.DeleteMsg(c.ctx, queued.Sequence)
		_ = c.conn.Publish(c.drops(), encode(t.id))
	}
	return nil
}
