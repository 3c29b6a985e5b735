// Package grace bounds the wait for work that has been told to stop. It is there
// for the run and the coppice command, and makes no promise to other programs.
package grace

import (
	"context"
	"time"
)

// Wait returns what work returns, unless work is still going a period after ctx
// has ended. It then returns ctx's cause, and leaves work to end by itself.
func Wait[T any](ctx context.Context, period time.Duration, work func() (T, error)) (T, error) {
	var (
		value, none T
		ended       = make(chan error, 1)
	)
	go func() {
		var err error
		value, err = work()
		ended <- err
	}()
	select {
	case err := <-ended:
		return value, err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return value, err
	case <-time.After(period):
		return none, context.Cause(ctx)
	}
}
