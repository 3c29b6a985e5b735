// Package signal reads the formats that hold series of samples: the .ts and
// relational ARFF files of the time series archives, WAV, and folders of recordings.
package signal

import (
	"math"
	"slices"
)

// Series is one recording, or a window of one. It is valid until the visit returns.
type Series struct {
	// Values run step by step, with the channels of one step side by side. NaN is a missing sample.
	Values   []float64
	Channels int
	// Line is where it starts in its file, and File which one that is, if there are several.
	Line  int
	File  string
	Label string
	// Groups has a cell for each of the set's GroupNames.
	Groups []string
	// Continues marks a window that follows on from the one before.
	Continues bool
}

// Set is series that are read as they are visited.
type Set struct {
	Each func(visit func(Series) error) error
	// Labelled says that the series have labels, and Classes that these are names of classes.
	Labelled, Classes bool
	// Target and ChannelNames are set if the source names those.
	Target                   string
	ChannelNames, GroupNames []string
	// Rate is a sound's samples a second, once one has been visited.
	Rate int
}

// Steps is a series' length, without the missing samples that pad its end.
func (s Series) Steps() int {
	values := len(s.Values)
	for values > 0 && math.IsNaN(s.Values[values-1]) {
		values--
	}
	return (values + s.Channels - 1) / s.Channels
}

// Interleave appends values that run channel by channel, so that they run step by step.
func Interleave(to, values []float64, channels int) []float64 {
	steps := len(values) / channels
	for i := range values {
		to = append(to, values[i%channels*steps+i/channels])
	}
	return to
}

// Cutter cuts a stream of samples into windows.
type Cutter struct {
	Window, Hop int
	// Spare counts the samples that were in no window.
	Spare int

	values    []float64
	lines     []int
	continues bool
}

// Break ends a recording, so that no window spans this place.
func (c *Cutter) Break() {
	c.Spare += len(c.lines)
	if c.continues {
		c.Spare -= c.Window - c.Hop
	}
	c.values, c.lines, c.continues = c.values[:0], c.lines[:0], false
}

// Add takes a series of one step, and visits the window that it completes, if any.
func (c *Cutter) Add(step Series, visit func(Series) error) error {
	c.values, c.lines = append(c.values, step.Values...), append(c.lines, step.Line)
	if len(c.lines) < c.Window {
		return nil
	}
	step.Values, step.Line, step.Continues = c.values, c.lines[0], c.continues
	err := visit(step)
	c.values, c.lines, c.continues = slices.Delete(c.values, 0, c.Hop*step.Channels), slices.Delete(c.lines, 0, c.Hop), true
	return err
}
