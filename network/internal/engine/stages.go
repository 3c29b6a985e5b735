package engine

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
)

// buildStages lists the sums of both passes, and cuts them at each dense block.
func (c *compiler) buildStages() {
	forward, backward := c.forwardNodes(), c.backwardNodes()
	add := func(b *block, from, to int32) {
		nodes := slices.Clone(backward[max(from, c.trainedFrom):to])
		slices.Reverse(nodes)
		nodes = slices.DeleteFunc(nodes, func(node kernel.Node) bool {
			unread := int(node.Lane) >= c.featuresRead && int(node.Lane) < c.features
			// The caller's deltas are final unless an output has a slope to apply.
			return unread || int(node.Lane) >= c.output && node.Activation == int32(program.Identity)
		})
		c.stages = append(c.stages, stage{block: b, forward: forward[max(from, c.lane(0)):to], backward: nodes})
	}
	var open *block
	var from int32
	for _, b := range c.blocks {
		add(open, from, b.level)
		open, from = b, b.level
	}
	add(open, from, c.ones)
}

// forwardNodes returns, by lane, the sum that gives each value.
func (c *compiler) forwardNodes() (nodes []kernel.Node) {
	nodes, c.forwardTerms = c.tabulate(func(add func(lane int32, term kernel.Term)) {
		for _, b := range c.blocks {
			for _, unit := range b.units {
				add(unit, kernel.Term{Slot: c.one, Lane: unit})
			}
		}
		for i, bias := range c.biases {
			if bias != noSlot {
				add(c.lane(i), kernel.Term{Slot: bias, Lane: c.ones})
			}
		}
		c.eachSparse(func(source, target, slot int32) { add(target, kernel.Term{Slot: slot, Lane: source}) })
	})
	return nodes
}

// backwardNodes returns, by lane, the sum that gives each delta.
func (c *compiler) backwardNodes() (nodes []kernel.Node) {
	nodes, c.backwardTerms = c.tabulate(func(add func(lane int32, term kernel.Term)) {
		for output := int32(c.output); output < c.ones; output++ {
			add(output, kernel.Term{Slot: c.one, Lane: output})
		}
		for _, b := range c.blocks {
			for i, source := range b.sources[b.firstTrained:] {
				add(source, kernel.Term{Slot: c.one, Lane: b.spare + int32(i)})
			}
		}
		c.eachSparse(func(source, target, slot int32) {
			if source >= c.trainedFrom {
				add(source, kernel.Term{Slot: slot, Lane: target})
			}
		})
	})
	return nodes
}

// eachSparse visits the connections that no dense block computes.
func (c *compiler) eachSparse(visit func(source, target, slot int32)) {
	for i := range c.sums {
		for k, slot := range c.slots[i] {
			if slot < c.inBlock.from || slot >= c.inBlock.to {
				visit(c.sums[i].Reads[k], c.lane(i), slot)
			}
		}
	}
}

// tabulate sorts terms by the lane that they add to. It calls list twice: to
// count them, and to place them.
func (c *compiler) tabulate(list func(add func(lane int32, term kernel.Term))) ([]kernel.Node, []kernel.Term) {
	nodes := make([]kernel.Node, c.ones)
	list(func(lane int32, _ kernel.Term) { nodes[lane].To++ })
	var total int32
	for lane, counted := range nodes {
		nodes[lane] = kernel.Node{Lane: int32(lane), From: total, To: total}
		if lane >= c.features {
			nodes[lane].Activation = int32(c.sums[lane-c.features].Activation)
		}
		total += counted.To
	}
	terms := make([]kernel.Term, total)
	list(func(lane int32, term kernel.Term) {
		terms[nodes[lane].To] = term
		nodes[lane].To++
	})
	return nodes, terms
}
