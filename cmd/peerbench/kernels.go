package main

import (
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/switchnet"
)

// drill is one call of a kernel, and the multiply-adds or additions that it
// does for each row. Lanes of zeros take as long as any others.
type drill struct {
	name       string
	operations int
	call       func()
}

// rate returns the drill's operations per CPU second.
func (d drill) rate(o options) float64 {
	rates := make([]float64, o.rounds)
	calls := 1
	for round := 0; round < len(rates); {
		seconds := fitness.SecondsOf(func() {
			for range calls {
				d.call()
			}
		})
		if seconds < o.turn.Seconds()/10 {
			calls *= 2
			continue
		}
		rates[round] = float64(calls) * float64(d.operations*kernel.Rows) / seconds
		round++
	}
	return median(rates)
}

func sparseDrills() []drill {
	const inputs, units, fanIn = 450, 200, 10
	random := rand.New(rand.NewPCG(2, 2))
	values, deltas := kernel.Lanes(inputs+units), kernel.Lanes(inputs+units)
	weights, gradients := kernel.Floats(units*fanIn), kernel.Floats(units*fanIn)
	nodes, terms, pairs := make([]kernel.Node, units), make([]kernel.Term, len(weights)), make([]kernel.Pair, len(weights))
	for i := range int32(units) {
		nodes[i] = kernel.Node{Lane: inputs + i, From: i * fanIn, To: (i + 1) * fanIn, Activation: int32(network.ReLU)}
	}
	for i := range int32(len(terms)) {
		terms[i] = kernel.Term{Slot: i, Lane: random.Int32N(inputs + i/fanIn)}
		pairs[i] = kernel.Pair{Value: terms[i].Lane, Delta: inputs + i/fanIn}
	}
	cells := make([]kernel.Cell, units)
	for i := range int32(units) {
		cells[i] = kernel.Cell{Delta: inputs + i, Values: [kernel.Taps]int32{i, i + 1, i + 2, i + 28}}
	}
	return []drill{
		{"Sparse sums, 2000 connections", len(terms), func() { kernel.Forward(values, weights, nodes, terms) }},
		{"Sparse deltas", len(terms), func() { kernel.Backward(deltas, values, weights, nodes, terms) }},
		{"Sparse gradients", len(pairs), func() { kernel.Dots(gradients, values, deltas, pairs) }},
		{"Group gradients, 200 cells", len(cells) * kernel.Taps, func() { kernel.TapDots(values, deltas, cells) }},
	}
}

func denseDrill() drill {
	const inputs, units = 784, 300
	values, weights, sums := kernel.Lanes(inputs), kernel.Floats(inputs*units), kernel.Floats(units*kernel.Rows)
	product := kernel.Product{Step: 1, Width: kernel.Rows}
	for i := range int32(inputs) {
		product.Picks = append(product.Picks, i)
	}
	for i := range int32(units) {
		product.Lines = append(product.Lines, kernel.Line{Out: i * kernel.Rows, Left: i * inputs})
	}
	return drill{"Dense product, 784 by 300", len(weights), func() { kernel.Multiply(sums, weights, values, product) }}
}

func mixerDrills() []drill {
	const width, block = 1024, 4
	sums, other := kernel.Lanes(width), kernel.Lanes(width)
	layer := kernel.Switches{Weights: kernel.Floats(2 * block * width), Block: block, Scale: 1}
	gradients := kernel.Floats(len(layer.Weights))
	return []drill{
		transformDrill(width),
		{"Switch layer, block 4", block * width, func() { kernel.SwitchForward(other, sums, layer) }},
		{"Its deltas and gradients", 2 * block * width, func() { kernel.SwitchBackward(gradients, sums, other, layer) }},
	}
}

func transformDrill(width int) drill {
	lanes := kernel.Lanes(width)
	return drill{fmt.Sprintf("Transform, width %d", width), width * bits.TrailingZeros(uint(width)), func() { switchnet.Transform(lanes) }}
}

func timeKernels(out io.Writer, o options) {
	const operations = 1 << 14
	peak := drill{operations: operations, call: func() { kernel.Peak(operations * kernel.Rows) }}.rate(o)
	fmt.Fprintf(out, "\nThe core's peak is %.1f G multiply-adds per second.\n\n", peak/1e9)
	fmt.Fprint(out, "| Kernel | G operations per second | Share of peak |\n|---|--:|--:|\n")
	banks := slices.Concat(
		bankDrills("First", 16, 5, 1, 10), bankDrills("Full", 12, 3, 8, 14), bankDrills("Pointwise", 7, 1, 22, 26), bankDrills("Depthwise", 12, 3, 1, 1))
	for _, d := range slices.Concat(sparseDrills(), []drill{denseDrill()}, banks, mixerDrills()) {
		rate := d.rate(o)
		fmt.Fprintf(out, "| %s | %.1f | %.0f%% |\n", d.name, rate/1e9, 100*rate/peak)
	}
}

func timeTransforms(out io.Writer, o options) {
	const narrowest, widest = 256, 16_384
	fmt.Fprint(out, "\n| Transform's width n | Microseconds per tile | Time over n·log n, against the first |\n|--:|--:|--:|\n")
	var first float64
	for width := narrowest; width <= widest; width *= 2 {
		d := transformDrill(width)
		rate := d.rate(o)
		if width == narrowest {
			first = rate
		}
		fmt.Fprintf(out, "| %d | %.1f | %.2f |\n", width, 1e6*float64(d.operations*kernel.Rows)/rate, first/rate)
	}
}
