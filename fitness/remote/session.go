package remote

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// maxDeliveries is how many workers may take a job and not finish it. The
// next one hands it back untried.
const maxDeliveries = 2

// session is a worker's time with one coordinator, over one connection.
type session struct {
	*service
	link
	chunkSize chunkSize
	ctx       context.Context
	cancel    context.CancelFunc
	cores     sync.WaitGroup

	mutex  sync.Mutex
	claims map[*claim]bool
}

// claim is a job message that a core is working on.
type claim struct {
	task    uint64
	message jetstream.Msg
	drop    context.CancelFunc
}

func startSession(ctx context.Context, worker *service, l link) (*session, error) {
	queue, err := l.js.Consumer(ctx, l.streamName(), l.term)
	if err != nil {
		return nil, err
	}
	s := &session{service: worker, link: l, claims: map[*claim]bool{}}
	drop := func(message *nats.Msg) {
		if task, err := decode[uint64](message.Data); err == nil {
			s.drop(task)
		}
	}
	if err := s.listen(map[string]nats.MsgHandler{l.drops(): drop}); err != nil {
		return nil, err
	}
	s.ctx, s.cancel = context.WithCancel(ctx)
	for range worker.Cores {
		s.cores.Go(func() { s.pull(queue) })
	}
	return s, nil
}

// end stops the jobs in hand and gives them back to the queue.
func (s *session) end() {
	s.cancel()
	s.cores.Wait()
}

// pull keeps one core at work. It never holds a second job, which another core could be doing.
func (s *session) pull(queue jetstream.Consumer) {
	for s.ctx.Err() == nil {
		// A request lapses sooner than a job is redelivered, so a frozen worker does not get it twice.
		waiting, cancel := context.WithTimeout(s.ctx, 3*heartbeatEvery)
		message, err := queue.Next(jetstream.FetchContext(waiting))
		cancel()
		if err == nil && s.take(message) {
			continue
		}
		if !errors.Is(err, nats.ErrTimeout) && !errors.Is(err, context.DeadlineExceeded) {
			sleep(s.ctx, heartbeatEvery)
		}
	}
}

// take does a job, or gives it back and returns false. An acknowledgement that is lost only gets the job done twice.
func (s *session) take(message jetstream.Msg) bool {
	queued, err := decode[jobMessage](message.Data())
	if err != nil {
		return false
	}
	ctx, drop := context.WithCancel(s.ctx)
	defer drop()
	held := &claim{queued.Task, message, drop}
	s.mutex.Lock()
	s.claims[held] = true
	s.mutex.Unlock()

	reply := resultMessage{Task: queued.Task, Worker: s.self.ID}
	if delivery, _ := message.Metadata(); delivery != nil && delivery.NumDelivered > maxDeliveries {
		reply.Declined = true
	} else {
		reply.Result, err = s.compute(ctx, queued)
		defer s.outbox.remove(reply.Result)
	}
	if err == nil {
		// The coordinator fetches the result before it replies.
		_, err = s.request(ctx, s.results(), reply, requestTimeout+time.Duration(reply.Result.Len/chunkUnit)*heartbeatEvery)
	}

	s.mutex.Lock()
	delete(s.claims, held)
	s.mutex.Unlock()
	if dropped := ctx.Err() != nil && s.ctx.Err() == nil; err == nil || dropped || errors.Is(err, errWithdrawn) {
		_ = message.Ack()
		return true
	}
	_ = message.Nak()
	if s.ctx.Err() == nil {
		s.notify.printf("gave a job back: %v", err)
	}
	return false
}

func (s *session) compute(ctx context.Context, queued jobMessage) (payload, error) {
	// The data will be needed even if this job is dropped meanwhile.
	data, err := s.cache.load(queued.Hash, func(arrived []byte) ([]byte, error) {
		return s.fetch(s.ctx, queued.Data, arrived, &s.chunkSize)
	})
	if err != nil {
		return payload{}, err
	}
	encoded, err := s.fetch(ctx, queued.Job, nil, &s.chunkSize)
	if err != nil {
		return payload{}, err
	}
	job, err := decodeJob(encoded)
	if err != nil {
		return payload{}, err
	}
	result, err := s.evaluate(ctx, data, job)
	if err != nil {
		return payload{}, err
	}
	return s.wrap(encodeResult(result)), nil
}

// keepAlive holds off the redelivery of the jobs in hand, and returns their tasks.
func (s *session) keepAlive() (tasks []uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for held := range s.claims {
		_ = held.message.InProgress() // A broken line fails the heartbeat too.
		tasks = append(tasks, held.task)
	}
	return tasks
}

func (s *session) drop(tasks ...uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for held := range s.claims {
		if slices.Contains(tasks, held.task) {
			held.drop()
		}
	}
}
