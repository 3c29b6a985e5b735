package kernel

import "github.com/coppice/coppice/network/internal/program"

// Term is a lane times the weight in a slot.
type Term struct{ Slot, Lane int32 }

// Node sums terms[From:To] into a lane, which may itself be among them.
type Node struct {
	Lane, From, To int32
	// Activation is a program.Activation.
	Activation int32
}

// Forward sets the value of each node, in order, to the activation of its sum.
func Forward(values []Lane, weights []float32, nodes []Node, terms []Term) {
	active.forward(values, weights, nodes, terms)
}

// ForwardRow is Forward for a single row, whose values lie side by side. It gives the same bits.
func ForwardRow(values, weights []float32, nodes []Node, terms []Term) {
	active.forwardRow(values, weights, nodes, terms)
}

// Backward sets the delta of each node, in order, to its sum over deltas times
// the slope of its activation. Gathering from a node's readers, instead of
// scattering to its sources, writes each delta once and clears none.
func Backward(deltas, values []Lane, weights []float32, nodes []Node, terms []Term) {
	active.backward(deltas, values, weights, nodes, terms)
}

func forwardGo(values []Lane, weights []float32, nodes []Node, terms []Term) {
	for _, node := range nodes {
		sum := gather(values, weights, terms[node.From:node.To])
		for r, x := range &sum {
			values[node.Lane][r] = float32(program.Activation(node.Activation).Apply(float64(x)))
		}
	}
}

func forwardRowGo(values, weights []float32, nodes []Node, terms []Term) {
	for _, node := range nodes {
		var sum float32
		for _, term := range terms[node.From:node.To] {
			sum += weights[term.Slot] * values[term.Lane]
		}
		values[node.Lane] = float32(program.Activation(node.Activation).Apply(float64(sum)))
	}
}

func backwardGo(deltas, values []Lane, weights []float32, nodes []Node, terms []Term) {
	for _, node := range nodes {
		sum := gather(deltas, weights, terms[node.From:node.To])
		for r, value := range &values[node.Lane] {
			// A ReLU that is off gives a positive zero, whose sign shows in a narrow lane.
			deltas[node.Lane][r] = 0
			if node.Activation != int32(program.ReLU) || value > 0 {
				deltas[node.Lane][r] = sum[r] * slopes[node.Activation](value)
			}
		}
	}
}

func gather(lanes []Lane, weights []float32, terms []Term) (sum Lane) {
	for _, term := range terms {
		sum.add(weights[term.Slot], &lanes[term.Lane])
	}
	return sum
}

func (l *Lane) add(weight float32, x *Lane) {
	for r := 0; r < Rows; r += 4 {
		l[r] += weight * x[r]
		l[r+1] += weight * x[r+1]
		l[r+2] += weight * x[r+2]
		l[r+3] += weight * x[r+3]
	}
}

// slopes holds each activation's derivative at the point where it gave a value.
var slopes = []func(value float32) float32{
	program.Identity:  func(float32) float32 { return 1 },
	program.ReLU:      func(value float32) float32 { return ifPositive(value, 1, 0) },
	program.LeakyReLU: func(value float32) float32 { return ifPositive(value, 1, program.Leak) },
	program.Tanh:      func(value float32) float32 { return 1 - value*value },
	program.Sigmoid:   func(value float32) float32 { return value - value*value },
}

func ifPositive(x, then, otherwise float32) float32 {
	if x <= 0 {
		return otherwise
	}
	return then
}
