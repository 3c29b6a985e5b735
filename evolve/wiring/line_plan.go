package wiring

import (
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/network"
)

// Unaligned reports whether what matters may lie anywhere in a signal, as it does in a
// sound or a window. A network that relied on its place would fail in a stream.
func Unaligned(schema *network.Schema) bool { return schema.Rate > 0 || schema.Hop > 0 }

// drawLine draws a design for a grid of one row. A line has far fewer neighbours than a
// plane, so its windows reach further, and strides shorten it until they see much of it.
func drawLine(schema *network.Schema, random *rand.Rand) StackPlan {
	const longLine, manyChannels, mostStride = 48, 8, 4
	line := schema.Shape
	plan, side, share := StackPlan{Bits: oneOf(random, 3, 3, 3, 4, 4)}, line.Width, 1.0
	add := func(kind network.BankKind, window, stride int) {
		window = min(max(window, stride), 2*side-1)
		slide := network.Slide{Window: window, Stride: stride, Dilation: 1, Padding: (window - 1) / 2}
		plan.Layers = append(plan.Layers, Layer{Kind: kind, Rows: Pointwise, Columns: slide, Bits: plan.Bits, Share: share})
		side = slide.Places(side)
	}
	first, window, blocks := oneOf(random, 7, 9, 9, 11), oneOf(random, 7, 9, 9, 11, 13), oneOf(random, 2, 3, 3, 3, 3, 4, 4)
	if side <= longLine {
		first, window, blocks = oneOf(random, 3, 5), oneOf(random, 5, 7, 7, 9), oneOf(random, 1, 1, 1, 2, 2)
	}
	if schema.Rate > 0 && side <= longLine {
		blocks = 1 // Deeper stacks learn the voices of their training set.
	}
	if line.Channels >= manyChannels {
		first = oneOf(random, 1, 3, 3)
	}
	end, growth := oneOf(random, 5.0, 8, 8, 12, 20), 1+0.3*random.Float64()
	stride := func(layersLeft int) int {
		if float64(side) < 1.5*end {
			return 1
		}
		return min(max(int(math.Pow(float64(side)/end, 1/float64(layersLeft))), 2), mostStride)
	}
	add(network.Full, first, stride(blocks+1))
	// The first kernels are few, and all else depends on them.
	plan.Layers[0].Bits++
	for ; blocks > 0; blocks-- {
		share *= growth
		add(network.Depthwise, window, stride(blocks))
		add(network.Full, 1, 1)
	}
	// Kernels over the whole line know where a shape lies, which the pools do not.
	head := oneOf(random, network.MeanMax, network.MeanMax, network.MeanMax, network.MeanPool, network.Depthwise, network.Depthwise)
	if Unaligned(schema) {
		head = network.MeanMax
	}
	plan.Layers = append(plan.Layers, Layer{Kind: head, Rows: Pointwise, Columns: network.Slide{Window: side, Stride: 1, Dilation: 1}, Bits: plan.Bits})
	return plan
}
