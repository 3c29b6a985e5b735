// Package engine runs a program forwards and backwards on tiles of 64 rows, at
// a cost that follows the connections.
package engine

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/switchnet"
)

// Engine computes a network's outputs and gradients, a tile at a time. It
// serves one goroutine.
//
// Each weight and bias has a slot. A slot that belongs to neither must stay
// zero, and its gradient means nothing. The engine knows nothing of gates,
// ties or the network's Gain.
type Engine struct {
	// Parameters are the effective weights by slot, then the biases. Change
	// them in place.
	Parameters []float32
	// Gradients has the same layout. Backward overwrites it with sums over
	// the rows, for weights that are zero too.
	Gradients []float32
	// WeightSlots and BiasSlots follow the program's Weights and Biases.
	WeightSlots, BiasSlots []int32
	// FirstBias is the slot where the biases start. Like len(Parameters), it
	// is a multiple of kernel.Batch.
	FirstBias int
	// Ground is subtracted from every input of a network that has no mixer.
	Ground float32
	// FrontEnd, unless nil, is for the caller to make the inputs with.
	FrontEnd *program.FrontEnd

	// factors is Parameters followed by the numbers that are not trained.
	factors []float32
	// values holds the features that are read, the nodes, and a lane of ones.
	// deltas is numbered alike, and goes on with the dense blocks' own lanes.
	values, deltas          []kernel.Lane
	features, nodes, output int
	narrow                  *narrowLanes

	loader      loader
	mixer       *switchnet.Mixer
	mixerSlot   int
	imageLoader loader
	banks       []*bank
	cells       []cell

	// quantised is the program, if it has bits. Exact engines only compute it,
	// and others train it through rounding to grid.
	quantised *program.Program
	exact     bool
	grid      kernel.Grid

	stages                      []stage
	forwardTerms, backwardTerms []kernel.Term
	weightPairs, biasPairs      []kernel.Pair
	taps                        []tapSet
	cost                        Cost
}

// stage is a run of nodes, of which the first level may have a dense block.
type stage struct {
	block             *block
	forward, backward []kernel.Node
}

// tapSet is a few gradients of a group that are computed together.
type tapSet struct {
	slots [kernel.Taps]int32
	cells []kernel.Cell
}

// Prefetch names the tile that will follow the one given to the next Forward,
// so that it can travel from memory meanwhile.
func (e *Engine) Prefetch(t *Tile) { e.loader.next, e.imageLoader.next = t, t }

// Forward computes a tile and returns the lanes of the outputs.
func (e *Engine) Forward(t *Tile, d Distortion) []kernel.Lane {
	e.loader.load(t, d, e.Ground)
	switch {
	case e.narrow != nil:
		e.forwardNarrow()
		return e.values[e.output : e.features+e.nodes]
	case e.mixer != nil:
		e.mixer.Forward(e.Parameters[e.mixerSlot:])
	case e.banks != nil:
		e.forwardBanks(t, d)
	case e.exact && e.quantised.Mixer != nil:
		e.mixExactly(e.quantised.Mixer)
	}
	for _, stage := range e.stages {
		if stage.block != nil {
			stage.block.forward(e)
		}
		if e.exact {
			e.forwardExactly(stage.forward)
		} else {
			kernel.Forward(e.values, e.factors, stage.forward, e.forwardTerms)
		}
	}
	return e.values[e.output : e.features+e.nodes]
}

// Values returns what Forward computed for each of Program.Sums, unless the engine is a narrow one.
func (e *Engine) Values() []kernel.Lane { return e.values[e.features:][:e.nodes] }

// OutputDeltas is where the caller writes the loss's derivative by each
// output, between Forward and Backward. Rows of padding need zeros.
func (e *Engine) OutputDeltas() []kernel.Lane { return e.deltas[e.output : e.features+e.nodes] }

// Backward sets Gradients. It may be called once after each Forward.
func (e *Engine) Backward() {
	if e.narrow != nil {
		e.backwardNarrow()
		return
	}
	for _, stage := range slices.Backward(e.stages) {
		kernel.Backward(e.deltas, e.values, e.factors, stage.backward, e.backwardTerms)
		if stage.block != nil {
			stage.block.backward(e)
		}
	}
	kernel.Dots(e.Gradients, e.values, e.deltas, e.weightPairs)
	kernel.Dots(e.Gradients[e.FirstBias:], e.values, e.deltas, e.biasPairs)
	for _, set := range e.taps {
		for tap, sum := range kernel.TapDots(e.values, e.deltas, set.cells) {
			e.Gradients[set.slots[tap]] = sum
		}
	}
	if e.mixer != nil {
		e.mixer.Backward(e.Gradients[e.mixerSlot:], e.Parameters[e.mixerSlot:], e.deltas[:e.features])
	}
	if e.banks != nil {
		e.backwardBanks()
	}
}
