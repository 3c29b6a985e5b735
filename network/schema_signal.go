package network

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/coppice/coppice/network/internal/program"
)

// SignalChannel is one channel of a signal. A front end reads about (sample − Offset)·Factor.
type SignalChannel struct {
	Name   string  `json:"name"`
	Offset float32 `json:"offset"`
	Factor float32 `json:"factor"`
	// A sample is first rounded to so many Decimals, but that of a sound to 16 bits.
	Decimals int `json:"decimals,omitempty"`
}

// IsSignal reports whether a raw row holds the samples of a signal. They run step
// by step, with the channels of one step side by side.
func (s *Schema) IsSignal() bool { return len(s.Channels) > 0 }

// ChannelName names a channel of a signal, of an image of one row, or of the features behind a front end, counting from 0.
func (s *Schema) ChannelName(channel int) string {
	if !s.IsSignal() {
		return fmt.Sprint("channel ", channel+1)
	}
	name, feature := s.Channels[channel%len(s.Channels)].Name, channel/len(s.Channels)
	switch f := s.frontEnd; {
	case f == nil || f.Frame == 1:
		return name
	case feature < len(f.Statistics):
		return fmt.Sprint(name, " ", f.Statistics[feature])
	default:
		return fmt.Sprint(name, " band ", feature-len(f.Statistics)+1)
	}
}

// Behind returns the schema as a network sees it through a front end: an image of
// one row, whose pixels are the features. With none it returns s. It is no promise.
func (s *Schema) Behind(f *FrontEnd) *Schema {
	if f == nil {
		return s
	}
	behind := *s
	behind.frontEnd, behind.Shape, behind.PixelScale = f, f.Out(), FeatureStep
	return &behind
}

// Steps is the length of a signal, also behind a front end.
func (s *Schema) Steps() int { return s.FrontEnd().Steps }

// FrontEnd is the one that a new network for this schema gets: that given to
// Behind, or for a signal one that passes every sample on. It is no promise.
func (s *Schema) FrontEnd() *FrontEnd {
	if s.frontEnd == nil && s.IsSignal() {
		return program.Raw(s.Shape)
	}
	return s.frontEnd
}

// Sampler returns what scales a signal's raw samples for any front end. It is no promise.
func (s *Schema) Sampler() program.Sampler {
	sampler := program.Sampler{Sound: s.Rate > 0}
	for _, channel := range s.Channels {
		unit := math.Pow10(channel.Decimals)
		if sampler.Sound {
			unit = program.SoundUnit
		}
		sampler.Scales = append(sampler.Scales, program.NewSampleScale(unit, float64(channel.Offset), float64(channel.Factor)))
	}
	return sampler
}

// signal is the operation that turns raw samples into the features of a front end.
func (s *Schema) signal(f *FrontEnd) *program.Signal {
	return &program.Signal{FrontEnd: f, Sampler: s.Sampler(), Hop: cmp.Or(s.Hop, max(f.Frames()/2, 1)*f.Stride)}
}

func (m *Model) validateSignal() error {
	const mostDecimals = 45
	s, f := &m.Schema, m.Network.FrontEnd
	switch {
	case s.IsSignal() != (f != nil):
		return errors.New("a network has a front end if, and only if, its schema has channels")
	case f == nil:
		return nil
	case s.Shape != Shape{Height: 1, Width: f.Steps, Channels: f.Channels} || f.Channels != len(s.Channels):
		return fmt.Errorf("a front end over %d steps of %d channels needs a schema of that shape, in one row", f.Steps, f.Channels)
	case s.Hop < 0 || s.Hop > f.Steps || s.Hop%f.Stride != 0:
		return fmt.Errorf("a hop of %d steps is not some strides of %d within the signal", s.Hop, f.Stride)
	}
	for _, c := range s.Channels {
		if !finite(c.Offset) || !finite(c.Factor) || c.Factor < 0 || max(c.Decimals, -c.Decimals) > mostDecimals {
			return fmt.Errorf("channel %q has the offset %v, the factor %v and %d decimals", c.Name, c.Offset, c.Factor, c.Decimals)
		}
	}
	return nil
}
