package columns

import (
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/signal"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// steps visits each step of a log, and says whether it follows the last in time and in its groups.
type steps func(visit func(step signal.Series, follows bool) error) error

// classifies reports whether a log's labels are classes, and returns its steps. Whole numbers may
// be either, and a log often starts idle, so then all the steps are held until the last has been seen.
func (t *sampler) classifies(each steps) (bool, steps, error) {
	task := t.reading.Task
	if t.model != nil {
		task = t.model.Task
	}
	cells, read := t.sample(t.target), lenient(t.style, t.sample(t.target))
	few := func(values []float64) bool {
		return len(values) <= fewClasses && !slices.ContainsFunc(values, hasFraction)
	}
	values := t.head(t.target)
	switch words := len(values) == 0 && len(cells.Entries) > 0; {
	case task != "":
		return task == network.Classify, each, nil
	case words, t.describe().Classes:
		return true, each, nil
	case !few(values):
		return false, each, nil
	}
	log := &heldLog{}
	err := each(func(step signal.Series, follows bool) error {
		log.add(step, follows)
		if err := source.CheckSize(1+len(log.lines)/t.reading.Window, step.Channels*t.reading.Window); err != nil {
			return source.Wrap(t.src.Path, err)
		}
		return nil
	})
	for _, run := range log.runs {
		if value := read(run.label); few(values) && !math.IsNaN(value) && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return few(values), log.each, err
}

// heldLog is a log in memory, in runs of steps that follow one another under one label.
type heldLog struct {
	channels int
	values   []float64
	lines    []int32
	runs     []heldRun
}

type heldRun struct {
	steps   int
	follows bool
	label   string
	groups  []string
}

func (l *heldLog) add(step signal.Series, follows bool) {
	if last := len(l.runs) - 1; last < 0 || !follows {
		l.runs = append(l.runs, heldRun{0, false, step.Label, slices.Clone(step.Groups)})
	} else if !cell.Same(step.Label, l.runs[last].label) {
		l.runs = append(l.runs, heldRun{0, true, step.Label, l.runs[last].groups})
	}
	l.runs[len(l.runs)-1].steps++
	l.channels, l.values, l.lines = step.Channels, append(l.values, step.Values...), append(l.lines, int32(step.Line))
}

func (l *heldLog) each(visit func(signal.Series, bool) error) (err error) {
	at := 0
	for _, run := range l.runs {
		for i := 0; i < run.steps && err == nil; i, at = i+1, at+1 {
			err = visit(signal.Series{Values: l.values[at*l.channels:][:l.channels], Channels: l.channels, Line: int(l.lines[at]), Label: run.label, Groups: run.groups}, run.follows || i > 0)
		}
	}
	return err
}
