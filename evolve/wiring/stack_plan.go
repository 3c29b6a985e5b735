package wiring

import (
	"math/rand/v2"

	"github.com/coppice/coppice/network"
)

// planner draws a plan layer by layer, and keeps track of its grid.
type planner struct {
	*rand.Rand
	StackPlan
	grid  network.Shape
	share float64
}

// DrawStack draws a design from one rule for any image.
// A wide first window is followed by blocks that shrink the grid to a few
// positions while the channels grow, and then by a head that sums the grid up.
func DrawStack(schema *network.Schema, random *rand.Rand) StackPlan {
	image := schema.Shape
	if image.Height == 1 {
		return drawLine(schema, random)
	}
	p := planner{Rand: random, grid: image, share: 1}
	p.Bits = oneOf(random, 3, 4, 4, 4, 5)
	first, window := oneOf(random, 3, 4, 5, 5), 3
	end, separable := 3+random.IntN(4), random.IntN(3) > 0
	halvings := 0
	for side := p.side(); side > end+end/2; side /= 2 {
		halvings++
	}
	halve := halvings > 1 && random.IntN(4) > 0
	p.add(network.Full, first, halve)
	// The first kernels are few, and all else depends on them.
	p.Layers[0].Bits++
	if halve {
		halvings--
	}
	growth := 1.1 + 0.4*random.Float64()
	p.share = 1.2 + 0.6*random.Float64()
	blocks := max(1+random.IntN(2), halvings)
	if separable {
		blocks = max(2+random.IntN(3), halvings)
	}
	for ; blocks > 0; blocks-- {
		halve = random.IntN(blocks) < halvings
		if halve {
			halvings--
		}
		p.share *= growth
		p.addBlock(window, separable, halve)
	}
	p.addHead()
	return p.StackPlan
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (p *planner) side() int { return max(p.grid.Height, p.grid.Width) }

func (p *planner) addBlock(window int, separable, halve bool) {
	if halve && p.IntN(5) < 2 {
		p.add(network.MaxPool, 2, true)
		halve = false
	}
	if separable {
		p.add(network.Depthwise, window, halve)
		window, halve = 1, false
	}
	p.add(network.Full, window, halve)
}

// addHead leaves the grid to the outputs only if it is small.
func (p *planner) addHead() {
	const fewPositions = 9
	if p.grid.Height*p.grid.Width <= fewPositions && p.IntN(4) == 0 {
		return
	}
	whole := func(side int) network.Slide { return network.Slide{Window: side, Stride: 1, Dilation: 1} }
	kind := oneOf(p.Rand, network.Depthwise, network.Depthwise, network.Depthwise, network.Depthwise, network.MeanPool, network.MaxPool)
	p.Layers = append(p.Layers, Layer{Kind: kind, Rows: whole(p.grid.Height), Columns: whole(p.grid.Width), Bits: p.Bits})
	p.grid.Height, p.grid.Width = 1, 1
	// A dense layer on top takes bytes, and next to no RAM or time.
	if p.IntN(4) == 0 {
		p.add(network.Full, 1, false)
	}
}

// add pads a side that would otherwise lose much of itself, and any other by chance.
func (p *planner) add(kind network.BankKind, window int, halve bool) {
	p.addPadded(kind, window, halve, p.IntN(2) == 0)
}

func (p *planner) addPadded(kind network.BankKind, window int, halve, padded bool) {
	slide := func(side int) network.Slide {
		if side == 1 {
			return Pointwise
		}
		s := network.Slide{Window: min(window, side), Stride: 1, Dilation: 1}
		if halve {
			s.Stride = 2
		}
		if padded || side < 3*window {
			s.Padding = (s.Window - 1) / 2
		}
		return s
	}
	layer := Layer{Kind: kind, Rows: slide(p.grid.Height), Columns: slide(p.grid.Width), Bits: p.Bits, Share: p.share}
	p.Layers = append(p.Layers, layer)
	p.grid.Height, p.grid.Width = layer.Rows.Places(p.grid.Height), layer.Columns.Places(p.grid.Width)
}
