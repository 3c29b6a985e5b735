package remote

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// maxCores bounds the remote cores that can wait for a job at once.
	maxCores = 1 << 16
	// The stream reserves room for 2,000 of the longest messages or, in a small account, for 30.
	maxStreamBytes, minStreamBytes = 64 << 20, 1 << 20
)

// The limits of an account that a smaller queue may fit. The client has no names for these.
var (
	errAccountFull    = &jetstream.APIError{ErrorCode: 10047}
	errTooManyPending = &jetstream.APIError{ErrorCode: 10121}
	errStreamTooLarge = &jetstream.APIError{ErrorCode: 10122}
)

// createQueue makes the stream and its consumer, in place of any that a killed coordinator left on a cluster.
func (c *Coordinator) createQueue() (jetstream.Stream, error) {
	_ = c.js.DeleteStream(c.ctx, c.streamName()) // There is usually none.
	stream, err := c.createStream()
	if err == nil {
		err = c.createConsumer(stream)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a queue on %s: %w; the account needs JetStream, with one stream, one consumer and 1 MiB of file storage", c.join, err)
	}
	return stream, nil
}

func (c *Coordinator) createStream() (jetstream.Stream, error) {
	config := jetstream.StreamConfig{
		Name: c.streamName(), Subjects: []string{c.jobs()}, Retention: jetstream.WorkQueuePolicy,
		MaxBytes: maxStreamBytes, Discard: jetstream.DiscardNew,
	}
	if c.join.pin != "" {
		config.Storage = jetstream.MemoryStorage
	}
	for ; ; config.MaxBytes /= 4 {
		stream, err := c.js.CreateStream(c.ctx, config)
		if tooLarge := errors.Is(err, errAccountFull) || errors.Is(err, errStreamTooLarge); !tooLarge || config.MaxBytes == minStreamBytes {
			return stream, err
		}
	}
}

func (c *Coordinator) createConsumer(stream jetstream.Stream) error {
	config := jetstream.ConsumerConfig{
		Durable: c.term, AckPolicy: jetstream.AckExplicitPolicy, AckWait: silenceLimit(),
		MaxAckPending: maxCores, MaxWaiting: maxCores,
	}
	consumer, err := stream.CreateConsumer(c.ctx, config)
	if errors.Is(err, errTooManyPending) {
		config.MaxAckPending = 0 // The server then chooses as many as it allows, up to 1,000.
		consumer, err = stream.CreateConsumer(c.ctx, config)
	}
	if err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.maxOffers = consumer.CachedInfo().Config.MaxAckPending
	return nil
}

// keepQueue makes the queue again whenever a cluster has lost it.
func (c *Coordinator) keepQueue() {
	for sleep(c.ctx, silenceLimit()) {
		_, err := c.stream.Consumer(c.ctx, c.term)
		if !errors.Is(err, jetstream.ErrStreamNotFound) && !errors.Is(err, jetstream.ErrConsumerNotFound) {
			continue
		}
		c.recallAll()
		// The handle in c.stream goes by name, so it serves for the new stream too.
		if _, err := c.createQueue(); err == nil {
			c.notify.printf("the cluster had lost the queue, which is now set up again")
		} else if c.ctx.Err() == nil {
			c.notify.printf("%v", err)
		}
	}
}

// recallAll takes back the jobs of a queue that is gone.
func (c *Coordinator) recallAll() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, t := range c.tasks {
		for _, o := range t.offers {
			o.dequeued.Store(true)
		}
		c.recall(t)
	}
}

// removeQueue ignores errors: the next coordinator tries again.
func (c *Coordinator) removeQueue() {
	ctx, cancel := context.WithTimeout(context.Background(), silenceLimit())
	defer cancel()
	_ = c.js.DeleteStream(ctx, c.streamName())
}
