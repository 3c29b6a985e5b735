// Package wiring builds untrained networks: the search's founders, and the
// starting points of the methods that it is compared with. It makes no promise
// to code outside this module.
//
// # Stacks
//
// A stack's founders come from one rule for any image. A first window of 3 to 5 pixels is followed by one to four
// blocks, separable or full, which shrink the grid by strides or pools while the channels grow. A last bank sums the
// grid up, at times under a dense one. A design is widened, layer by layer, until it meets the limits, and is drawn
// again if RAM or connections leave it unable to use its bytes.
//
// For a signal, a stack has a first window of up to 11 frames and one to four separable blocks, whose strides shorten
// the signal. It ends in each channel's mean and maximum over time. Signals that are neither sounds nor windows may
// end in kernels over the whole length instead, which know where a shape lies. Sounds mostly start with bands and one
// block, and other signals with samples. Under --ram, a spectrum that does not fit gets shorter frames or fewer bands.
package wiring

import (
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/network"
)

// MaxDepth bounds the depths of hidden units, which are spread far apart so
// that there is always room for one between two others.
const MaxDepth = 1 << 20

// Empty returns a network for a schema that has outputs and nothing else.
func Empty(schema *network.Schema) *network.Network {
	return &network.Network{
		FrontEnd: schema.FrontEnd(),
		Inputs:   schema.Inputs(),
		Shape:    schema.Shape,
		Outputs:  make([]network.Unit, schema.Outputs()),
		Gain:     1,
	}
}

// Dense returns a fully connected network with layers of ReLU units of the
// given widths. With no widths, the outputs read the inputs.
func Dense(schema *network.Schema, widths []int, random *rand.Rand) *network.Network {
	net := Empty(schema)
	addLayers(net, widths, random)
	return net
}

// addLayers puts fully connected layers between the features of a network
// that has no connections and its outputs.
func addLayers(net *network.Network, widths []int, random *rand.Rand) {
	below := make([]network.Source, net.FeatureCount())
	for i := range below {
		below[i].Index = int32(i)
	}
	for layer, width := range widths {
		var sources []network.Source
		for range width {
			unit := network.Unit{
				ID:          NewID(net, random),
				Depth:       int32((layer + 1) * MaxDepth / (len(widths) + 1)),
				Activation:  network.ReLU,
				Connections: Connect(below, 1, random),
			}
			net.Hidden = append(net.Hidden, unit)
			sources = append(sources, network.Source{Owner: unit.ID})
		}
		below = sources
	}
	for i := range net.Outputs {
		net.Outputs[i].Connections = Connect(below, 0.5, random)
	}
	net.Sort()
}

// Connect returns connections from the sources with random weights, under
// which a unit's sum is about scale times as large as its sources.
func Connect(sources []network.Source, scale float64, random *rand.Rand) []network.Connection {
	spread := scale / math.Sqrt(float64(len(sources)))
	connections := make([]network.Connection, len(sources))
	for i, source := range sources {
		connections[i].Source = source
		connections[i].Value = float32(spread * random.NormFloat64())
	}
	return connections
}

// NewID draws an ID that the network does not use. Being random, it is also
// unlikely to mean another unit in any network that this one is crossed with.
func NewID(net *network.Network, random *rand.Rand) network.ID {
	for {
		id := network.ID(random.Uint32())
		free := id != network.Features
		for i := range net.Hidden {
			free = free && net.Hidden[i].ID != id
		}
		for i := range net.Banks {
			free = free && net.Banks[i].ID != id
		}
		for i := range net.Groups {
			free = free && net.Groups[i].ID != id
		}
		if free {
			return id
		}
	}
}
