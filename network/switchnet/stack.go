package switchnet

import (
	"github.com/coppice/coppice/network/kernel"
)

// Stack runs the transforms and layers of a mixer on one tile at a time.
//
// Each transform's scale is applied by the step before it, which multiplies
// anyway. For the first transform that step is the caller's.
type Stack struct {
	block int
	scale float32
	// part is how many lanes are worked on at once, and read how many features matter.
	part, read int
	// sums holds what each layer switches, and last of all the features.
	sums [][]kernel.Lane
}

// NewStack makes a stack that leaves its result in features. Only the first
// are computed: as many as are read, which is a power of two. Each transform
// is multiplied by scale.
func NewStack(features []kernel.Lane, read, layers, block int, scale float32) *Stack {
	s := &Stack{
		block: block, scale: scale,
		part: min(max(cachedLanes, block), len(features)), read: read,
	}
	for range layers {
		s.sums = append(s.sums, kernel.Lanes(len(features)))
	}
	s.sums = append(s.sums, features)
	return s
}

// Inputs are the lanes to fill before each Forward.
func (s *Stack) Inputs() []kernel.Lane { return s.sums[0] }

// Forward computes the features, given the weights of every layer in a row.
// It switches a part and transforms it while that is in the cache.
func (s *Stack) Forward(weights []float32) {
	last := len(s.sums) - 1
	for i, lanes := range s.sums {
		whole := i < last || s.read == len(lanes)
		for start := 0; start < len(lanes); start += s.part {
			part := lanes[start:][:s.part]
			if i > 0 {
				kernel.SwitchForward(part, s.sums[i-1][start:][:s.part], s.layer(weights, i-1, start))
			}
			if whole {
				Transform(part)
			}
		}
		if whole {
			joinParts(lanes, s.part)
		} else {
			transformHead(lanes, s.read)
		}
	}
}

// Backward sets the gradients from the deltas of the features that are read.
// It uses up the deltas of all features, and what Forward left.
func (s *Stack) Backward(gradients, weights []float32, deltas []kernel.Lane) {
	for i := len(s.sums) - 2; i >= 0; i-- {
		whole := i < len(s.sums)-2 || s.read == len(deltas)
		if whole {
			joinParts(deltas, s.part)
		} else {
			deltas = s.repeatHead(deltas)
		}
		for start := 0; start < len(s.sums[i]); start += s.part {
			part := deltas[start%len(deltas):][:s.part]
			if whole {
				Transform(part)
			}
			kernel.SwitchBackward(s.layer(gradients, i, start).Weights, s.sums[i][start:][:s.part], part, s.layer(weights, i, start))
		}
		deltas = s.sums[i]
	}
}

// repeatHead transforms lanes that are zero past those that are read. The
// result repeats itself, so it returns no more than whole parts need.
func (s *Stack) repeatHead(lanes []kernel.Lane) []kernel.Lane {
	Transform(lanes[:s.read])
	for filled := s.read; filled < s.part; filled *= 2 {
		copy(lanes[filled:], lanes[:filled])
	}
	return lanes[:max(s.read, s.part)]
}

// layer returns the switches of one part of the i-th layer.
func (s *Stack) layer(weights []float32, i, start int) kernel.Switches {
	each := 2 * s.block
	return kernel.Switches{Weights: weights[each*(i*len(s.sums[0])+start):][:each*s.part], Block: s.block, Scale: s.scale}
}
