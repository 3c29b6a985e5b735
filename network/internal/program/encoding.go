package program

import (
	"cmp"
	"math"
)

// Form is how an input is computed.
type Form uint8

// The forms. The first four read one raw value, and the others read earlier inputs.
const (
	// Scaled is (raw − Mean)·Scale, passed through any Log, and 0 for a missing cell.
	Scaled Form = iota
	// Equals is 1 where raw equals Mean, and otherwise 0.
	Equals
	// Missing is 1 for a missing cell, and otherwise 0.
	Missing
	// Code is Codes[raw − Mean]/CodeSteps, and 0 where there is no such entry.
	Code
	// Ramp is (input − Mean)·Scale, clipped to ±1.
	Ramp
	// Product is one input times another.
	Product
)

// These keep the numbers of an encoding short, and exact in fixed point.
const (
	// InputBound is the greatest magnitude of any input of a clipped schema.
	InputBound = 8
	// KnotSteps divides one for a ramp's knot, and for the centre and slope of a Log.
	KnotSteps = 128
	// LeastSteepness and MostSteepness bound the power of two that is a ramp's slope.
	LeastSteepness, MostSteepness = -2, 13
	// CodeSteps divides one for a code, whose magnitude is at most MostCode.
	CodeSteps, MostCode = 8, 31
	// MostOctaves is where Squash levels off.
	MostOctaves = 30
)

// Encoding computes one input.
type Encoding struct {
	// Column is the place in the raw row. For a ramp or a product, it is that of the first source.
	Column      int
	Form        Form
	Mean, Scale float32
	// Bound, unless zero, clips the input's magnitude.
	Bound float32
	Log   Log
	// Fence, unless zero, makes a value outside it a missing cell.
	Fence Range
	Codes []int8
	// Sources are the inputs that a ramp or a product reads. Each reads a raw value.
	Sources []int
}

// Range is a least and a greatest value.
type Range struct {
	Low  float32 `json:"low"`
	High float32 `json:"high"`
}

// Excludes reports whether a value is outside a range that is not zero.
func (r Range) Excludes(x float32) bool { return r != Range{} && (x < r.Low || x > r.High) }

// Log tames a heavy tail: x becomes (Squash(x) − Centre)·Slope. The zero value leaves x alone.
type Log struct {
	Centre float32 `json:"centre"`
	Slope  float32 `json:"slope"`
	// Largest is the greatest magnitude of a raw training value, for which integers must leave room.
	Largest float32 `json:"largest"`
}

// Squash is x from -2 to 2, and gains 1 with each doubling beyond. It is
// straight between powers of two, so a chip computes it by shifting.
func Squash(x float32) float32 {
	size := min(math.Abs(float64(x)), 1<<MostOctaves)
	if size > 2 {
		fraction, exponent := math.Frexp(size)
		size = float64(exponent-1) + 2*fraction
	}
	return float32(math.Copysign(size, float64(x)))
}

// Encodings describes the inputs of a network, in order.
type Encodings []Encoding

// Encoder returns a function that computes some of the inputs for a raw row. Most
// are only scaled and clipped, and it keeps what those need close together.
func (all Encodings) Encoder(inputs []int32) func(values, row []float32) {
	type straight struct {
		place, column      int32
		mean, scale, bound float32
	}
	var straights []straight
	var others []int
	for place, input := range inputs {
		if e := &all[input]; e.Form == Scaled && e.Log == (Log{}) && e.Fence == (Range{}) {
			straights = append(straights, straight{int32(place), int32(e.Column), e.Mean, e.Scale, cmp.Or(e.Bound, float32(math.Inf(1)))})
		} else {
			others = append(others, place)
		}
	}
	return func(values, row []float32) {
		for _, s := range straights {
			x := (row[s.column] - s.mean) * s.scale
			if !(x >= -s.bound && x <= s.bound) {
				x = all.Encode(int(inputs[s.place]), row)
			}
			values[s.place] = x
		}
		for _, place := range others {
			values[place] = all.Encode(int(inputs[place]), row)
		}
	}
}

// Encode returns one input for a raw row.
func (all Encodings) Encode(input int, row []float32) float32 {
	switch e := &all[input]; e.Form {
	case Ramp:
		return e.clip((all.Encode(e.Sources[0], row) - e.Mean) * e.Scale)
	case Product:
		return e.clip(all.Encode(e.Sources[0], row) * all.Encode(e.Sources[1], row))
	default:
		return e.encode(row[e.Column])
	}
}

func (e *Encoding) encode(raw float32) float32 {
	missing := raw != raw || e.Fence.Excludes(raw)
	switch {
	case e.Form == Scaled && !missing:
		x := (raw - e.Mean) * e.Scale
		if e.Log != (Log{}) {
			x = (Squash(x) - e.Log.Centre) * e.Log.Slope
		}
		return e.clip(x)
	case e.Form == Equals && raw == e.Mean, e.Form == Missing && missing:
		return 1
	case e.Form == Code && raw >= e.Mean && raw < e.Mean+float32(len(e.Codes)) && IsWhole(raw):
		return float32(e.Codes[int(raw-e.Mean)]) / CodeSteps
	default:
		return 0
	}
}

// Invert returns a raw value for which a Scaled input is x.
func (e *Encoding) Invert(x float32) float32 {
	if e.Log != (Log{}) {
		squashed := float64(x/e.Log.Slope + e.Log.Centre)
		octaves := max(math.Floor(math.Abs(squashed))-1, 0)
		x = float32(math.Copysign(math.Ldexp(math.Abs(squashed)-octaves, int(octaves)), squashed))
	}
	return x/e.Scale + e.Mean
}

func (e *Encoding) clip(x float32) float32 {
	if e.Bound == 0 || x >= -e.Bound && x <= e.Bound {
		return x
	}
	return max(min(x, e.Bound), -e.Bound)
}

// IsWhole reports whether x has no fraction.
func IsWhole(x float32) bool { return float64(x) == math.Trunc(float64(x)) }
