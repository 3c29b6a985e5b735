package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

var (
	// separableLayers make a stack of about 2,000 bytes. Each is channels (0 for depthwise), window, stride and padding.
	separableLayers = [][4]int{{10, 5, 2, 2}, {0, 3, 2, 1}, {22, 1, 1, 0}, {0, 3, 1, 1}, {26, 1, 1, 0}, {0, 3, 2, 1}, {28, 1, 1, 0}, {0, 4, 1, 0}}
	// signalLayers make one of about 1,500 bytes, for signals of 300 steps.
	signalLayers = [][4]int{{16, 9, 2, 4}, {0, 9, 2, 4}, {16, 1, 1, 0}, {0, 9, 2, 4}, {16, 1, 1, 0}, {0, 9, 2, 4}, {16, 1, 1, 0}, {0, 9, 1, 4}, {16, 1, 1, 0}}
)

// stackHeat is a stack that trains through 4-bit rounding. Over a signal it ends in a mean and a maximum.
func stackHeat(name string, data *dataset.Data, layers [][4]int, random *rand.Rand) heat {
	net, shape := wiring.Empty(&data.Schema), data.Schema.Shape
	net.Bits = 4
	add := func(kind network.BankKind, channels int, slide network.Slide) {
		layer := wiring.Layer{Kind: kind, Rows: slide, Columns: slide, Bits: net.Bits}
		if shape.Height == 1 {
			layer.Rows = wiring.Pointwise
		}
		net.Banks = append(net.Banks, wiring.NewBank(net, layer, net.Grids()[len(net.Banks)].Channels, channels, random))
	}
	for _, l := range layers {
		kind := network.Full
		if l[0] == 0 {
			kind = network.Depthwise
		}
		add(kind, l[0], network.Slide{Window: l[1], Stride: l[2], Dilation: 1, Padding: l[3]})
	}
	if shape.Height == 1 {
		add(network.MeanMax, 0, network.Slide{Window: net.Grids()[len(layers)].Width, Stride: 1, Dilation: 1})
	}
	wiring.ReadOut(net, random)
	return heat{name, data, net, []rival{
		{"channels first", request{Method: "stack", Layers: layers}},
		{"channels last", request{Method: "stack_channels_last", Layers: layers}},
	}}
}

// bankDrills times a square window over a grid, from some channels to others.
// The deltas of a bank are the same kernel as its sums.
func bankDrills(name string, side, window, reads, channels int) []drill {
	places := side - window + 1
	plane, fanIn := side*side+1, window*window*reads
	in, out := kernel.Lanes(plane*reads), kernel.Lanes(plane*channels)
	blocks := (fanIn + kernel.Block - 1) / kernel.Block
	weights, partials := kernel.Floats(fanIn*channels), kernel.Partials(blocks*kernel.Block*channels)
	sums, patches := kernel.Convolution{Plane: plane}, make([][]kernel.Patch, blocks)
	for position := range places * places {
		from, offsets := len(sums.Terms), make([]int32, blocks*kernel.Block)
		for k := range fanIn {
			tap := k / reads
			lane := k%reads*plane + (position/places+tap/window)*side + position%places + tap%window
			sums.Terms, offsets[k] = append(sums.Terms, kernel.Term{Slot: int32(k * channels), Lane: int32(lane)}), int32(lane*kernel.LaneBytes)
		}
		for first := 0; first < channels; first += kernel.Block {
			sums.Sites = append(sums.Sites, kernel.Site{
				Lane: int32(first*plane + position), From: int32(from), To: int32(len(sums.Terms)),
				First: int32(first), Channels: int32(min(kernel.Block, channels-first)),
			})
		}
		for block := range patches {
			patch := kernel.Patch{Delta: int32(position * kernel.LaneBytes), Values: [kernel.Block]int32(offsets[block*kernel.Block:])}
			patches[block] = append(patches[block], patch)
		}
	}
	correlate := func() {
		for first := 0; first < channels; first += kernel.Block {
			for block := range patches {
				table := kernel.Correlation{Patches: patches[block], Channels: min(kernel.Block, channels-first), Plane: plane, Stride: channels}
				kernel.Correlate(partials[block*kernel.Block*channels+first:], in, out[first*plane:], table)
			}
		}
	}
	name, operations := fmt.Sprintf("%s bank, %d×%d×%d to %d", name, window, window, reads, channels), len(sums.Terms)*channels
	return []drill{
		{name + ": sums", operations, func() { kernel.Convolve(out, in, weights, sums) }},
		{"Its gradients", operations, correlate},
	}
}
