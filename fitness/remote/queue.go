package remote

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// maxCores bounds the remote cores that can wait for a job at once.
const maxCores = 1 << 16

// createQueue makes the stream, its consumer and the object store, in place of
// any that a killed coordinator left on a cluster.
func (c *Coordinator) createQueue() (err error) {
	storage := jetstream.FileStorage
	if c.join.pin != "" {
		storage = jetstream.MemoryStorage
	}
	c.removeQueue()
	c.store, err = c.js.CreateObjectStore(c.ctx, jetstream.ObjectStoreConfig{Bucket: c.name, Storage: storage})
	if err != nil {
		return err
	}
	stream := jetstream.StreamConfig{Name: c.name, Subjects: []string{c.jobs()}, Retention: jetstream.WorkQueuePolicy, Storage: storage}
	c.stream, err = c.js.CreateStream(c.ctx, stream)
	if err != nil {
		return err
	}
	_, err = c.stream.CreateConsumer(c.ctx, jetstream.ConsumerConfig{
		Durable: c.term, AckPolicy: jetstream.AckExplicitPolicy, AckWait: silenceLimit(),
		MaxAckPending: maxCores, MaxWaiting: maxCores,
	})
	return err
}

// removeQueue ignores errors: there may be none to remove, and the next coordinator tries again.
func (c *Coordinator) removeQueue() {
	ctx, cancel := context.WithTimeout(context.Background(), silenceLimit())
	defer cancel()
	_ = c.js.DeleteStream(ctx, c.name)
	_ = c.js.DeleteObjectStore(ctx, c.name)
}

// offer is a copy of a task in the queue, or with a worker.
type offer struct {
	made     time.Time
	withdraw context.CancelFunc
	// answered says that its worker is done with it.
	answered atomic.Bool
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
	data, hash, err := t.evaluator.upload()
	if err != nil || ctx.Err() != nil {
		return err
	}
	encoded := encodeJob(t.job)
	t.jobLen.Store(int64(len(encoded)))
	job, err := c.wrap(ctx, encoded)
	if err != nil {
		return err
	}
	defer c.discard(job)
	queued, err := c.js.Publish(c.ctx, c.jobs(), encode(jobMessage{Task: t.id, Job: job, Data: data, Hash: hash}))
	if err != nil {
		return err
	}
	<-ctx.Done()
	if !o.answered.Load() {
		// If these fail, a worker learns from its next heartbeat that the task is settled.
		_ = c.stream.DeleteMsg(c.ctx, queued.Sequence)
		_ = c.conn.Publish(c.drops(), encode(t.id))
	}
	return nil
}
