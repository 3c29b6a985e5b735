package kernel

import "math"

// Activation is the function that ends a node. The numbers are those of
// package network.
type Activation int32

// The activations.
const (
	Identity Activation = iota
	ReLU
	LeakyReLU
	Tanh
	Sigmoid
)

// Leak is the slope of LeakyReLU below zero.
const Leak = 0.125

// Term is a lane times the weight in a slot.
type Term struct{ Slot, Lane int32 }

// Node sums terms[From:To] into a lane, which may itself be among them.
type Node struct {
	Lane, From, To int32
	Activation     Activation
}

// Forward sets the value of each node, in order, to the activation of its sum.
func Forward(values []Lane, weights []float32, nodes []Node, terms []Term) {
	active.forward(values, weights, nodes, terms)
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
			values[node.Lane][r] = node.Activation.apply(x)
		}
	}
}

func backwardGo(deltas, values []Lane, weights []float32, nodes []Node, terms []Term) {
	for _, node := range nodes {
		sum := gather(deltas, weights, terms[node.From:node.To])
		for r, value := range &values[node.Lane] {
			deltas[node.Lane][r] = sum[r] * node.Activation.slope(value)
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

func (a Activation) apply(sum float32) float32 {
	switch a {
	case ReLU:
		return max(sum, 0)
	case LeakyReLU:
		return max(sum, Leak*sum)
	case Tanh:
		return float32(math.Tanh(float64(sum)))
	case Sigmoid:
		return float32(1 / (1 + math.Exp(float64(-sum))))
	default:
		return sum
	}
}

// slope is the derivative at the point where the activation gave value.
func (a Activation) slope(value float32) float32 {
	switch {
	case a == ReLU && value <= 0:
		return 0
	case a == LeakyReLU && value <= 0:
		return Leak
	case a == Tanh:
		return 1 - value*value
	case a == Sigmoid:
		return value - value*value
	default:
		return 1
	}
}
