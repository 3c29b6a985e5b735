package columns

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/signal"
	"github.com/coppice/coppice/network"
)

func (s *signals) newCutter() *signal.Cutter {
	return &signal.Cutter{Window: s.reading.Window, Hop: hopOf(s.reading)}
}

// hopOf is zero where there are no windows.
func hopOf(reading network.Reading) int { return cmp.Or(reading.Hop, reading.Window/2, reading.Window) }

// inWindows cuts each series by itself. A window's line is that of its first step, counted from 1.
func (s *signals) inWindows(each func(func(signal.Series) error) error) func(func(signal.Series) error) error {
	return func(visit func(signal.Series) error) error {
		cutter := s.newCutter()
		defer s.noteSpare(cutter)
		return each(func(series signal.Series) (err error) {
			cutter.Break()
			step := series
			for i, steps := 0, series.Steps(); i < steps && err == nil; i++ {
				step.Values, step.Line = series.Values[i*series.Channels:][:series.Channels], i+1
				err = cutter.Add(step, visit)
			}
			return err
		})
	}
}

func (s *signals) noteSpare(cutter *signal.Cutter) {
	cutter.Break()
	if cutter.Spare > 0 {
		s.notes.Addf("samples that fill no whole window: %d", cutter.Spare)
	}
}

// ofLog cuts a table into windows, none of which spans two recordings, a gap in time or a change of class.
// To predict, it goes by the first two alone.
func (s *signals) ofLog(src *input.Source) (*signal.Set, error) {
	t, err := s.newSampler(src, false)
	if err != nil {
		return nil, err
	}
	set := t.describe()
	set.ChannelNames = t.names(t.samples)
	each, byClass := steps(t.steps), false
	if s.scoring {
		byClass, each, err = t.classifies(each)
	}
	set.Classes = byClass
	set.Each = func(visit func(signal.Series) error) error {
		cutter, unlabelled, labelled, label := s.newCutter(), 0, false, ""
		err := each(func(step signal.Series, follows bool) error {
			if !follows || byClass && !cell.Same(step.Label, label) {
				cutter.Break()
			}
			label = step.Label
			if s.scoring && t.style.IsMissing(step.Label) {
				unlabelled++
				cutter.Break()
				return nil
			}
			labelled = true
			return cutter.Add(step, visit)
		})
		if err == nil && unlabelled > 0 && !labelled {
			return fmt.Errorf("%s: no row has a label; fill in the column %s, or pass another --target", src.Path, cell.Quote(set.Target))
		}
		if unlabelled > 0 {
			s.notes.Addf("samples left out for having no label: %d", unlabelled)
		}
		s.noteSpare(cutter)
		return err
	}
	return set, err
}

func (t *sampler) steps(visit func(step signal.Series, follows bool) error) error {
	inTime := t.newClock()
	var groups []string
	return t.each(func(step signal.Series, row input.Row) error {
		follows := inTime(row) && slices.EqualFunc(step.Groups, groups, cell.Same)
		groups = append(groups[:0], step.Groups...)
		return visit(step, follows)
	})
}

// newClock returns a test of whether a row follows the last in time, by about the steps of the first rows.
func (t *sampler) newClock() (follows func(input.Row) bool) {
	times := t.head(t.clock)
	if len(times) < 2 {
		return func(input.Row) bool { return true }
	}
	steps := make([]float64, len(times)-1)
	floats.SubTo(steps, times[1:], times[:len(steps)])
	slices.Sort(steps)
	usual := steps[len(steps)/2]
	longest, read, last := max(2.5*math.Abs(usual), 1.5*steps[len(steps)*9/10]), lenient(t.style, t.sample(t.clock)), math.NaN()
	return func(row input.Row) bool {
		time := read(row.Text(t.clock))
		step := time - last
		last = time
		// A missing time makes the step NaN, which is no gap.
		return !(step*usual < 0 || math.Abs(step) > longest)
	}
}
