package columns

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/signal"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// ofArray takes a signal from each first index of an array.
func (s *signals) ofArray(src *input.Source) (*signal.Set, error) {
	a, channels, first := &src.Array, 1, false
	if shape := a.Shape; shape.Len() > 0 {
		axes := [2]int{shape.Height, shape.Width}
		if shape.Height == 1 && shape.Channels > 1 {
			axes = [2]int{shape.Width, shape.Channels}
		} else if shape.Channels > 1 {
			return nil, fmt.Errorf("%s: the array holds images of %s; leave out --signal", src.Path, describeShape(shape))
		}
		switch given := s.reading.Channels; {
		case s.model != nil && axes[0] != axes[1]:
			first = axes[0] == s.model.Shape.Channels
		case given != "":
			first = given == "first"
		case min(axes[0], axes[1]) == 1 || max(axes[0], axes[1]) >= 4*min(axes[0], axes[1]):
			first = axes[0] < axes[1]
		default:
			return nil, fmt.Errorf("%s: a signal is %d by %d, and either could be its channels; pass --channels first or --channels last", src.Path, axes[0], axes[1])
		}
		channels = axes[1]
		if first {
			channels = axes[0]
		}
	}
	var values []float64
	return &signal.Set{Labelled: a.Labelled, Classes: a.Classes, Each: func(visit func(signal.Series) error) error {
		return src.Each(func(row input.Row) error {
			if first {
				values = signal.Interleave(values[:0], row.Values, channels)
				row.Values = values
			}
			return visit(signal.Series{Values: row.Values, Channels: channels, Line: row.Line, Label: row.Label})
		})
	}}, nil
}

// ofRows takes a signal from each row of a table. With no header, the label comes first, as in the UCR archive.
func (s *signals) ofRows(src *input.Source) (*signal.Set, error) {
	if NamesColumn(s.reading.Order) && s.model == nil {
		return nil, fmt.Errorf("%s: --order is for a log under --window; leave it out, and give the later signals as --test", src.Path)
	}
	if s.model == nil && !src.Named && src.Table != nil {
		s.reading.Target = cmp.Or(s.reading.Target, "1")
	}
	t, err := s.newSampler(src, true)
	if err != nil {
		return nil, err
	}
	channels := 1
	if s.model != nil {
		channels = s.model.Shape.Channels
	}
	set := t.describe()
	set.Each = func(visit func(signal.Series) error) error {
		return t.each(func(series signal.Series, _ input.Row) error {
			series.Channels = channels
			return visit(series)
		})
	}
	return set, nil
}

// ofRecordings takes a signal from each file.
func (s *signals) ofRecordings(files []signal.File) *signal.Set {
	set := &signal.Set{Classes: true, Labelled: slices.ContainsFunc(files, func(file signal.File) bool { return file.Label != "" })}
	if files[0].Group != "" {
		set.GroupNames = []string{"group"}
	}
	if s.model != nil {
		set.Rate = s.model.Rate
	} else {
		s.layout.Recordings = true
	}
	set.Each = func(visit func(signal.Series) error) (err error) {
		for i := 0; i < len(files) && err == nil; i++ {
			err = s.visitFile(files[i], set, visit)
		}
		return err
	}
	return set
}

func (s *signals) visitFile(file signal.File, set *signal.Set, visit func(signal.Series) error) error {
	series := signal.Series{Channels: 1, Line: 1, File: file.Path, Label: file.Label, Groups: []string{file.Group}[:len(set.GroupNames)]}
	src, err := input.Open(file.Path, s.reading, arrays.Options{}, delimited.Expected{Names: set.ChannelNames})
	if err != nil {
		return err
	}
	defer src.Close()
	if src.Table != nil {
		return s.visitTable(src, set, series, visit)
	}
	var rate int
	series.Values, rate, err = src.Sound()
	if err != nil {
		return source.Wrap(file.Path, err)
	}
	set.Rate = cmp.Or(set.Rate, rate)
	if rate != set.Rate {
		others := "the others have"
		if s.model != nil {
			others = "the model was trained on"
		}
		return fmt.Errorf("%s: the sound has %d samples a second, but %s %d; resample it to that", file.Path, rate, others, set.Rate)
	}
	return visit(series)
}

// visitTable reads a whole table as one signal. The first of a set decides the channels of the others.
func (s *signals) visitTable(src *input.Source, set *signal.Set, series signal.Series, visit func(signal.Series) error) error {
	own := *s
	own.scoring = false
	if s.model == nil && set.ChannelNames != nil {
		own.model = &network.Schema{}
		for _, name := range set.ChannelNames {
			own.model.Channels = append(own.model.Channels, network.SignalChannel{Name: name})
		}
	}
	t, err := own.newSampler(src, false)
	if err != nil {
		return err
	}
	set.ChannelNames, series.Channels = t.names(t.samples), len(t.samples)
	err = t.each(func(step signal.Series, _ input.Row) error {
		series.Values = append(series.Values, step.Values...)
		return nil
	})
	if err != nil {
		return err
	}
	return visit(series)
}
