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

// maxDeliveries is how many workers may take a job and not finish it. The
// next one hands it back untried.
const maxDeliveries = 2

// session is a worker's time with one coordinator.
type session struct {
	*service
	link
	cache  cache
	ctx    context.Context
	cancel context.CancelFunc
	cores  sync.WaitGroup

	mutex  sync.Mutex
	claims map[*claim]bool
}

// claim is a job message that a core is working on.
type claim struct {
	task    uint64
	message jetstream.Msg
	drop    context.CancelFunc
}

func (s *service) startSession(ctx context.Context, conn *nats.Conn, term string) (*session, error) {
	l := newLink(conn, s.Join, term)
	store, err := l.js.ObjectStore(ctx, l.name)
	if err != nil {
		return nil, err
	}
	l.store = store
	queue, err := l.js.Consumer(ctx, l.name, term)
	if err != nil {
		return nil, err
	}
	sh := &session{
		service: s, link: l, claims: map[*claim]bool{},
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
func (sh *session) end() {
	sh.cancel()
	sh.cores.Wait()
}

// pull keeps one core at work. It never holds a second job, which another core could be doing.
func (sh *session) pull(queue jetstream.Consumer) {
	for sh.ctx.Err() == nil {
		// A request lapses sooner than a job is redelivered, so a frozen worker does not get it twice.
		waiting, cancel := context.WithTimeout(sh.ctx, 3*heartbeatEvery)
		message, err := queue.Next(jetstream.FetchContext(waiting))
		cancel()
		if err == nil && sh.take(message) {
			continue
		}
		if !errors.Is(err, nats.ErrTimeout) && !errors.Is(err, context.DeadlineExceeded) {
			sleep(sh.ctx, heartbeatEvery)
		}
	}
}

// take does a job, or gives it back and returns false. An acknowledgement that is lost only gets the job done twice.
func (sh *session) take(message jetstream.Msg) bool {
	o, err := decode[jobMessage](message.Data())
	if err != nil {
		return false
	}
	ctx, drop := context.WithCancel(sh.ctx)
	defer drop()
	held := &claim{o.Task, message, drop}
	sh.mutex.Lock()
	sh.claims[held] = true
	sh.mutex.Unlock()

	a := resultMessage{Task: o.Task, Worker: sh.self.ID}
	if delivery, _ := message.Metadata(); delivery != nil && delivery.NumDelivered > maxDeliveries {
		a.Declined = true
	} else {
		a.Result, err = sh.compute(ctx, o)
	}
	if err == nil {
		replying, cancel := context.WithTimeout(ctx, requestTimeout)
		_, err = sh.conn.RequestWithContext(replying, sh.results(), encode(a))
		cancel()
	}

	sh.mutex.Lock()
	delete(sh.claims, held)
	sh.mutex.Unlock()
	if dropped := ctx.Err() != nil && sh.ctx.Err() == nil; err == nil || dropped {
		_ = message.Ack()
		return true
	}
	_ = message.Nak()
	if sh.ctx.Err() == nil {
		sh.notify.printf("gave a job back: %v", err)
	}
	return false
}

func (sh *session) compute(ctx context.Context, o jobMessage) (payload, error) {
	// The data will be needed even if this job is dropped meanwhile.
	data, err := sh.cache.load(sh.ctx, &sh.link, o)
	if err != nil {
		return payload{}, err
	}
	encoded, err := sh.unwrap(ctx, o.Job)
	if err != nil {
		return payload{}, err
	}
	job, err := decodeJob(encoded)
	if err != nil {
		return payload{}, err
	}
	result, err := sh.evaluate(ctx, data, job)
	if err != nil {
		return payload{}, err
	}
	return sh.wrap(ctx, encodeResult(result))
}

// keepAlive holds off the redelivery of the jobs in hand, and returns their tasks.
func (sh *session) keepAlive() (tasks []uint64) {
	sh.mutex.Lock()
	defer sh.mutex.Unlock()
	for held := range sh.claims {
		_ = held.message.InProgress() // A broken line fails the heartbeat too.
		tasks = append(tasks, held.task)
	}
	return tasks
}

func (sh *session) drop(tasks ...uint64) {
	sh.mutex.Lock()
	defer sh.mutex.Unlock()
	for held := range sh.claims {
		if slices.Contains(tasks, held.task) {
			held.drop()
		}
	}
}
