package network

import (
	"math/bits"
	"slices"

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
}

// MixerWidth is the width of a mixer that holds its inputs widen times.
func MixerWidth(inputs, widen int) int {
	return widen << bits.Len(uint(inputs-1))
}

// Connections counts the additions of the transforms and, for each element of
// each layer, the multiply-adds of whichever side has more weights on.
func (m *Mixer) Connections() int {
	count := (len(m.Layers) + 1) * m.Width * bits.TrailingZeros(uint(m.Width))
	for _, layer := range m.Layers {
		for element := range slices.Chunk(layer, 2*m.Block) {
			count += max(countOn(element[:m.Block]), countOn(element[m.Block:]))
		}
	}
	return count
}

func countOn(weights []Weight) int {
	on := 0
	for _, weight := range weights {
		if weight.Value != 0 {
			on++
		}
	}
	return on
}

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
