package program

import "math"

const (
	// A quantised program scales an input by a multiplier of MultiplierBits, after
	// halving its distance from the origin until that fits in DistanceBits.
	MultiplierBits, DistanceBits = 10, 16
	// MostInputShift is enough for any multiplier, since a distance is under 2³².
	MostInputShift = 42
)

// Quantise fixes the input as that of a quantised program.
func (in *Input) Quantise() { in.fix(quantisedFormat) }

// newShortRescaling is newRescaling for 32-bit arithmetic.
func newShortRescaling(origin, factor float64) Rescaling {
	shift := min(max(pointFor(math.Abs(factor), MultiplierBits+1), 0), MostInputShift)
	whole, multiplier := math.Round(origin), clamp(int64(toInt32(math.Ldexp(factor, shift))), MultiplierBits+1)
	return Rescaling{toInt32(whole), int32(multiplier), int32(clip(int64(toInt32((whole-origin)*factor)), MostValue)), uint8(shift)}
}

// applyShort is apply in 32 bits. Where the result would not fit, it is short by
// so many doublings, and far beyond the bound of any input.
func (r Rescaling) applyShort(raw int64) (x, doublings int64) {
	size, shift := abs(raw-int64(r.Origin)), int(r.Shift)
	for ; size >= 1<<DistanceBits; size /= 2 {
		shift--
	}
	if raw < int64(r.Origin) {
		size = -size
	}
	return roundShift(size*int64(r.Multiplier), min(max(shift, 0), 30)) + int64(r.Offset), int64(max(-shift, 0))
}

// scaledShort is a Scaled input of a quantised program.
func (in *Input) scaledShort(input int, raw int32) int64 {
	const one = 1 << ValuePoint
	e := &in.Encodings[input]
	x, doublings := in.Rescalings[input].applyShort(int64(raw))
	if e.Log != (Log{}) {
		if x < 0 {
			doublings = -doublings
		}
		x = (squash(x, one) + doublings*one - inSteps(e.Log.Centre, one)) * inSteps(e.Log.Slope, KnotSteps) / KnotSteps
	}
	return clip(x, MostInput)
}

// Round turns one row's inputs, as Encode gave them, into those that a quantised
// program computes from the same raw row. It finds the raw values again, since
// data is held encoded.
func (in *Input) Round(inputs []float32) {
	const one = 1 << ValuePoint
	for input, x := range inputs {
		e := &in.Encodings[input]
		var value int64
		switch {
		case e.Sources != nil:
			value = e.derive(one, int64(inputs[e.Sources[0]]*one), int64(inputs[e.Sources[len(e.Sources)-1]]*one))
		case in.BytePixels():
			value = int64(in.Integer(e.Column, e.Invert(x)))
		case e.Form == Scaled && x != 0 && max(x, -x) < InputBound:
			value = in.scaledShort(input, in.Integer(e.Column, e.Invert(x)))
		default:
			value = clip(int64(toInt32(float64(x)*one)), MostInput)
		}
		inputs[input] = float32(value) / one
	}
}
