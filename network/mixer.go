package network

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/switchnet"
)

// MaxMixerWidth bounds a mixer, whose every layer holds a tile of that width.
const MaxMixerWidth = 1 << 16

// Mixer is a sign-flip projection followed by zero or more Switch Net layers.
//
// The inputs are padded with zeros to a power of two and repeated to fill
// Width. Their signs are flipped, each layer applies the orthonormal
// Walsh-Hadamard transform and then its switched blocks, and one more
// transform gives the features.
type Mixer struct {
	Signs switchnet.Signs `json:"signs"`
	Width int             `json:"width"`
	Block int             `json:"block"`
	// Layers holds 2·Block·Width weights each. Element j sends itself to place
	// r of its block through weight (2j + side)·Block + r, where side is 0 for
	// a negative element and 1 otherwise. A weight that is off is zero.
	Layers [][]Weight `json:"layers,omitempty"`
	// In a quantised network, Bits and Shift are to the layers what they are to a unit.
	Bits  int `json:"bits,omitempty"`
	Shift int `json:"shift,omitempty"`
}

// MixerWidth is the width of a mixer that holds its inputs widen times.
func MixerWidth(inputs, widen int) int { return widen * program.Padded(inputs) }

func (m *Mixer) clone() *Mixer {
	if m == nil {
		return nil
	}
	clone := *m
	clone.Layers = slices.Clone(m.Layers)
	for i, layer := range clone.Layers {
		clone.Layers[i] = slices.Clone(layer)
	}
	return &clone
}
