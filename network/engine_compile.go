package network

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/switchnet"
)

// compiler turns a network into an engine's tables.
type compiler struct {
	*Engine
	network *Network
	// graph is the expanded network, with Reads renumbered as lanes.
	graph     []Node
	firstUnit int
	// slots and biases give each node's slots. A pool has noSlot for a bias.
	slots  [][]int32
	biases []int32
	// inBlock marks the slots that dense blocks compute.
	inBlock struct{ from, to int32 }
	blocks  []*block
	// trainedFrom is the first lane that needs a delta.
	trainedFrom int32
	// ones is the lane that biases read, and one is the slot that holds 1.
	ones, one int32
	// featuresRead is how many of the features, from the first, are of any use.
	featuresRead int
}

const noSlot = -1

// Compile prepares a valid network for training. The engine copies the
// weights and keeps no reference to n.
func Compile(n *Network) *Engine {
	c := compiler{Engine: &Engine{}, network: n, graph: n.Expand()}
	c.firstUnit = len(c.graph) - len(n.Hidden) - len(n.Outputs)
	c.placeLanes()
	c.findBlocks()
	c.placeParameters()
	c.buildStages()
	c.buildTaps()
	c.cost = c.estimate()
	return c.Engine
}

func (c *compiler) lane(node int) int32 { return int32(c.features + node) }

// placeLanes gives a lane to each node and to each feature that is computed.
func (c *compiler) placeLanes() {
	n := c.network
	lanes := make([]int32, n.FeatureCount())
	read := make([]bool, len(lanes))
	var lastRead int32
	for _, node := range c.graph {
		for _, number := range node.Reads {
			if int(number) < len(read) {
				read[number] = true
				lastRead = max(lastRead, number)
			}
		}
	}
	c.loader = loader{inputs: n.Inputs, shape: n.Shape, shifted: map[[2]int][]kernel.Load{}}
	for feature := range lanes {
		if read[feature] || n.Mixer != nil {
			lanes[feature] = int32(c.features)
			c.loader.loads = append(c.loader.loads, kernel.Load{Input: int32(feature), Order: lanes[feature], Factor: 1})
			c.features++
		}
	}
	c.nodes = len(c.graph)
	for i := range c.graph {
		lanes = append(lanes, c.lane(i))
		for k, number := range c.graph[i].Reads {
			c.graph[i].Reads[k] = lanes[number]
		}
	}
	c.output, c.ones, c.trainedFrom = c.features+c.nodes-len(n.Outputs), c.lane(c.nodes), c.lane(0)
	c.values = kernel.Lanes(int(c.ones) + 1)
	for r := range kernel.Rows {
		c.values[c.ones][r] = 1
	}
	c.loader.lanes = c.values[:c.features]
	c.featuresRead = c.features
	if n.Mixer != nil {
		c.featuresRead = 1 << bits.Len32(uint32(lastRead))
		c.placeMixer(n.Mixer)
	}
}

// placeMixer puts the mixer between the loader and the features.
func (c *compiler) placeMixer(m *Mixer) {
	c.mixer = switchnet.NewStack(c.values[:c.features], c.featuresRead, len(m.Layers), m.Block)
	c.loader.lanes = c.mixer.Inputs()
	padded := MixerWidth(c.network.Inputs, 1)
	for i := range c.loader.loads {
		c.loader.loads[i] = kernel.Load{}
		if input := i % padded; input < c.network.Inputs {
			c.loader.loads[i] = kernel.Load{Input: int32(input), Order: int32(input), Factor: c.mixer.Factor(m.Signs, i)}
		}
	}
	if len(m.Layers) > 0 {
		c.trainedFrom = 0
	}
}

// buildStages lists the sums of both passes, and cuts them at each dense block.
func (c *compiler) buildStages() {
	forward, backward := c.forwardNodes(), c.backwardNodes()
	add := func(b *block, from, to int32) {
		nodes := slices.Clone(backward[max(from, c.trainedFrom):to])
		slices.Reverse(nodes)
		nodes = slices.DeleteFunc(nodes, func(node kernel.Node) bool {
			unread := int(node.Lane) >= c.featuresRead && int(node.Lane) < c.features
			// The caller's deltas are final unless an output has a slope to apply.
			return unread || int(node.Lane) >= c.output && node.Activation == kernel.Identity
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
	for i := range c.graph {
		for k, slot := range c.slots[i] {
			if slot < c.inBlock.from || slot >= c.inBlock.to {
				visit(c.graph[i].Reads[k], c.lane(i), slot)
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
			nodes[lane].Activation = kernel.Activation(c.graph[lane-c.features].Activation)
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

// buildTaps lists the gradients of each group. Its bias is one more tap, which
// reads the lane of ones.
func (c *compiler) buildTaps() {
	for first, end := range runs(c.graph[:c.firstUnit], func(node *Node) ID { return node.Owner }) {
		if c.biases[first] == noSlot {
			continue
		}
		taps := c.slots[first]
		for start := 0; start <= len(taps); start += kernel.Taps {
			set := tapSet{cells: make([]kernel.Cell, end-first)}
			for t := range set.slots {
				set.slots[t] = elementOr(taps, start+t, c.biases[first])
				for i := range set.cells {
					set.cells[i].Delta = c.lane(first + i)
					set.cells[i].Values[t] = elementOr(c.graph[first+i].Reads, start+t, c.ones)
				}
			}
			c.taps = append(c.taps, set)
		}
	}
}

func elementOr(list []int32, i int, beyond int32) int32 {
	if i < len(list) {
		return list[i]
	}
	return beyond
}

// runs yields the bounds of each run of nodes that have the same key.
func runs[K comparable](nodes []Node, key func(*Node) K) iter.Seq2[int, int] {
	return func(yield func(first, end int) bool) {
		for first, end := 0, 1; end <= len(nodes); end++ {
			if end < len(nodes) && key(&nodes[end]) == key(&nodes[first]) {
				continue
			}
			if !yield(first, end) {
				return
			}
			first = end
		}
	}
}
