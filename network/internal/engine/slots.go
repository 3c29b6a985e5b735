package engine

import (
	"slices"

	"github.com/coppice/coppice/network/kernel"
)

// placeParameters gives every weight and bias a slot, and copies it there.
// The order is sparse connections, dense blocks and the weights before the
// graph; then the biases of units and the others; then the fixed factors.
func (c *compiler) placeParameters() {
	p := c.program
	c.WeightSlots, c.BiasSlots = make([]int32, len(p.Weights)), make([]int32, len(p.Biases))
	c.slots, c.biases = make([][]int32, c.nodes), make([]int32, c.nodes)
	for i, sum := range c.sums {
		if len(sum.Bias.Run) > 0 {
			c.slots[i] = c.WeightSlots[sum.Weights.At:][:len(sum.Reads)]
		}
	}
	c.mixerSlot = c.placeConnections()
	before := p.Graph.Units[0].Weights.At
	for i := range before {
		c.WeightSlots[i] = int32(c.mixerSlot + i)
	}
	c.FirstBias = kernel.Pad(c.mixerSlot + before)
	if len(p.Banks) > 0 {
		c.FirstBias = c.mixerSlot
		for _, bank := range p.Banks {
			c.FirstBias = c.placeBank(bank, c.FirstBias)
		}
	}
	trained := c.FirstBias + kernel.Pad(len(p.Biases))
	c.zero, c.one = int32(trained), int32(trained+1)
	c.factors = kernel.Floats(trained + 2 + len(p.Groups))
	c.factors[c.one] = 1
	c.Parameters, c.Gradients = c.factors[:trained:trained], kernel.Floats(trained)
	for i, slot := range c.WeightSlots {
		c.Parameters[slot] = p.Weights[i].Value
	}
	c.placeBiases()
}

// placeConnections places the weights of units and returns the next free slot.
// The sparse ones go in the order of their sources, so that computing their
// gradients streams through the values and keeps the deltas in the cache.
func (c *compiler) placeConnections() int {
	blockOf := make([]*block, c.ones)
	for _, b := range c.blocks {
		for _, unit := range b.units {
			blockOf[unit] = b
		}
	}
	next := make([]int32, c.ones+1)
	for i := c.firstUnit; i < c.nodes; i++ {
		for _, source := range c.sums[i].Reads {
			if !blockOf[c.lane(i)].covers(source) {
				next[source+1]++
			}
		}
	}
	for source := range c.ones {
		next[source+1] += next[source]
	}
	c.weightPairs = c.idlePairs(int(next[c.ones]))
	c.placeBlocks(int32(len(c.weightPairs)))
	for i := c.firstUnit; i < c.nodes; i++ {
		target := c.lane(i)
		b := blockOf[target]
		for k, source := range c.sums[i].Reads {
			if b.covers(source) {
				c.slots[i][k] = b.slot(target, source)
				continue
			}
			c.slots[i][k] = next[source]
			c.weightPairs[next[source]] = kernel.Pair{Value: source, Delta: target}
			next[source]++
		}
	}
	return int(c.inBlock.to)
}

// idlePairs returns room for n pairs in whole batches, all with a zero product.
func (c *compiler) idlePairs(n int) []kernel.Pair {
	pairs := make([]kernel.Pair, kernel.Pad(n))
	for i := range pairs {
		pairs[i] = kernel.Pair{Value: c.ones, Delta: c.ones}
	}
	return pairs
}

// placeBiases also points the cells of a pool, which has none, at its fixed factor.
func (c *compiler) placeBiases() {
	units := c.nodes - c.firstUnit
	for i, bias := range c.program.Biases {
		c.BiasSlots[i] = int32(c.FirstBias + (i+units)%len(c.BiasSlots))
		c.Parameters[c.BiasSlots[i]] = bias.Value
	}
	c.biasPairs = c.idlePairs(units)
	for i := range units {
		c.biasPairs[i].Delta = c.lane(c.firstUnit + i)
	}
	for i, sum := range c.sums {
		if len(sum.Bias.Run) > 0 {
			c.biases[i] = c.BiasSlots[sum.Bias.At]
			continue
		}
		slot := c.one + int32(sum.Group.Number)
		c.factors[slot] = sum.Weights.Run[0].Value
		c.slots[i], c.biases[i] = slices.Repeat([]int32{slot}, len(sum.Reads)), noSlot
	}
}
