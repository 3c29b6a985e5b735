package engine

import (
	"math"
	"math/bits"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/switchnet"
)

// compiler turns a program into an engine's tables.
type compiler struct {
	*Engine
	program *program.Program
	// sums are the program's, with Reads renumbered as lanes.
	sums      []program.Sum
	firstUnit int
	// lanes is by value.
	lanes      []int32
	bankDeltas [2][]kernel.Lane
	// slots and biases give each sum's slots. A pool has noSlot for a bias.
	slots  [][]int32
	biases []int32
	// inBlock marks the slots that dense blocks compute.
	inBlock struct{ from, to int32 }
	blocks  []*block
	// trainedFrom is the first lane that needs a delta.
	trainedFrom int32
	// ones is the lane that biases read, and one and zero are the slots that hold those numbers.
	ones, one, zero int32
	// featuresRead is how many of the features, from the first, are of any use.
	featuresRead int
}

const noSlot = -1

// Compile prepares a program for training. The engine keeps, and changes, one that is quantised.
func Compile(p *program.Program) *Engine { return compile(p, plain) }

// arithmetic is how an engine treats its numbers.
type arithmetic int

const (
	plain arithmetic = iota
	narrow
	exact
)

func compile(p *program.Program, numbers arithmetic) *Engine {
	c := compiler{Engine: &Engine{exact: numbers == exact}, program: p, sums: p.Sums()}
	if p.Quantised() {
		c.quantised = p
	}
	c.firstUnit = len(c.sums) - len(p.Graph.Units)
	c.placeLanes()
	c.findBlocks()
	if numbers == narrow {
		c.chooseNarrow()
	}
	c.placeParameters()
	for _, op := range p.Ops {
		switch op := op.(type) {
		case *program.Mixer:
			c.buildMixer(op)
		case *program.Bank:
			c.buildBank(op)
		case *program.Group:
			c.buildTaps(op)
		case *program.Graph:
			c.buildStages()
		}
	}
	c.cost = c.estimate()
	if c.narrow != nil {
		c.forwardTerms, c.backwardTerms = c.paired(c.stages[0].forward, c.forwardTerms), c.paired(c.stages[0].backward, c.backwardTerms)
	}
	return c.Engine
}

func (c *compiler) lane(node int) int32 { return int32(c.features + node) }

// placeLanes gives a lane to each sum and to each feature that is computed. The
// graph takes the cells of banks for more features.
func (c *compiler) placeLanes() {
	p := c.program
	lanes := make([]int32, len(p.Read))
	c.loader = loader{inputs: p.Inputs, shape: p.Shape, shifted: map[[2]int][]kernel.Load{}}
	for feature := range p.Features {
		if p.Mixer != nil || p.Read[feature] {
			lanes[feature] = int32(c.features)
			c.loader.loads = append(c.loader.loads, kernel.Load{Input: int32(feature), Order: lanes[feature], Factor: 1})
			c.features++
		}
	}
	c.lanes, c.nodes, c.trainedFrom = lanes, len(c.sums), int32(c.features)
	for _, bank := range p.Banks {
		for value := bank.First; value < bank.First+int32(bank.Out.Len()); value++ {
			if p.Read[value] {
				lanes[value] = int32(c.features)
				c.features++
			}
		}
	}
	for i := range c.sums {
		sum := &c.sums[i]
		lanes[sum.Value], sum.Reads = c.lane(i), slices.Clone(sum.Reads)
		for k, value := range sum.Reads {
			sum.Reads[k] = lanes[value]
		}
	}
	c.output, c.ones = c.features+c.nodes-p.Graph.Outputs, c.lane(c.nodes)
	if p.Mixer != nil && p.Mixer.Layers > 0 {
		c.trainedFrom = 0
	}
	c.values = kernel.Lanes(int(c.ones) + 1)
	for r := range kernel.Rows {
		c.values[c.ones][r] = 1
	}
	c.loader.lanes, c.featuresRead = c.values[:c.features], c.features
}

// buildMixer puts the mixer between the loader and the features.
func (c *compiler) buildMixer(m *program.Mixer) {
	last := m.Width - 1
	for last > 0 && !c.program.Read[last] {
		last--
	}
	c.featuresRead = 1 << bits.Len(uint(last))
	scale := float32(1 / math.Sqrt(float64(m.Width)))
	if c.quantised != nil {
		scale = program.StepOf(m.TransformShift())
	}
	if c.exact {
		scale, c.loader.lanes = 1, kernel.Lanes(m.Width)
	} else {
		c.mixer = switchnet.NewMixer(c.values[:c.features], c.featuresRead, m.Layers, m.Block, scale)
		c.loader.lanes = c.mixer.Inputs()
	}
	for i := range c.loader.loads {
		input, factor := m.Source(i)
		c.loader.loads[i] = kernel.Load{Input: int32(input), Order: int32(input), Factor: float32(factor) * scale}
	}
}

// buildTaps lists the gradients of a group. Its bias is one more tap, which
// reads the lane of ones.
func (c *compiler) buildTaps(g *program.Group) {
	first := slices.IndexFunc(c.sums, func(sum program.Sum) bool { return sum.Group == g })
	if g.IsPool() || first < 0 {
		return
	}
	for start := 0; start <= len(g.Taps); start += kernel.Taps {
		set := tapSet{cells: make([]kernel.Cell, g.CellsRead())}
		for t := range set.slots {
			set.slots[t] = elementOr(c.slots[first], start+t, c.biases[first])
			for i := range set.cells {
				set.cells[i].Delta = c.lane(first + i)
				set.cells[i].Values[t] = elementOr(c.sums[first+i].Reads, start+t, c.ones)
			}
		}
		c.taps = append(c.taps, set)
	}
}

func elementOr(list []int32, i int, beyond int32) int32 {
	if i < len(list) {
		return list[i]
	}
	return beyond
}
