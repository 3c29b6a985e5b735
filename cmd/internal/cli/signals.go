package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// The program ends within two seconds of a signal or of --time.
const (
	// startingGrace is how far reading the data and reaching a cluster may run past --time.
	startingGrace = time.Second
	// leavingGrace is how long a coordinator or a worker may take over its farewell.
	leavingGrace = 500 * time.Millisecond
)

// timeLimit is a command's --time, which is zero if there is none.
type timeLimit struct {
	began time.Time
	time  time.Duration
}

// bound returns the context for a step that comes before the run, and so has nothing to save.
func (l timeLimit) bound(ctx context.Context, failure string) (context.Context, context.CancelFunc) {
	if l.time == 0 {
		return ctx, func() {}
	}
	return context.WithDeadlineCause(ctx, l.began.Add(l.time).Add(startingGrace), fmt.Errorf("%s; give a longer --time", failure))
}

// untilSignal is for a command that has something to save; any other simply
// dies of a signal. The context ends at SIGINT, SIGTERM or SIGHUP. The command
// then saves and returns context.Cause, which Main turns into the exit status
// without printing it.
func untilSignal(parent context.Context) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// Losing the reader of its output is no reason to abandon a night's work.
	signal.Ignore(syscall.SIGPIPE)
	go func() {
		select {
		case received := <-signals:
			status := exitTerminated
			if received == os.Interrupt {
				status = exitInterrupted
			}
			cancel(exitError{errors.New("signal: " + received.String()), status})
		case <-ctx.Done():
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		cancel(nil)
	}
}
