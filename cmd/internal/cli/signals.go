package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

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
