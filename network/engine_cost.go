package network

import "math/bits"

// Cost is the nominal time of each pass over one tile, in seconds. It comes
// from counting operations, so it is the same on every machine.
type Cost struct{ Forward, Backward float64 }

// Cost returns the engine's nominal times.
func (e *Engine) Cost() Cost { return e.cost }

func (c *compiler) estimate() Cost {
	forward := 50 + 6*float64(c.features) + 4*float64(c.nodes) + 2*float64(len(c.forwardTerms))
	backward := 50 + 4*float64(c.nodes) + 2*float64(len(c.backwardTerms)) + 2.2*float64(len(c.weightPairs)+len(c.biasPairs))
	for _, set := range c.taps {
		backward += 8 * float64(len(set.cells))
	}
	for _, b := range c.blocks {
		forward += 0.85 * float64(len(b.sums.Lines)*len(b.sources))
		backward += 0.85 * float64(len(b.gradients.Lines)*len(b.padded)+len(b.deltas.Lines)*len(b.units))
	}
	if m := c.network.Mixer; m != nil {
		layers, transform := float64(len(m.Layers)), 1.6*float64(m.Width*bits.TrailingZeros(uint(m.Width)))
		forward += (layers+1)*transform + layers*4*float64(m.Width*m.Block)
		backward += layers * (transform + 7*float64(m.Width*m.Block))
	}
	return Cost{Forward: forward * 1e-9, Backward: backward * 1e-9}
}
