package program

import (
	"math"
	"math/bits"
	"slices"
)

// Mixer pads the inputs to a power of two, repeats them to its width and flips
// their signs. Then come a transform and, for each layer, switched blocks and
// another transform.
type Mixer struct {
	// Signs is a switchnet.Signs.
	Signs                interface{ Negative(i int) bool }
	Width, Block, Layers int
	// Bits is the width of quantised weights, and Shift their binary places.
	Bits, Shift int

	// Padded is the length at which the Inputs repeat.
	Inputs, Padded int
	Weights        Trained
}

// Padded is the least power of two that holds some inputs.
func Padded(inputs int) int { return 1 << bits.Len(uint(inputs-1)) }

// Stages is the number of stages in a transform.
func (m *Mixer) Stages() int { return bits.TrailingZeros(uint(m.Width)) }

// Source returns the input that place i starts from, and a factor of 1, −1 or 0.
func (m *Mixer) Source(i int) (input, factor int) {
	switch {
	case i%m.Padded >= m.Inputs:
		return 0, 0
	case m.Signs.Negative(i):
		return i % m.Padded, -1
	default:
		return i % m.Padded, 1
	}
}

// Layer returns the weights of a layer. Element j sends itself to place r of its
// block through weight (2j + side)·Block + r, where side is 0 if it is negative.
func (m *Mixer) Layer(i int) []Weight {
	return m.Weights.Run[2*i*m.Block*m.Width:][:2*m.Block*m.Width]
}

func (m *Mixer) place(p *Program) {
	m.Inputs, m.Padded, m.Weights = p.Inputs, Padded(p.Inputs), p.takeWeights(2*m.Layers*m.Block*m.Width)
	p.Mixer, p.Features, p.values = m, m.Width, m.Width
}

func (*Mixer) mark([]bool) {}

// Connections counts, for each element, whichever side has more weights on.
func (m *Mixer) Connections() int {
	on := func(weights []Weight) (count int) {
		for _, weight := range weights {
			if weight.Value != 0 {
				count++
			}
		}
		return count
	}
	count := (m.Layers + 1) * m.Width * m.Stages()
	for element := range slices.Chunk(m.Weights.Run, 2*max(m.Block, 1)) {
		count += max(on(element[:m.Block]), on(element[m.Block:]))
	}
	return count
}

func (m *Mixer) run(in *machine) {
	values, limit, transform := in.values[:m.Width], int64(math.MaxInt32), m.transform
	if in.quantised() {
		limit, transform = m.Limit(), m.transformShort
	}
	// Backwards, so that an input is repeated before its own sign changes.
	for i := range slices.Backward(values) {
		input, factor := m.Source(i)
		values[i] = clip(values[input]*int64(factor), limit)
	}
	transform(values)
	sums := make([]int64, m.Width)
	for layer := range m.Layers {
		clear(sums)
		for j, value := range values {
			side := 2 * j
			if value >= 0 {
				side++
			}
			for r, weight := range m.Layer(layer)[side*m.Block:][:m.Block] {
				sums[j-j%m.Block+r] += int64(weight.Level) * value
			}
		}
		for j, sum := range sums {
			values[j] = clip(roundShift(sum, m.Shift), limit)
		}
		transform(values)
	}
}

// transform is orthonormal: every second stage halves, and an odd stage out is
// made up for by the root of a half.
func (m *Mixer) transform(values []int64) {
	m.butterflies(values, func(x int64, stage int) int64 { return clamp(x>>(stage%2), 32) })
	for i := 0; m.Stages()%2 == 1 && i < len(values); i++ {
		values[i] = roundShift(values[i]*46341, 16)
	}
}

// transformShort is that of a quantised program, which shifts once at the end.
func (m *Mixer) transformShort(values []int64) {
	m.butterflies(values, func(x int64, _ int) int64 { return x })
	for i, value := range values {
		values[i] = clip(roundShift(value, m.TransformShift()), m.Limit())
	}
}

func (m *Mixer) butterflies(values []int64, rescale func(x int64, stage int) int64) {
	for stage := range m.Stages() {
		half := 1 << stage
		for pair := range slices.Chunk(values, 2*half) {
			for i, a := range pair[:half] {
				pair[i], pair[i+half] = rescale(a+pair[i+half], stage), rescale(a-pair[i+half], stage)
			}
		}
	}
}

// TransformShift scales a quantised transform, to orthonormal or just under.
func (m *Mixer) TransformShift() int { return (m.Stages() + 1) / 2 }

// Limit bounds the elements of a quantised mixer, so that a transform stays within 24 bits.
func (m *Mixer) Limit() int64 { return min(MostValue, mostSum/int64(m.Width)) }

// LevelBits is Bits, or fewer where a block's sum would otherwise overflow.
func (m *Mixer) LevelBits() int {
	return min(m.Bits, bits.Len(uint(mostSum/MostValue/max(m.Block, 1))))
}

func (m *Mixer) quantise() {
	m.Shift = min(max(m.Shift, LeastShift(m.Bits)), LeastShift(m.Bits)+Shifts-1)
	for i := range m.Weights.Run {
		m.Weights.Run[i].Level = level(m.Weights.Run[i].Value, StepOf(m.Shift), m.LevelBits())
	}
}
