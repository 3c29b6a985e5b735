package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
)

// ErrRefused marks a join that trying again cannot mend.
var ErrRefused = errors.New("cannot join")

// Worker evaluates the jobs of a run on another machine.
type Worker struct {
	Join Join
	// JoinFile, unless empty, is read again while the worker waits, since a
	// coordinator may come back at another address.
	JoinFile string
	// Cores is how many jobs it runs at once.
	Cores int
	// Cache is a folder to keep data in, or empty for none.
	Cache string
	// Notify, unless nil, is told what the worker is doing, a line at a time.
	Notify func(line string)
}

// service is a worker at work.
type service struct {
	Worker
	// self is its heartbeat, without the tasks.
	self     heartbeat
	notify   *notifier
	evaluate func(context.Context, *dataset.Data, fitness.Job) (fitness.Result, error)
	// cache outlasts a connection, but not the term of its coordinator.
	cache     *cache
	cacheTerm string
	// waiting says that the user has been told so.
	waiting bool
}

// Serve works for the run's coordinator, and waits for one whenever there is
// none. It returns ctx's cause, or an error that wraps ErrRefused.
func (w Worker) Serve(ctx context.Context) error {
	s, err := newService(w)
	if err != nil {
		return err
	}
	return s.serve(ctx)
}

func newService(w Worker) (*service, error) {
	own, err := ownBuild()
	return &service{
		Worker: w, notify: &notifier{show: w.Notify},
		self: heartbeat{ID: rand.Text(), Name: fmt.Sprint(hostName(), "/", os.Getpid()), Build: own, Cores: w.Cores},
		evaluate: func(ctx context.Context, data *dataset.Data, job fitness.Job) (fitness.Result, error) {
			return fitness.Local{Data: data}.Evaluate(ctx, job)
		},
	}, err
}

func (s *service) serve(ctx context.Context) error {
	for {
		err := s.attend(ctx)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.Is(err, ErrRefused):
			return err
		case !s.waiting:
			s.waiting = true
			s.notify.printf("waiting for the coordinator at %s (%v)", s.Join, err)
		}
		sleep(ctx, heartbeatEvery)
		if join, _ := readJoin(s.JoinFile); len(join.servers) > 0 {
			s.Join = join
		}
	}
}

// attend works over one connection, until it or the coordinator is gone.
func (s *service) attend(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	join := s.Join
	conn, err := join.dial(nats.NoReconnect(), nats.ClosedHandler(func(*nats.Conn) { cancel(nats.ErrConnectionClosed) }))
	if err != nil {
		return join.explain(err)
	}
	defer conn.Close()
	onDenial(conn, func(err error) { cancel(fmt.Errorf("%w %s: %w", ErrRefused, join, err)) })
	err = s.work(ctx, newLink(conn, join, ""))
	return cmp.Or(context.Cause(ctx), err)
}

// work learns the coordinator's term, and takes jobs for as long as that lasts.
func (s *service) work(ctx context.Context, l link) error {
	reply, err := s.beat(ctx, l, nil)
	if err != nil {
		return err
	}
	defer s.leave(l)
	l.term = reply.Term
	if s.cache == nil || s.cacheTerm != l.term {
		s.cache, s.cacheTerm = newCache(s.Cache, s.notify), l.term
	}
	session, err := startSession(ctx, s, l)
	if err != nil {
		return err
	}
	defer session.end()
	s.waiting = false
	s.notify.printf("joined the run at %s as %s (cores: %d)", l.conn.ConnectedAddr(), s.self.Name, s.Cores)
	for sleep(ctx, heartbeatEvery) {
		switch reply, err := s.beat(ctx, l, session.keepAlive()); {
		case errors.Is(err, context.DeadlineExceeded): // The coordinator is busy or the line slow.
		case err != nil:
			return err
		case reply.Term != l.term:
			return errors.New("it has restarted")
		default:
			session.drop(reply.Settled...)
		}
	}
	return nil
}

func (s *service) beat(ctx context.Context, l link, tasks []uint64) (heartbeatReply, error) {
	beat := s.self
	beat.Tasks = tasks
	encoded, err := l.request(ctx, l.heartbeats(), beat, 2*heartbeatEvery)
	if err != nil {
		return heartbeatReply{}, err
	}
	reply, err := decode[heartbeatReply](encoded)
	if reply.Refusal != "" {
		return reply, fmt.Errorf("%w %s: %s", ErrRefused, s.Join, reply.Refusal)
	}
	return reply, err
}

// leave spares the coordinator the wait for a silence, if the line is still up.
func (s *service) leave(l link) {
	farewell := s.self
	farewell.Cores = 0
	_, _ = l.request(context.Background(), l.heartbeats(), farewell, heartbeatEvery)
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
