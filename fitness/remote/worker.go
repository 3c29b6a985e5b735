package remote

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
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
	}
}

// attend works for one coordinator over one connection, until either is gone.
func (s *service) attend(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	lost := nats.ClosedHandler(func(*nats.Conn) { cancel(nats.ErrConnectionClosed) })
	conn, err := s.Join.dial(nats.NoReconnect(), lost)
	if err != nil {
		return s.explain(err)
	}
	defer conn.Close()
	reply, err := s.beat(ctx, conn, nil)
	if err != nil {
		return err
	}
	defer s.leave(conn)
	sh, err := s.startSession(ctx, conn, reply.Term)
	if err != nil {
		return err
	}
	defer sh.end()
	s.waiting = false
	s.notify.printf("joined the run at %s as %s (cores: %d)", conn.ConnectedAddr(), s.self.Name, s.Cores)
	for sleep(ctx, heartbeatEvery) {
		switch reply, err := s.beat(ctx, conn, sh.keepAlive()); {
		case errors.Is(err, context.DeadlineExceeded): // The coordinator is busy or the line slow.
		case err != nil:
			return err
		case reply.Term != sh.term:
			return errors.New("it has restarted")
		default:
			sh.drop(reply.Settled...)
		}
	}
	return context.Cause(ctx)
}

// explain tells a server that is not there yet from one that will never do.
func (s *service) explain(err error) error {
	_, badFile := errors.AsType[*fs.PathError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch embedded := s.Join.pin != ""; {
	case errors.Is(err, errWrongCertificate):
		return fmt.Errorf("%w %s: %w; copy the run's .join file again", ErrRefused, s.Join, errWrongCertificate)
	case embedded && errors.Is(err, nats.ErrSecureConnWanted):
		return fmt.Errorf("%w %s: it does not offer TLS, so it is not the coordinator; copy the run's .join file again", ErrRefused, s.Join)
	case embedded && errors.Is(err, nats.ErrAuthorization):
		return fmt.Errorf("%w %s: the token is wrong; copy the run's .join file again", ErrRefused, s.Join)
	case errors.Is(err, nats.ErrAuthorization), badFile, untrusted:
		return fmt.Errorf("%w %s: %w; check the NATS credentials", ErrRefused, s.Join, err)
	default:
		return err
	}
}

func (s *service) beat(ctx context.Context, conn *nats.Conn, tasks []uint64) (heartbeatReply, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*heartbeatEvery)
	defer cancel()
	beat := s.self
	beat.Tasks = tasks
	message, err := conn.RequestWithContext(ctx, s.Join.heartbeats(), encode(beat))
	if err != nil {
		return heartbeatReply{}, err
	}
	reply, err := decode[heartbeatReply](message.Data)
	if reply.Refusal != "" {
		return reply, fmt.Errorf("%w %s: %s", ErrRefused, s.Join, reply.Refusal)
	}
	return reply, err
}

// leave spares the coordinator the wait for a silence, if the line is still up.
func (s *service) leave(conn *nats.Conn) {
	farewell := s.self
	farewell.Cores = 0
	_, _ = conn.Request(s.Join.heartbeats(), encode(farewell), heartbeatEvery)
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
