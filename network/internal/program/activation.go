package program

import (
	"fmt"
	"math"
	"strings"
)

// Activation is the function that a unit applies to its sum.
type Activation uint8

// The activations. Run files and packed tables store these numbers.
const (
	Identity Activation = iota
	ReLU
	LeakyReLU
	Tanh
	Sigmoid
)

// Leak is the slope of LeakyReLU below zero.
const Leak = 0.125

var activations = []struct {
	name string
	// curved marks one that needs an exponential, and so costs time.
	curved bool
	real   func(x float64) float64
	// fixed takes and returns a number in steps of 2^-point.
	fixed func(x int64, point int) int64
}{
	Identity: {"identity", false, func(x float64) float64 { return x }, func(x int64, _ int) int64 { return x }},
	ReLU:     {"relu", false, func(x float64) float64 { return max(x, 0) }, func(x int64, _ int) int64 { return max(x, 0) }},
	LeakyReLU: {
		"leaky_relu", false, func(x float64) float64 { return max(x, Leak*x) },
		func(x int64, _ int) int64 { return max(x, roundShift(x, 3)) },
	},
	Tanh: {"tanh", true, math.Tanh, func(x int64, point int) int64 { return roundShift(tanh(x, point), 16-point) }},
	Sigmoid: {
		"sigmoid", true, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
		func(x int64, point int) int64 { return roundShift(65536+tanh(x, point+1), 17-point) },
	},
}

// Activations is how many there are.
var Activations = Activation(len(activations))

// Apply computes the activation of one sum.
func (a Activation) Apply(sum float64) float64 { return activations[a].real(sum) }

// Curved reports whether the activation needs an exponential.
func (a Activation) Curved() bool { return activations[a].curved }

func (a Activation) String() string {
	if a >= Activations {
		return fmt.Sprintf("activation(%d)", uint8(a))
	}
	return activations[a].name
}

// MarshalText returns the activation's name.
func (a Activation) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads an activation's name.
func (a *Activation) UnmarshalText(text []byte) error {
	var names []string
	for known := range Activations {
		if known.String() == string(text) {
			*a = known
			return nil
		}
		names = append(names, known.String())
	}
	return fmt.Errorf("unknown activation %q; use one of %s", text, strings.Join(names, ", "))
}

// TanhTable holds tanh from 0 to 6 at every sixteenth, in steps of 2⁻¹⁶.
var TanhTable = func() (table []int64) {
	for i := range 6*16 + 1 {
		table = append(table, int64(math.Round(math.Tanh(float64(i)/16)*65536)))
	}
	return table
}()

func tanh(x int64, point int) int64 {
	if x < 0 {
		return -tanh(-x, point)
	}
	step, last := x>>(point-4), len(TanhTable)-1
	if step >= int64(last) {
		return TanhTable[last]
	}
	return TanhTable[step] + (TanhTable[step+1]-TanhTable[step])*(x-step<<(point-4))>>(point-4)
}
