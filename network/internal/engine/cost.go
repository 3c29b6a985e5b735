package engine

import (
	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
)

// Cost is the nominal time of each pass over one tile, in seconds. It comes
// from counting operations, so it is the same on every machine.
type Cost struct{ Forward, Backward float64 }

// Cost returns the engine's nominal times.
func (e *Engine) Cost() Cost { return e.cost }

// price is the time of one operation on a tile, in picoseconds. Whole numbers
// add up alike on every processor.
type price struct{ forward, backward int64 }

// The prices were fitted on one core of an Ice Lake Xeon, with AVX-512, to 38
// networks of every kind. Changing one changes the results of searches.
var (
	perPass = price{40_000, 25_000}
	perLoad = price{forward: 2300}
	// A data set with more than farInputs inputs is taken to live outside the caches.
	perFarLoad      = price{forward: 7200}
	perForwardNode  = price{forward: 3100}
	perBackwardNode = price{backward: 4600}
	// perCurve is extra, for a tanh or a sigmoid.
	perCurve        = price{forward: 12_800}
	perForwardTerm  = price{forward: 2100}
	perCellTerm     = price{forward: 1700}
	perBackwardTerm = price{backward: 1900}
	perPair         = price{backward: 2950}
	perTapCell      = price{backward: 8800}

	perBlockSum = price{forward: 760}
	// A product narrower than a lane cannot keep the registers full.
	perWideProduct   = price{backward: 830}
	perNarrowProduct = price{backward: 2000}
	perTransposition = price{backward: 6100}

	perFirstAddition = price{forward: 1750}
	perAddition      = price{1750, 1650}
	perSwitch        = price{2700, 3000}
	perSwitchPlace   = price{2000, 6300}

	// A bank is priced by its multiply-adds, and by the passes that normalise each cell.
	perFullTap    = price{800, 950}
	perFullDelta  = price{backward: 800}
	perChannelTap = price{1400, 3000}
	perCell       = price{9000, 15_000}

	// These are extra, for terms and lanes beyond the first and second cache.
	perDistantTerm = price{forward: 600}
	perDistantLane = price{5000, 8500}
)

const (
	farInputs        = 256
	firstCacheLanes  = 160
	secondCacheLanes = 4000
)

type bill price

func (b *bill) add(each price, count int) {
	b.forward += each.forward * int64(count)
	b.backward += each.backward * int64(count)
}

func (c *compiler) estimate() Cost {
	b := bill(perPass)
	b.add(perLoad, c.features)
	if c.program.Inputs > farInputs {
		b.add(perFarLoad, min(c.features, c.program.Inputs))
	}
	c.billGraph(&b)
	for _, block := range c.blocks {
		block.bill(&b)
	}
	b.add(perLoad, len(c.imageLoader.loads))
	for _, bank := range c.banks {
		bank.bill(&b)
	}
	lanes := len(c.values) + c.nodes
	if m := c.program.Mixer; m != nil {
		additions, layers := m.Width*m.Stages(), m.Layers
		// The last transform spares most of the additions for features that are not read.
		spared := max(additions-3*m.Width, 0) * (m.Width - c.featuresRead) / m.Width
		if layers == 0 {
			b.add(perFirstAddition, additions-spared)
		} else {
			b.add(perFirstAddition, additions)
			b.add(perAddition, layers*additions-spared)
		}
		b.add(perSwitch, layers*m.Width)
		b.add(perSwitchPlace, layers*m.Width*m.Block)
		lanes += (layers + min(layers, 1)) * m.Width
	}
	b.add(perDistantLane, max(0, lanes-secondCacheLanes))
	return Cost{Forward: float64(b.forward) / 1e12, Backward: float64(b.backward) / 1e12}
}

func (c *compiler) billGraph(b *bill) {
	terms := len(c.forwardTerms)
	for _, node := range c.sums {
		if node.Activation.Curved() {
			b.add(perCurve, 1)
		}
		if node.Group != nil {
			b.add(perCellTerm, len(node.Reads))
			terms -= len(node.Reads)
		}
	}
	for _, stage := range c.stages {
		b.add(perForwardNode, len(stage.forward))
		b.add(perBackwardNode, len(stage.backward))
	}
	b.add(perForwardTerm, terms)
	b.add(perDistantTerm, max(0, terms-terms*firstCacheLanes/len(c.values)))
	b.add(perBackwardTerm, len(c.backwardTerms))
	b.add(perPair, len(c.weightPairs)+len(c.biasPairs))
	for _, set := range c.taps {
		b.add(perTapCell, len(set.cells))
	}
}

func (b *bank) bill(total *bill) {
	taps := len(b.forwards.Terms) * b.Out.Channels * b.Kind.Rows()
	switch {
	case b.Kind != program.Full:
		total.add(perChannelTap, taps)
	case b.Below != nil:
		total.add(perFullDelta, taps)
		fallthrough
	default:
		total.add(perFullTap, taps)
	}
	if !b.Kind.Pools() {
		total.add(perCell, b.Out.Len())
	}
}

func (b *block) bill(total *bill) {
	lines, narrow := len(b.sums.Lines), len(b.padded)%kernel.Rows
	total.add(perBlockSum, lines*len(b.sources))
	total.add(perWideProduct, lines*(len(b.padded)-narrow)+len(b.deltas.Lines)*len(b.units))
	total.add(perNarrowProduct, lines*narrow)
	total.add(perTransposition, len(b.padded))
}
