package program

import (
	"math"
	"slices"
)

// Input turns a raw row into the inputs.
type Input struct {
	// Encodings ends with as many as Derived that a network may take or leave.
	Encodings Encodings
	Derived   int
	// Image says that all the inputs are pixels, under one scale.
	Image bool
	// Features says that those are a front end's, and so signed bytes.
	Features bool
	// Whole marks each place of the raw row that holds only whole numbers, and so needs no decimals.
	Whole []bool

	// Used marks the inputs that are read, and those that they are computed from.
	Used []bool
	// Once the program is fixed, an integer raw value is the real one times 10 to
	// its place's Decimals, and Rescalings has an entry for each encoding.
	Decimals   []int
	Rescalings []Rescaling

	program *Program
	// Once the program is fixed, used lists what Used marks, and columns the places that those read.
	used, columns []int
}

// MissingInteger is the integer raw value that stands for NaN.
const MissingInteger = math.MinInt32

// BytePixels reports whether the input reads an image of bytes, which need no table to be scaled.
func (in *Input) BytePixels() bool {
	return in.Features || in.Image && in.Encodings[0].Scale == 1.0/255
}

// Integer does for one value what the integer C leaves to its caller.
func (in *Input) Integer(column int, raw float32) int32 {
	integer := int32(raw)
	if raw != raw {
		integer = MissingInteger
	} else if in.Decimals[column] != 0 || float32(integer) != raw || integer == MissingInteger {
		integer = toInt32(float64(raw) * math.Pow10(in.Decimals[column]))
	}
	if in.BytePixels() {
		return min(max(integer, 0), 255)
	}
	return integer
}

// Fence returns the least and the greatest integer raw value inside an encoding's fence.
func (in *Input) Fence(e *Encoding) [2]int32 {
	ten := math.Pow10(in.Decimals[e.Column])
	return [2]int32{toInt32(math.Ceil(float64(e.Fence.Low) * ten)), toInt32(math.Floor(float64(e.Fence.High) * ten))}
}

func (in *Input) place(p *Program) { p.Input, in.program = in, p }
func (*Input) Connections() int    { return 0 }

func (in *Input) mark([]bool) {
	in.Used = make([]bool, len(in.Encodings))
	for input := range in.Encodings {
		if in.program.ReadsInput(input) {
			in.Used[input] = true
			for _, source := range in.Encodings[input].Sources {
				in.Used[source] = true
			}
		}
	}
}

func (in *Input) fix(f Format) {
	in.Decimals, in.used, in.columns = make([]int, len(in.Whole)), nil, nil
	for input, used := range in.Used {
		if used {
			in.used, in.columns = append(in.used, input), append(in.columns, in.Encodings[input].Column)
		}
	}
	in.columns = slices.Compact(slices.Sorted(slices.Values(in.columns)))
	for _, e := range in.Encodings {
		switch {
		case e.Form == Equals, e.Form == Code:
			// These follow the column's scaled input, and need its values as they are.
			in.Decimals[e.Column] = 0
		case e.Form == Scaled && !in.BytePixels() && !in.Whole[e.Column]:
			in.Decimals[e.Column] = decimalsFor(max(math.Abs(float64(e.Mean)), 2*float64(e.Log.Largest)), 1/math.Abs(float64(e.Scale)))
		}
	}
	for _, e := range in.Encodings {
		ten := math.Pow10(in.Decimals[e.Column])
		origin, factor := float64(e.Mean)*ten, math.Ldexp(float64(e.Scale)/ten, f.ValuePoint)
		if f.quantised() {
			in.Rescalings = append(in.Rescalings, newShortRescaling(origin, factor))
		} else {
			in.Rescalings = append(in.Rescalings, newRescaling(origin, factor, 0, 31))
		}
	}
}

func (in *Input) run(m *machine) {
	asTheyAre := in.BytePixels() && !in.Features && m.quantised()
	for _, input := range in.used {
		if asTheyAre {
			m.values[input] = int64(m.raw[in.Encodings[input].Column])
		} else {
			m.values[input] = in.value(m, input)
		}
	}
}

func (in *Input) value(m *machine, input int) int64 {
	e, one := &in.Encodings[input], int64(1)<<m.ValuePoint
	raw := m.raw[e.Column]
	absent := raw == MissingInteger
	if e.Fence != (Range{}) {
		fence := in.Fence(e)
		absent = absent || raw < fence[0] || raw > fence[1]
	}
	place := int64(raw) - int64(e.Mean)
	switch {
	case in.Features:
		return int64(raw) << (m.ValuePoint - CellPoint)
	case in.BytePixels():
		// 0x10101 is 2²⁴ / 255.
		return roundShift(int64(raw)*0x10101, 24-m.ValuePoint)
	case e.Sources != nil:
		return e.derive(one, m.values[e.Sources[0]], m.values[e.Sources[len(e.Sources)-1]])
	case e.Form == Scaled && !absent && m.quantised():
		return in.scaledShort(input, raw)
	case e.Form == Scaled && !absent:
		x := in.Rescalings[input].apply(int64(raw))
		if e.Log != (Log{}) {
			x = (squash(x, one) - inSteps(e.Log.Centre, one)) * inSteps(e.Log.Slope, KnotSteps) / KnotSteps
		}
		if e.Bound > 0 {
			return clip(x, inSteps(e.Bound, one))
		}
		return clamp(x, 32)
	case e.Form == Equals && place == 0, e.Form == Missing && absent:
		return one
	case e.Form == Code && place >= 0 && place < int64(len(e.Codes)):
		return int64(e.Codes[place]) * one / CodeSteps
	default:
		return 0
	}
}

// derive computes a ramp from the first of its sources, or the product of both.
func (e *Encoding) derive(one, first, last int64) int64 {
	if e.Form == Ramp {
		return clip((first-inSteps(e.Mean, one))*int64(4*e.Scale)/4, one)
	}
	return clip(first*last/one, InputBound*one)
}

func squash(x, one int64) int64 {
	if x < 0 {
		return -squash(-x, one)
	}
	var octaves int64
	for x = min(x, one<<MostOctaves); x > 2*one; x /= 2 {
		octaves += one
	}
	return octaves + x
}

func inSteps(x float32, one int64) int64 { return int64(float64(x) * float64(one)) }
