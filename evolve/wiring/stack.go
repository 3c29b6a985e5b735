package wiring

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/network"
)

// Layer is a bank that has yet to be given its channels.
type Layer struct {
	Kind          network.BankKind
	Rows, Columns network.Slide
	Bits          int
	// Share is a Full layer's channels, relative to the others'.
	Share float64
}

// StackPlan is the design of a convolution stack, whatever its size.
type StackPlan struct {
	Layers []Layer
	// Bits is that of the outputs, which read every cell of the last layer.
	Bits int
}

// Pointwise is the placement of a window of one position.
var Pointwise = network.Slide{Window: 1, Stride: 1, Dilation: 1}

// StackConnections is the usual cap on the multiply-adds of a stack of some bytes.
// Past the most, a generation would take minutes.
func StackConnections(bytes int) int {
	const perByte, most = 80, 400_000
	return min(perByte*bytes, most)
}

// Stack returns the widest untrained network of a plan that fits, or nil if none
// does. It widens whichever layer is furthest below its share, and goes on with the
// others when that one no longer fits: memory may hold the early layers back alone.
func Stack(schema *network.Schema, plan StackPlan, fits func(*network.Network) bool, random *rand.Rand) *network.Network {
	const leastChannels, finestGrowth = 2, 32
	var open []int
	widths := make([]int, len(plan.Layers))
	for i, layer := range plan.Layers {
		if layer.Kind == network.Full {
			open, widths[i] = append(open, i), leastChannels
		}
	}
	fitting := func() bool {
		net := plan.build(schema, widths, rand.New(rand.NewPCG(0, 0)))
		return net.Validate() == nil && fits(net)
	}
	if !fitting() {
		return nil
	}
	// Long steps come first, for as long as they fit.
	for growth := 2; len(open) > 0; {
		i := slices.MinFunc(open, func(a, b int) int {
			return cmp.Compare(float64(widths[a])/plan.Layers[a].Share, float64(widths[b])/plan.Layers[b].Share)
		})
		added := max(widths[i]/growth, 1)
		widths[i] += added
		if fitting() {
			continue
		}
		widths[i] -= added
		if added > 1 && growth < finestGrowth {
			growth *= 4
		} else {
			open = slices.DeleteFunc(open, func(other int) bool { return other == i })
		}
	}
	return plan.build(schema, widths, random)
}

func (p StackPlan) build(schema *network.Schema, widths []int, random *rand.Rand) *network.Network {
	net := Empty(schema)
	net.Bits = p.Bits
	for i, layer := range p.Layers {
		net.Banks = append(net.Banks, NewBank(net, layer, net.Grids()[i].Channels, widths[i], random))
	}
	ReadOut(net, random)
	return net
}

// ReadOut replaces a network's graph by outputs that read every cell of its last bank.
func ReadOut(net *network.Network, random *rand.Rand) {
	last := net.Banks[len(net.Banks)-1].ID
	cells := make([]network.Source, net.ShapeOf(last).Len())
	for i := range cells {
		cells[i] = network.Source{Owner: last, Index: int32(i)}
	}
	net.Hidden = nil
	for i := range net.Outputs {
		net.Outputs[i] = network.Unit{Connections: Connect(cells, 1, random)}
	}
}

// NewBank returns an untrained bank for a network, to read some channels. Only a Full one takes a width.
func NewBank(net *network.Network, layer Layer, reads, width int, random *rand.Rand) network.Bank {
	bank := network.Bank{ID: NewID(net, random), Kind: layer.Kind, Rows: layer.Rows, Columns: layer.Columns}
	if layer.Kind.Pools() {
		return bank
	}
	fanIn := bank.Taps() * reads
	if layer.Kind == network.Depthwise {
		fanIn, width = bank.Taps(), reads
	}
	bank.Bits = layer.Bits
	for range width {
		bank.Channels = append(bank.Channels, NewChannel(fanIn, random))
	}
	return bank
}

// NewChannel returns a channel with a random kernel. Its sums are normalised, so
// the size of its weights only sets how far a step of training turns them.
func NewChannel(fanIn int, random *rand.Rand) network.Channel {
	const spread = 0.3
	channel := network.Channel{Scale: network.Weight{Value: 1}, Spread: 1, Step: 1, Weights: make([]network.Weight, fanIn)}
	for k := range channel.Weights {
		channel.Weights[k].Value = float32(spread * random.NormFloat64())
	}
	return channel
}
