package switchnet

import (
	"math"

	"github.com/coppice/coppice/network/kernel"
)

// Stack runs the transforms and layers of a mixer on one tile at a time.
//
// Each transform's scale is applied by the step before it, which multiplies
// anyway. For the first transform that step is the caller's: see Factor.
type Stack struct {
	block int
	scale float32
	// sums holds what each layer switches, and last of all the features.
	sums [][]kernel.Lane
}

// NewStack makes a stack that leaves its result in features.
func NewStack(features []kernel.Lane, layers, block int) *Stack {
	s := &Stack{block: block, scale: float32(1 / math.Sqrt(float64(len(features))))}
	for range layers {
		s.sums = append(s.sums, kernel.Lanes(len(features)))
	}
	s.sums = append(s.sums, features)
	return s
}

// Inputs are the lanes to fill before each Forward.
func (s *Stack) Inputs() []kernel.Lane { return s.sums[0] }

// Factor is what input i must be multiplied by.
func (s *Stack) Factor(signs Signs, i int) float32 {
	if signs.Negative(i) {
		return -s.scale
	}
	return s.scale
}

// Forward computes the features, given the weights of every layer in a row.
func (s *Stack) Forward(weights []float32) {
	Transform(s.sums[0])
	for i, next := range s.sums[1:] {
		kernel.SwitchForward(next, s.sums[i], s.layer(weights, i))
		Transform(next)
	}
}

// Backward sets the gradients from the deltas of the features. It uses up the
// deltas, and what Forward left.
func (s *Stack) Backward(gradients, weights []float32, deltas []kernel.Lane) {
	for i := len(s.sums) - 2; i >= 0; i-- {
		layer := s.layer(weights, i)
		Transform(deltas)
		kernel.SwitchBackward(gradients[i*len(layer.Weights):], s.sums[i], deltas, layer)
		deltas = s.sums[i]
	}
}

func (s *Stack) layer(weights []float32, i int) kernel.Switches {
	size := 2 * s.block * len(s.sums[0])
	return kernel.Switches{Weights: weights[i*size:][:size], Block: s.block, Scale: s.scale}
}
