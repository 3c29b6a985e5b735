package program

import (
	"errors"
	"math"
)

const (
	// Below these binary places, 16 bits give way to 32.
	minValuePoint, minWeightPoint = 7, 10
	maxShortPoint, maxLongPoint   = 13, 16
	// headroom is how far beyond its range on the training rows a value may go.
	headroom = 2
	// stepsPerSpread is the least resolution of an input or output.
	stepsPerSpread = 2048
)

// Format is how a program is computed in integers: a value or a weight is an
// integer of so many Bits, over 2 to the Point.
type Format struct {
	ValueBits, ValuePoint int
	// A quantised program leaves these zero: each of its operations has its own.
	WeightBits, WeightPoint int
	// BiasPoint is how far left a bias is shifted to join a sum.
	BiasPoint int
}

// Fix chooses the format of a float program that has a schema, and rounds its numbers
// to that. Widest is the greatest magnitude that a hidden value took on the
// training rows, or zero if that is not known.
//
// It uses 16-bit values only where nothing can surprise them: a classifier of
// byte images whose ranges are known. A mixer's inner values have no recorded
// ranges. The others get 32 bits, which need no calibration.
func (p *Program) Fix(widest float64) error {
	f := Format{ValueBits: 16, ValuePoint: min(pointFor(headroom*max(widest, 1), 16), maxShortPoint)}
	if !p.Input.BytePixels() || p.Output.Regression || p.Mixer != nil || widest == 0 || f.ValuePoint < minValuePoint {
		f.ValueBits, f.ValuePoint = 32, min(pointFor(headroom*max(widest, 1), 32), maxLongPoint)
	}
	numbers, largest := [][]Weight{p.Weights, p.Biases}, 1.0
	for _, run := range numbers {
		for _, number := range run {
			largest = max(largest, math.Abs(float64(number.Value)))
		}
	}
	f.WeightBits, f.WeightPoint = 16, pointFor(largest, 16)
	if p.Output.Regression || f.WeightPoint < minWeightPoint {
		// With all of a sum's weights together inside 32 bits, it stays inside 64.
		f.WeightBits, f.WeightPoint = 32, pointFor(largest*float64(p.longestSum()), 32)
	}
	if f.ValuePoint < minValuePoint || f.WeightPoint < minWeightPoint {
		return errors.New("the model's weights or values are too large for 32-bit fixed point; export it without --integer")
	}
	for _, run := range numbers {
		for i := range run {
			run[i].Level = f.Level(run[i].Value)
		}
	}
	for i := range p.Graph.Units {
		p.Graph.Units[i].Shift = f.WeightPoint
	}
	for _, group := range p.Groups {
		group.shift = f.WeightPoint
	}
	if p.Mixer != nil {
		p.Mixer.Shift = f.WeightPoint
	}
	f.BiasPoint = f.ValuePoint
	p.Format = f
	p.Input.fix(f)
	p.Output.fix(f)
	return nil
}

func (f Format) quantised() bool { return f.WeightBits == 0 }

// Level returns the integer that stands for a trained number.
func (f Format) Level(number float32) int32 {
	return toInt32(math.Ldexp(float64(number), f.WeightPoint))
}

// pointFor returns the most binary places at which a magnitude fits a signed
// integer, even when rounded up.
func pointFor(magnitude float64, bits int) int {
	_, exponent := math.Frexp(magnitude * 1.001)
	return bits - 1 - exponent
}

func (p *Program) longestSum() int {
	longest := 0
	if p.Mixer != nil {
		longest = p.Mixer.Block
	}
	for _, sum := range p.Sums() {
		longest = max(longest, len(sum.Reads)*len(sum.Bias.Run))
	}
	return longest + 1
}

// decimalsFor returns the power of ten that resolves a quantity well, as far
// as leaves room in 32 bits for values a thousand spreads from the mean.
func decimalsFor(mean, spread float64) int {
	if math.IsInf(spread, 0) || spread == 0 {
		return 0
	}
	wanted := max(math.Ceil(math.Log10(stepsPerSpread/spread)), 0)
	return int(min(wanted, math.Floor(math.Log10(math.MaxInt32/(math.Abs(mean)+1000*spread)))))
}
