package lab

import (
	"slices"
	"strings"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// mostEpochs is where learning is given up. What can be learned here takes under twenty.
const mostEpochs = 1000

// example is a pattern of 0s and 1s with the answer that is wanted for it.
type example struct{ input, target []float32 }

func bitsOf(digits string) []float32 {
	bits := make([]float32, len(digits))
	for i, digit := range digits {
		bits[i] = float32(digit - '0')
	}
	return bits
}

func digitsOf(bits []float32) string {
	var digits strings.Builder
	for _, bit := range bits {
		digits.WriteByte('0' + byte(bit))
	}
	return digits.String()
}

// learner runs a network on one row at a time.
type learner struct {
	*network.Engine
	tile network.Tile
}

func newLearner(net *network.Network) learner {
	return learner{network.Compile(net), network.Tile{Floats: kernel.Lanes(net.Inputs)}}
}

func (l *learner) forward(input []float32) []float32 {
	for i, value := range input {
		l.tile.Floats[i][0] = value
	}
	lanes := l.Forward(&l.tile, network.Distortion{})
	outputs := make([]float32, len(lanes))
	for i := range lanes {
		outputs[i] = lanes[i][0]
	}
	return outputs
}

// backward sets the gradients of half the squared error of the last forward.
func (l *learner) backward(outputs, target []float32) {
	deltas := l.OutputDeltas()
	for i := range deltas {
		deltas[i] = kernel.Lane{outputs[i] - target[i]}
	}
	l.Backward()
}

// weights follows the order of Network.Weights.
func (l *learner) weights() []float32 {
	weights := make([]float32, len(l.WeightSlots))
	for i, slot := range l.WeightSlots {
		weights[i] = l.Parameters[slot]
	}
	return weights
}

// perceptrons is a layer of step units: identity units whose sums are read by
// their strict sign. Passing the stepped error back through the identity is
// the delta rule.
type perceptrons struct {
	learner
	learnsThreshold bool
}

// newPerceptrons returns a unit for each row of weights.
func newPerceptrons(threshold float32, rows ...[]float32) *perceptrons {
	net := &network.Network{Inputs: len(rows[0]), Gain: 1}
	for _, row := range rows {
		unit := network.Unit{Bias: -threshold, Connections: make([]network.Connection, len(row))}
		for i, weight := range row {
			unit.Connections[i].Index, unit.Connections[i].Value = int32(i), weight
		}
		net.Outputs = append(net.Outputs, unit)
	}
	return &perceptrons{learner: newLearner(net)}
}

func (p *perceptrons) fire(input []float32) []float32 {
	outputs := p.forward(input)
	for i, sum := range outputs {
		outputs[i] = 0
		if sum > 0 {
			outputs[i] = 1
		}
	}
	return outputs
}

// right counts the examples whose every output is right.
func (p *perceptrons) right(examples []example) (count int) {
	for _, e := range examples {
		if slices.Equal(p.fire(e.input), e.target) {
			count++
		}
	}
	return count
}

// learn presents the examples in turn until all are right, and counts the
// presentations up to the last correction.
func (p *perceptrons) learn(examples []example, rate float32) (presentations int, learned bool) {
	slots := p.WeightSlots
	if p.learnsThreshold {
		slots = slices.Concat(slots, p.BiasSlots)
	}
	for ; p.right(examples) < len(examples); presentations++ {
		if presentations == mostEpochs*len(examples) {
			return presentations, false
		}
		e := examples[presentations%len(examples)]
		p.backward(p.fire(e.input), e.target)
		for _, slot := range slots {
			p.Parameters[slot] -= rate * p.Gradients[slot]
		}
	}
	return presentations, true
}
