package program

import (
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

// connections counts, for each element, whichever side has more weights on.
func (m *Mixer) connections() int {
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
	values := in.values[:m.Width]
	// Backwards, so that an input is repeated before its own sign changes.
	for i := range slices.Backward(values) {
		input, factor := m.Source(i)
		values[i] = values[input] * int64(factor)
	}
	m.transform(values)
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
			values[j] = clamp(roundShift(sum, in.WeightPoint), 32)
		}
		m.transform(values)
	}
}

// transform is orthonormal: every second stage halves, and an odd stage out is
// made up for by the root of a half.
func (m *Mixer) transform(values []int64) {
	for stage := range m.Stages() {
		half := 1 << stage
		for pair := range slices.Chunk(values, 2*half) {
			for i, a := range pair[:half] {
				b := pair[i+half]
				pair[i], pair[i+half] = clamp((a+b)>>(stage%2), 32), clamp((a-b)>>(stage%2), 32)
			}
		}
	}
	for i := 0; m.Stages()%2 == 1 && i < len(values); i++ {
		values[i] = roundShift(values[i]*46341, 16)
	}
}
