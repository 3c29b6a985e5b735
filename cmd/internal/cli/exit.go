package cli

import (
	"errors"
	"fmt"
)

// The exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
	exitTerminated  = 143
)

// exitError is an error with an exit status other than exitFailed.
type exitError struct {
	error
	status int
}

func (e exitError) Unwrap() error { return e.error }

// badInput marks an error as one of usage or input. It leaves nil alone.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return exitError{err, exitBadInput}
}

func badInputf(format string, args ...any) error { return badInput(fmt.Errorf(format, args...)) }

func exitStatus(err error) int {
	if err == nil {
		return exitDone
	}
	if marked, ok := errors.AsType[exitError](err); ok {
		return marked.status
	}
	return exitFailed
}
