package network

import (
	"slices"

	"github.com/coppice/coppice/network/kernel"
)

// placeParameters gives every weight and bias a slot, and copies it there.
// The order is sparse connections, dense blocks, the mixer and taps; then the
// biases of units and of groups; then the fixed factors.
func (c *compiler) placeParameters() {
	mixed, tapped, connected := c.countWeights()
	c.WeightSlots = make([]int32, mixed+tapped+connected)
	c.slots, c.biases = make([][]int32, c.nodes), make([]int32, c.nodes)
	rest := c.WeightSlots[mixed+tapped:]
	for i := c.firstUnit; i < c.nodes; i++ {
		fanIn := len(c.graph[i].Reads)
		c.slots[i], rest = rest[:fanIn], rest[fanIn:]
	}
	c.mixerSlot = c.placeConnections()
	for i := range mixed + tapped {
		c.WeightSlots[i] = int32(c.mixerSlot + i)
	}
	c.FirstBias = kernel.Pad(c.mixerSlot + mixed + tapped)
	biases := c.network.Biases()
	c.placeBiases(len(biases))
	trained := c.FirstBias + kernel.Pad(len(biases))
	c.one = int32(trained)
	c.factors = kernel.Floats(trained + 1 + len(c.network.Groups))
	c.factors[c.one] = 1
	c.Parameters, c.Gradients = c.factors[:trained:trained], kernel.Floats(trained)
	for i, bias := range biases {
		c.Parameters[c.BiasSlots[i]] = *bias
	}
	c.placeGroups()
	c.copyWeights()
}

func (c *compiler) countWeights() (mixed, tapped, connected int) {
	if m := c.network.Mixer; m != nil {
		mixed = len(m.Layers) * 2 * m.Block * m.Width
	}
	for _, group := range c.network.Groups {
		tapped += len(group.Taps)
	}
	for _, unit := range c.graph[c.firstUnit:] {
		connected += len(unit.Reads)
	}
	return mixed, tapped, connected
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
		for _, source := range c.graph[i].Reads {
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
		for k, source := range c.graph[i].Reads {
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

func (c *compiler) placeBiases(count int) {
	units := c.nodes - c.firstUnit
	c.BiasSlots = make([]int32, count)
	for i := range c.BiasSlots {
		// Network.Biases lists the groups first.
		c.BiasSlots[i] = int32(c.FirstBias + (i+units)%count)
	}
	c.biasPairs = c.idlePairs(units)
	for i := range units {
		c.biases[c.firstUnit+i] = int32(c.FirstBias + i)
		c.biasPairs[i].Delta = c.lane(c.firstUnit + i)
	}
}

// placeGroups points the cells of each group at the slots that they share.
func (c *compiler) placeGroups() {
	mixed, _, _ := c.countWeights()
	taps, biases, cell := c.WeightSlots[mixed:], c.BiasSlots, 0
	for i := range c.network.Groups {
		group := &c.network.Groups[i]
		slots, bias := taps[:len(group.Taps)], int32(noSlot)
		if group.Pool == nil {
			taps, bias, biases = taps[len(slots):], biases[0], biases[1:]
		} else {
			slots = slices.Repeat([]int32{c.one + 1 + int32(i)}, group.Pool.Height*group.Pool.Width)
		}
		for k, tap := range c.network.Kernel(group) {
			c.factors[slots[k]] = tap.Value
		}
		for ; cell < c.firstUnit && c.graph[cell].Group == group; cell++ {
			c.slots[cell], c.biases[cell] = slots, bias
		}
	}
}

// copyWeights copies the weights of the mixer and of the units.
func (c *compiler) copyWeights() {
	if m := c.network.Mixer; m != nil {
		for i, layer := range m.Layers {
			for k := range layer {
				c.Parameters[c.mixerSlot+i*len(layer)+k] = layer[k].Value
			}
		}
	}
	for i := c.firstUnit; i < c.nodes; i++ {
		for k, slot := range c.slots[i] {
			c.Parameters[slot] = c.graph[i].Connections[k].Value
		}
	}
}
