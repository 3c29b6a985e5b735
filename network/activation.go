package network

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Activation is the function that a unit applies to its sum.
type Activation uint8

// The activations. Run files store these numbers.
const (
	Identity Activation = iota
	ReLU
	LeakyReLU
	Tanh
	Sigmoid
)

// Leak is the slope of LeakyReLU below zero.
const Leak = 0.125

var activationNames = []string{"identity", "relu", "leaky_relu", "tanh", "sigmoid"}

func (a Activation) String() string {
	if int(a) >= len(activationNames) {
		return fmt.Sprintf("activation(%d)", uint8(a))
	}
	return activationNames[a]
}

// MarshalText returns the activation's name.
func (a Activation) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads an activation's name.
func (a *Activation) UnmarshalText(text []byte) error {
	index := slices.Index(activationNames, string(text))
	if index < 0 {
		return fmt.Errorf("unknown activation %q; use one of %s", text, strings.Join(activationNames, ", "))
	}
	*a = Activation(index)
	return nil
}

// Apply computes the activation of one sum.
func (a Activation) Apply(sum float64) float64 {
	switch a {
	case ReLU:
		return max(sum, 0)
	case LeakyReLU:
		return max(sum, Leak*sum)
	case Tanh:
		return math.Tanh(sum)
	case Sigmoid:
		return 1 / (1 + math.Exp(-sum))
	default:
		return sum
	}
}
