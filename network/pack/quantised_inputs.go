package pack

import (
	"math"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// InputFields describes the inputs of a table that are used. An image has none,
// and the scaling that its pixels share takes no room.
type InputFields struct {
	Count int
	// Forms lists those in use, and the field Form is a place in it.
	Forms []program.Form

	Form, Column                      Field
	Fenced, Low, High                 Field // of a scaled input, or one that marks missing cells
	Origin, Multiplier, Shift, Offset Field // of a scaled input
	Logged, Centre, Slope             Field // likewise
	Value, Codes                      Field // to equal, or the first that has a code; and how many have
	Source, Knot, Steepness           Field // of a ramp; a product has two sources

	addresses []int32
}

func (f *InputFields) fields() []Field {
	return []Field{
		f.Form, f.Column, f.Fenced, f.Low, f.High, f.Origin, f.Multiplier, f.Shift, f.Offset,
		f.Logged, f.Centre, f.Slope, f.Value, f.Codes, f.Source, f.Knot, f.Steepness,
	}
}

func (f *InputFields) plan(p *program.Program) {
	in := p.Input
	if in.Image {
		if !in.BytePixels() && slices.Contains(in.Used, true) {
			f.scaled(&stream{ranging: true}, in.Rescalings[0], program.Log{})
		}
		return
	}
	f.addresses = make([]int32, len(in.Used))
	for input, used := range in.Used {
		if !used {
			continue
		}
		f.addresses[input] = int32(f.Count)
		f.Count++
		if form := in.Encodings[input].Form; !slices.Contains(f.Forms, form) {
			f.Forms = append(f.Forms, form)
		}
	}
}

func (f *InputFields) encode(s *stream, in *program.Input) {
	for input := range f.addresses {
		if !in.Used[input] {
			continue
		}
		e := &in.Encodings[input]
		put(s, &f.Form, slices.Index(f.Forms, e.Form))
		for _, source := range e.Sources {
			put(s, &f.Source, f.addresses[source])
		}
		if e.Sources == nil {
			put(s, &f.Column, e.Column)
		}
		switch e.Form {
		case program.Scaled:
			f.fence(s, in, e)
			f.scaled(s, in.Rescalings[input], e.Log)
		case program.Missing:
			f.fence(s, in, e)
		case program.Equals:
			put(s, &f.Value, int(e.Mean))
		case program.Code:
			put(s, &f.Value, int(e.Mean))
			put(s, &f.Codes, len(e.Codes))
			for _, code := range e.Codes {
				s.level(int32(code), codeBits)
			}
		case program.Ramp:
			put(s, &f.Knot, int(e.Mean*program.KnotSteps))
			put(s, &f.Steepness, math.Ilogb(float64(e.Scale))-program.LeastSteepness)
		}
	}
}

func (f *InputFields) fence(s *stream, in *program.Input, e *program.Encoding) {
	if s.flag(&f.Fenced, e.Fence != program.Range{}) {
		fence := in.Fence(e)
		put(s, &f.Low, fence[0])
		put(s, &f.High, fence[1])
	}
}

func (f *InputFields) scaled(s *stream, r program.Rescaling, log program.Log) {
	put(s, &f.Origin, r.Origin)
	put(s, &f.Multiplier, r.Multiplier)
	put(s, &f.Shift, r.Shift)
	put(s, &f.Offset, r.Offset)
	if s.flag(&f.Logged, log != program.Log{}) {
		put(s, &f.Centre, int(log.Centre*program.KnotSteps))
		put(s, &f.Slope, int(log.Slope*program.KnotSteps))
	}
}
