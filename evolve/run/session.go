package run

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/grace"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/persist"
)

// checkpointEvery is a variable so that tests can kill a process in many a commit.
var checkpointEvery = time.Second

// stopGrace leaves most of two seconds for the last checkpoint.
const stopGrace = 300 * time.Millisecond

var errOutOfTime = errors.New("out of time")

// Session is one process's turn at a run. Once it has begun, its methods may
// be called from many goroutines.
type Session struct {
	path string
	// writer is nil for a run that is kept only in memory.
	writer *persist.Writer
	data   *dataset.Data
	// settings are those of a search, and zero for a study.
	settings  evolve.Settings
	opened    time.Time
	openedCPU float64

	mutex sync.Mutex
	// contents has the times of earlier sessions, to which current adds this one's.
	contents persist.Contents
	changed  bool
	crew     crew
	costs    Costs
}

// Costs says what a session's checkpoints have cost so far.
type Costs struct {
	Checkpoints int
	// Seconds is their CPU time, and AllSeconds that of the whole process since Open.
	Seconds, AllSeconds float64
}

// Open takes the run file at path for this process and reads it, if it exists.
// It changes nothing. With an empty path the run is kept only in memory.
//
// The time that Run is given counts from here.
func Open(path string) (*Session, error) {
	s := &Session{path: path, opened: time.Now(), openedCPU: fitness.ProcessSeconds(), contents: persist.NewContents()}
	if path == "" {
		return s, nil
	}
	var err error
	s.writer, s.contents, err = persist.OpenWriter(path)
	if err != nil {
		return nil, err
	}
	s.settings, err = verify(path, s.contents)
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close lets other processes take the run.
func (s *Session) Close() error {
	if s.writer == nil {
		return nil
	}
	return s.writer.Close()
}

// Snapshot returns the run as it stands, saved or not. It is nil for a new run that has not begun.
func (s *Session) Snapshot() *Snapshot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.contents.Header == nil {
		return nil
	}
	return newSnapshot(s.current(), s.settings, s.data != nil)
}

// Costs returns what checkpoints have cost so far.
func (s *Session) Costs() Costs {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return Costs{s.costs.Checkpoints, s.costs.Seconds, fitness.ProcessSeconds() - s.openedCPU}
}

// Run calls work, and commits a checkpoint at the start, about once a second and at the end.
// The context that work gets ends with ctx, at the time limit unless that is
// zero, or when a checkpoint fails. If work has not returned a moment later, as
// when it is scoring many rows, Run saves what was done and returns without it.
//
// Run returns nil if work or the time ran out, and ctx's cause if that ended first.
func (s *Session) Run(ctx context.Context, limit time.Duration, work func(context.Context) (persist.Stop, error)) error {
	working, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if limit > 0 {
		defer time.AfterFunc(time.Until(s.opened.Add(limit)), func() { cancel(errOutOfTime) }).Stop()
	}
	var (
		saver   sync.WaitGroup
		saveErr error
	)
	saver.Go(func() {
		saveErr = s.keepSaving(working)
		cancel(saveErr)
	})
	stop, err := grace.Wait(working, stopGrace, func() (persist.Stop, error) { return work(working) })
	cause := context.Cause(working)
	cancel(nil)
	saver.Wait()

	switch {
	case err == nil:
	case errors.Is(cause, errOutOfTime):
		stop, err = persist.OutOfTime, nil
	case cause != nil:
		stop, err = persist.Interrupted, cause
	default:
		stop = persist.Failed
	}
	if saveErr == nil {
		s.stop(stop, err)
		saveErr = s.save()
	}
	if saveErr != nil {
		s.stop(persist.Failed, saveErr)
	}
	return cmp.Or(saveErr, err)
}

func (s *Session) stop(reason persist.Stop, err error) {
	s.change(func(c *persist.Contents) {
		c.Progress.Stop = reason
		if reason == persist.Failed {
			c.Progress.Failure = err.Error()
		}
	})
}

func (s *Session) keepSaving(ctx context.Context) error {
	ticker := time.NewTicker(checkpointEvery)
	defer ticker.Stop()
	for {
		if err := s.save(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}

// save commits a checkpoint if anything has changed. Workers carry on meanwhile.
func (s *Session) save() (err error) {
	s.mutex.Lock()
	contents, due := s.current(), s.changed && s.writer != nil
	s.changed = false
	s.mutex.Unlock()
	if !due {
		return nil
	}
	seconds := fitness.SecondsOf(func() { err = s.writer.Commit(contents) })
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.costs.Checkpoints++
	s.costs.Seconds += seconds
	return err
}

func (s *Session) change(edit func(*persist.Contents)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	edit(&s.contents)
	s.changed = true
}

// current returns a copy of the contents with the counts brought up to date. The caller holds the mutex.
func (s *Session) current() persist.Contents {
	contents := s.contents.Clone()
	contents.Progress.Seconds += time.Since(s.opened).Seconds()
	contents.Progress.CPUSeconds += fitness.ProcessSeconds() - s.openedCPU
	if s.crew != nil {
		contents.Progress.CPUSeconds += s.crew.RemoteSeconds()
		for worker, count := range s.crew.Evaluations() {
			contents.Progress.Workers[worker] += count
		}
	}
	return contents
}
