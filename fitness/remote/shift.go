package remote

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/coppice/coppice/fitness/dataset"
)

// mostDeliveries is how many workers may take a job and not finish it. The
// next one hands it back untried.
const mostDeliveries = 2

// shift is a worker's time with one coordinator.
type shift struct {
	*service
	link
	cache  cache
	ctx    context.Context
	cancel context.CancelFunc
	cores  sync.WaitGroup

	mutex  sync.Mutex
	inHand map[*claim]bool
}

// claim is an order that a core is working on.
type claim struct {
	task    uint64
	message jetstream.Msg
	drop    context.CancelFunc
}

func (s *service) startShift(ctx context.Context, conn *nats.Conn, term string) (*shift, error) {
	l, err := newLink(conn, s.Join, term)
	if err != nil {
		return nil, err
	}
	if l.store, err = l.js.ObjectStore(ctx, l.name); err != nil {
		return nil, err
	}
	queue, err := l.js.Consumer(ctx, l.name, term)
	if err != nil {
		return nil, err
	}
	sh := &shift{
		service: s, link: l, inHand: map[*claim]bool{},
		cache: cache{folder: s.Cache, notify: s.notify, loaded: map[dataHash]*dataset.Data{}},
	}
	_, err = conn.Subscribe(l.drops(), func(message *nats.Msg) {
		if task, err := decode[uint64](message.Data); err == nil {
			sh.drop(task)
		}
	})
	if err != nil {
		return nil, err
	}
	sh.ctx, sh.cancel = context.WithCancel(ctx)
	for range s.Cores {
		sh.cores.Go(func() { sh.pull(queue) })
	}
	return sh, nil
}

// end stops the jobs in hand and gives them back to the queue.
func (sh *shift) end() {
	sh.cancel()
	sh.cores.Wait()
}

// pull keeps one core at work. It never holds a second job, which another core could be doing.
func (sh *shift) pull(queue jetstream.Consumer) {
	for sh.ctx.Err() == nil {
		// A request lapses sooner than a job is redelivered, so a frozen worker does not get it twice.
		waiting, cancel := context.WithTimeout(sh.ctx, 3*pulse)
		message, err := queue.Next(jetstream.FetchContext(waiting))
		cancel()
		if err == nil {
			if err = sh.take(message); err != nil && sh.ctx.Err() == nil {
				sh.notify.printf("gave a job back: %v", err)
			}
		} else if errors.Is(err, nats.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
			continue
		}
		if err != nil {
			sleep(sh.ctx, pulse)
		}
	}
}

// take carries an order out. An acknowledgement that is lost only gets the job done twice.
func (sh *shift) take(message jetstream.Msg) error {
	o, err := decode[order](message.Data())
	if err != nil {
		return err
	}
	ctx, drop := context.WithCancel(sh.ctx)
	defer drop()
	held := &claim{o.Task, message, drop}
	sh.mutex.Lock()
	sh.inHand[held] = true
	sh.mutex.Unlock()

	a := answer{Task: o.Task, Worker: sh.self.ID}
	if delivery, _ := message.Metadata(); delivery != nil && delivery.NumDelivered > mostDeliveries {
		a.Declined = true
	} else {
		a.Result, err = sh.compute(ctx, o)
	}
	if err == nil {
		replying, cancel := context.WithTimeout(ctx, requestTimeout)
		_, err = sh.conn.RequestWithContext(replying, sh.answers(), encode(a))
		cancel()
	}

	sh.mutex.Lock()
	delete(sh.inHand, held)
	sh.mutex.Unlock()
	if dropped := ctx.Err() != nil && sh.ctx.Err() == nil; err == nil || dropped {
		_ = message.Ack()
		return nil
	}
	_ = message.Nak()
	return err
}

func (sh *shift) compute(ctx context.Context, o order) (parcel, error) {
	// The data will be needed even if this job is dropped meanwhile.
	data, err := sh.cache.load(sh.ctx, &sh.link, o)
	if err != nil {
		return parcel{}, err
	}
	encoded, err := sh.unwrap(ctx, o.Job)
	if err != nil {
		return parcel{}, err
	}
	job, err := decodeJob(encoded)
	if err != nil {
		return parcel{}, err
	}
	result, err := sh.evaluate(ctx, data, job)
	if err != nil {
		return parcel{}, err
	}
	return sh.wrap(ctx, encodeResult(result))
}

// keepAlive holds off the redelivery of the jobs in hand, and returns their tasks.
func (sh *shift) keepAlive() (tasks []uint64) {
	sh.mutex.Lock()
	defer sh.mutex.Unlock()
	for held := range sh.inHand {
		_ = held.message.InProgress() // A broken line fails the heartbeat too.
		tasks = append(tasks, held.task)
	}
	return tasks
}

func (sh *shift) drop(tasks ...uint64) {
	sh.mutex.Lock()
	defer sh.mutex.Unlock()
	for held := range sh.inHand {
		if slices.Contains(tasks, held.task) {
			held.drop()
		}
	}
}
