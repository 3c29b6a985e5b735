package network

import "github.com/coppice/coppice/network/internal/program"

type (
	// Encoding computes one input from a raw row, and Encodings all of them.
	Encoding  = program.Encoding
	Encodings = program.Encodings
	// Log tames a heavy tail.
	Log = program.Log
)

// The forms of an Encoding, and the limits of its numbers.
const (
	Scaled, Equals, Missing = program.Scaled, program.Equals, program.Missing
	Code, Ramp, Product     = program.Code, program.Ramp, program.Product

	InputBound, KnotSteps         = program.InputBound, program.KnotSteps
	LeastSteepness, mostSteepness = program.LeastSteepness, program.MostSteepness
	CodeSteps, MostCode           = program.CodeSteps, program.MostCode
	MostOctaves                   = program.MostOctaves
)

// Squash is x from -2 to 2, and gains 1 with each doubling beyond.
func Squash(x float32) float32 { return program.Squash(x) }

// input is the operation that turns a raw row into the inputs.
func (s *Schema) input() *program.Input {
	in := &program.Input{Encodings: s.Encodings(), Derived: len(s.Derived), Image: s.IsImage(), Features: s.frontEnd != nil, Whole: make([]bool, s.RawWidth())}
	for i, column := range s.Columns {
		in.Whole[i] = column.Kind == Flag && !s.IsImage()
	}
	return in
}

// Encodings describes each input of the network: the plain ones, and then the Derived.
func (s *Schema) Encodings() Encodings {
	encodings := s.plainEncodings()
	for _, derived := range s.Derived {
		encodings = append(encodings, derived.encoding(encodings))
	}
	return encodings
}

// Inputs is the number of inputs that a network takes, unless a front end changes it.
func (s *Schema) Inputs() int { return s.PlainInputs() + len(s.Derived) }

// PlainInputs is the number of inputs that come before the Derived.
func (s *Schema) PlainInputs() int { return len(s.plainEncodings()) }

func (s *Schema) plainEncodings() (encodings Encodings) {
	var bound float32
	if s.Clipped {
		bound = InputBound
	}
	if s.IsImage() {
		encodings = make(Encodings, s.Shape.Len())
		for pixel := range encodings {
			encodings[pixel] = Encoding{Column: pixel, Scale: s.PixelScale, Bound: bound}
		}
		return encodings
	}
	for i, column := range s.Columns {
		switch column.Kind {
		case Unused:
		case Category:
			for category := range len(column.Categories) - column.Rare {
				encodings = append(encodings, Encoding{Column: i, Form: Equals, Mean: float32(category)})
			}
		default:
			if column.Straight != (Scaling{}) {
				encodings = append(encodings, Encoding{Column: i, Mean: column.Straight.Mean, Scale: column.Straight.Scale, Bound: bound, Fence: column.Fence})
			}
			encodings = append(encodings, Encoding{Column: i, Mean: column.Mean, Scale: column.Scale, Bound: bound, Log: column.Log, Fence: column.Fence})
		}
		if column.MarksMissing {
			encodings = append(encodings, Encoding{Column: i, Form: Missing, Fence: column.Fence})
		}
	}
	return encodings
}
