package columns

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/signal"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// signals turns a source of any kind into rows of equal length, for training or for a model.
type signals struct {
	reading network.Reading
	// model is nil while the signals are still to be worked out, and layout is then filled in.
	model  *network.Schema
	layout *network.Layout
	// scoring needs labels.
	scoring bool
	notes   *Notes
}

func holdsSignals(src *input.Source, reading network.Reading) bool {
	return reading.Signal || reading.Window > 0 || src.Signals != nil || src.Recordings != nil
}

// open returns the source as an array of shape 1×steps×channels. Its notes are whole once the rows are visited.
func (s *signals) open(src *input.Source) (*input.Source, error) {
	set, err := s.setOf(src)
	if err != nil {
		return nil, err
	}
	if !set.Labelled && s.scoring {
		return nil, fmt.Errorf("%s: the signals have no labels; add them, put recordings in a sub-folder for each class, or pass --names", src.Path)
	}
	if NamesColumn(s.reading.Group) && set.GroupNames == nil && s.model == nil {
		return nil, fmt.Errorf("%s: the signals have no column for --group; leave it out, and put {group} in --names or give those to hold out as --test", src.Path)
	}
	var shape network.Shape
	if s.model != nil {
		shape = s.model.Shape
	} else {
		shape, err = s.hold(src.Path, set)
	}
	if err != nil {
		return nil, err
	}
	array := &arrays.Source{Path: src.Path, Width: shape.Len(), Shape: shape, Labelled: true, Classes: set.Classes}
	array.Each = func(visit func(arrays.Row) error) error { return s.layOut(src, set, shape, visit) }
	laid := input.OfArray(array, shape)
	laid.Signals = set
	return laid, nil
}

func (s *signals) setOf(src *input.Source) (set *signal.Set, err error) {
	switch {
	case src.Recordings != nil:
		set = s.ofRecordings(src.Recordings)
	case src.Signals != nil:
		set = src.Signals
	case src.Table != nil && s.reading.Window > 0:
		return s.ofLog(src)
	case src.Table != nil && s.layout.Recordings:
		set = &signal.Set{Each: func(visit func(signal.Series) error) error {
			return s.visitTable(src, &signal.Set{}, signal.Series{}, visit)
		}}
	case src.Table != nil || !src.Array.Labelled && src.Array.Shape.Len() == 0:
		set, err = s.ofRows(src)
	default:
		set, err = s.ofArray(src)
	}
	if err == nil && s.reading.Window > 0 {
		set.Each = s.inWindows(set.Each)
	}
	return set, err
}

// hold keeps the series in memory to find their shape. That is the longest, unless a few are far longer than the rest.
func (s *signals) hold(path string, set *signal.Set) (network.Shape, error) {
	var all []signal.Series
	var samples [][]float32
	var lengths []int
	var store windowStore
	var held []float32
	var blur blurring
	err := set.Each(func(series signal.Series) error {
		steps := series.Steps()
		if err := source.CheckSize(len(all)+1, steps*series.Channels); err != nil {
			return fmt.Errorf("%s: %w, or cut the signals with --window", cmp.Or(series.File, path), err)
		}
		held, store.hop = held[:0], hopOf(s.reading)*series.Channels
		for _, value := range series.Values {
			held = append(held, float32(value))
		}
		blur.add(series)
		series.Values, series.Groups = nil, slices.Clone(series.Groups)
		all, samples, lengths = append(all, series), append(samples, store.keep(held)), append(lengths, steps)
		return nil
	})
	if err != nil {
		return network.Shape{}, err
	}
	if err := blur.check(path, set.ChannelNames); err != nil {
		return network.Shape{}, err
	}
	slices.Sort(lengths)
	if len(all) == 0 || lengths[len(all)-1] == 0 {
		return network.Shape{}, s.errNoSignals(path)
	}
	set.Each = func(visit func(signal.Series) error) (err error) {
		var values []float64
		for i := 0; i < len(all) && err == nil; i++ {
			values = values[:0]
			for _, value := range samples[i] {
				values = append(values, float64(value))
			}
			series := all[i]
			series.Values, samples[i] = values, nil
			err = visit(series)
		}
		return err
	}
	usual := max(lengths[len(all)*19/20], 1)
	return network.Shape{Height: 1, Width: min(lengths[len(all)-1], usual*3/2), Channels: all[0].Channels}, nil
}

func (s *signals) errNoSignals(path string) error {
	switch window := s.reading.Window; {
	case window == 0:
		return fmt.Errorf("%s: there are no samples; check the file", path)
	case s.model != nil:
		return fmt.Errorf("%s: the model reads %d steps at a time, and no unbroken stretch is that long; give it a longer recording", path, window)
	case s.reading.Signal:
		return fmt.Errorf("%s: no unbroken stretch is as long as --window, which takes a table's rows for steps; pass a shorter one, or leave it out if each row is a signal", path)
	}
	return fmt.Errorf("%s: there are no samples, or no unbroken stretch as long as --window; check the file, or pass a shorter one", path)
}

// layOut pads or cuts each series to a shape.
func (s *signals) layOut(src *input.Source, set *signal.Set, shape network.Shape, visit func(arrays.Row) error) error {
	values, rows, cut := make([]float64, shape.Len()), 0, 0
	err := set.Each(func(series signal.Series) error {
		if series.Channels != shape.Channels {
			return fmt.Errorf("%s: the signal at line or row %d has %d channels, but the others have %d; give them all the same", cmp.Or(series.File, src.Path), series.Line, series.Channels, shape.Channels)
		}
		if series.Steps() > shape.Width {
			cut++
		}
		for i := copy(values, series.Values); i < len(values); i++ {
			values[i] = math.NaN()
		}
		rows++
		return visit(arrays.Row{Line: series.Line, Values: values, Label: series.Label, File: series.File, Groups: series.Groups, Continues: series.Continues})
	})
	*s.notes = append(*s.notes, src.Notes()...)
	if cut > 0 {
		s.notes.Addf("signals that are longer than %d steps, and cut to that: %d", shape.Width, cut)
	}
	if rows == 0 && err == nil {
		return s.errNoSignals(src.Path)
	}
	return err
}

// findSignals replaces a source of signals by their array.
func (t *Table) findSignals(src *input.Source) (*input.Source, error) {
	s := signals{reading: t.Recipe.Reading, layout: &t.Recipe.Layout, scoring: true, notes: &t.Notes}
	src, err := s.open(src)
	if err != nil {
		return nil, err
	}
	t.Schema.Shape, t.Schema.Rate = src.Array.Shape, src.Signals.Rate
	t.Schema.Hop = min(hopOf(s.reading), t.Schema.Shape.Width)
	t.store.hop = t.Schema.Hop * t.Schema.Shape.Channels
	for i := range t.Schema.Shape.Channels {
		name := fmt.Sprint("channel ", i+1)
		if i < len(src.Signals.ChannelNames) {
			name = src.Signals.ChannelNames[i]
		}
		t.Schema.Channels = append(t.Schema.Channels, network.SignalChannel{Name: name})
	}
	return src, nil
}
