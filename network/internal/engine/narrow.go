package engine

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
)

// narrowLanes stand in for an engine's values and deltas. Only the outputs' are widened.
type narrowLanes struct{ values, deltas []kernel.NarrowLane }

// CompileNarrow is Compile for training on tiles of bytes. A graph that is mostly sparse then
// keeps its values and deltas as bfloat16 numbers, whose rounding is far below the noise of a step.
func CompileNarrow(p *program.Program) *Engine { return compile(p, narrow) }

// chooseNarrow gives up dense blocks for narrow lanes, unless they hold much of the graph.
func (c *compiler) chooseNarrow() {
	p, inBlocks := c.program, 0
	for _, b := range c.blocks {
		inBlocks += len(b.units) * len(b.sources)
	}
	if p.Mixer != nil || len(p.Banks)+len(p.Groups) > 0 || 2*inBlocks > len(p.Weights) || !kernel.NarrowPays() {
		return
	}
	c.blocks, c.narrow = nil, &narrowLanes{values: kernel.NarrowLanes(len(c.values)), deltas: kernel.NarrowLanes(len(c.values))}
	kernel.Narrow(c.narrow.values[c.ones:], c.values[c.ones:])
	c.loader.narrow = c.narrow.values[:c.features]
}

// paired gives each node an even number of terms, by reading its last lane again at weight zero.
func (c *compiler) paired(nodes []kernel.Node, terms []kernel.Term) []kernel.Term {
	even := slices.Grow([]kernel.Term(nil), len(terms)+len(nodes))
	for i, node := range nodes {
		nodes[i].From, even = int32(len(even)), append(even, terms[node.From:node.To]...)
		if len(even)%2 == 1 {
			even = append(even, kernel.Term{Slot: c.zero, Lane: terms[node.To-1].Lane})
		}
		nodes[i].To = int32(len(even))
	}
	return even
}

func (e *Engine) forwardNarrow() {
	kernel.NarrowForward(e.narrow.values, e.factors, e.stages[0].forward, e.forwardTerms)
	kernel.Widen(e.values[e.output:], e.narrow.values[e.output:e.features+e.nodes])
}

func (e *Engine) backwardNarrow() {
	values, deltas := e.narrow.values, e.narrow.deltas
	kernel.Narrow(deltas[e.output:], e.OutputDeltas())
	kernel.NarrowBackward(deltas, values, e.factors, e.stages[0].backward, e.backwardTerms)
	kernel.NarrowDots(e.Gradients, values, deltas, e.weightPairs)
	kernel.NarrowDots(e.Gradients[e.FirstBias:], values, deltas, e.biasPairs)
}
