package switchnet

import (
	"github.com/coppice/coppice/network/kernel"
)

// Mixer runs the transforms and layers of a mixer on one tile at a time.
//
// Each transform's scale is applied by the step before it, which multiplies
// anyway. For the first transform that step is the caller's.
type Mixer struct {
	block int
	scale float32
	// part is how many lanes are worked on at once, and read how many features matter.
	part, read int
	// sums holds what each layer switches, and last of all the features.
	sums [][]kernel.Lane
}

// NewMixer makes a mixer that leaves its result in features. Only the first
// are computed: as many as are read, which is a power of two. Each transform
// is multiplied by scale.
func NewMixer(features []kernel.Lane, read, layers, block int, scale float32) *Mixer {
	m := &Mixer{
		block: block, scale: scale,
		part: min(max(cachedLanes, block), len(features)), read: read,
	}
	for range layers {
		m.sums = append(m.sums, kernel.Lanes(len(features)))
	}
	m.sums = append(m.sums, features)
	return m
}

// Inputs are the lanes to fill before each Forward.
func (m *Mixer) Inputs() []kernel.Lane { return m.sums[0] }

// Forward computes the features, given the weights of every layer in a row.
// It switches a part and transforms it while that is in the cache.
func (m *Mixer) Forward(weights []float32) {
	last := len(m.sums) - 1
	for i, lanes := range m.sums {
		whole, kept := i < last || m.read == len(lanes), m.part
		if !whole && i > 0 {
			// Each part is folded and the next written over what is left, so the features never leave the cache.
			kept = min(m.read, m.part)
		}
		parts := len(lanes) / m.part
		for number := range parts {
			part, start := lanes[number*kept:][:m.part], number*m.part
			if i > 0 {
				kernel.SwitchForward(part, m.sums[i-1][start:][:m.part], m.layer(weights, i-1, start))
			}
			if whole {
				Transform(part)
			}
			fold(part, kept)
		}
		if whole {
			joinParts(lanes, m.part)
		} else {
			fold(lanes[:parts*kept], m.read)
			Transform(lanes[:m.read])
		}
	}
}

// Backward sets the gradients from the deltas of the features that are read.
// It uses up the deltas of all features, and what Forward left.
func (m *Mixer) Backward(gradients, weights []float32, deltas []kernel.Lane) {
	for i := len(m.sums) - 2; i >= 0; i-- {
		whole := i < len(m.sums)-2 || m.read == len(deltas)
		if whole {
			joinParts(deltas, m.part)
		} else {
			deltas = m.repeatHead(deltas)
		}
		for start := 0; start < len(m.sums[i]); start += m.part {
			part := deltas[start%len(deltas):][:m.part]
			if whole {
				Transform(part)
			}
			kernel.SwitchBackward(m.layer(gradients, i, start).Weights, m.sums[i][start:][:m.part], part, m.layer(weights, i, start))
		}
		deltas = m.sums[i]
	}
}

// repeatHead transforms lanes that are zero past those that are read. The
// result repeats itself, so it returns no more than whole parts need.
func (m *Mixer) repeatHead(lanes []kernel.Lane) []kernel.Lane {
	Transform(lanes[:m.read])
	for filled := m.read; filled < m.part; filled *= 2 {
		copy(lanes[filled:], lanes[:filled])
	}
	return lanes[:max(m.read, m.part)]
}

// layer returns the switches of one part of the i-th layer.
func (m *Mixer) layer(weights []float32, i, start int) kernel.Switches {
	each := 2 * m.block
	return kernel.Switches{Weights: weights[each*(i*len(m.sums[0])+start):][:each*m.part], Block: m.block, Scale: m.scale}
}
