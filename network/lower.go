package network

import (
	"github.com/coppice/coppice/network/internal/engine"
	"github.com/coppice/coppice/network/internal/program"
)

// These types serve Coppice's own trainer, and are no promise.
type (
	// Engine computes a network's outputs and gradients, a tile at a time.
	Engine = engine.Engine
	// Tile holds the inputs of 64 rows.
	Tile = engine.Tile
	// Distortion changes a tile as it is loaded.
	Distortion = engine.Distortion
)

// Compile prepares a valid network for scoring. A quantised one then computes
// what its integers do, given tiles from Rounder. It is no promise.
func Compile(n *Network) *Engine {
	if n.Bits > 0 {
		return n.behindFrontEnd(engine.CompileExact(n.Lower(nil).Quantise()))
	}
	return CompileTraining(n)
}

// CompileTraining prepares a valid network for training. It is no promise.
func CompileTraining(n *Network) *Engine { return n.behindFrontEnd(engine.Compile(n.Lower(nil))) }

// CompileNarrow is CompileTraining for tiles of bytes, which it may round a little. It is no promise.
func CompileNarrow(n *Network) *Engine { return engine.CompileNarrow(n.Lower(nil)) }

func (n *Network) behindFrontEnd(e *Engine) *Engine {
	e.FrontEnd = n.FrontEnd
	return e
}

// Rounder returns a function that gives a tile's inputs as any quantised network
// computes them from the same raw rows. It is no promise.
func (s *Schema) Rounder() func(*Tile) Tile {
	input := s.input()
	input.Quantise()
	return func(t *Tile) Tile { return engine.RoundInputs(input, t) }
}

// Adopt takes the steps and norms that training gave a quantised network. It is no promise.
func (n *Network) Adopt(trained *program.Program) {
	if n.Mixer != nil {
		n.Mixer.Shift = trained.Mixer.Shift
	}
	for i, bank := range trained.Banks {
		for c, norm := range bank.Norms {
			channel := &n.Banks[i].Channels[c]
			channel.Mean, channel.Spread, channel.Step = norm.Mean, norm.Spread, norm.Step
		}
	}
	units := trained.Graph.Units
	for unit := range n.Units() {
		unit.Shift, units = units[0].Shift, units[1:]
	}
}

// Lower turns a valid network into the program that every back end reads. With a
// schema, that runs from a raw row to the answer. A quantised network's
// numbers are not yet rounded. It is no promise.
func (n *Network) Lower(schema *Schema) *program.Program {
	weights, biases := n.Weights(), n.Biases()
	l := lowering{
		Program: program.New(n.Inputs, n.Shape, make([]program.Weight, len(weights)), make([]program.Weight, len(biases))),
		firsts:  make(map[ID]int32, len(n.Groups)+len(n.Hidden)),
		groups:  map[ID]int{},
	}
	for i, weight := range weights {
		l.Weights[i] = program.Weight{Value: weight.Value, Tie: weight.Tie}
	}
	for i, bias := range biases {
		l.Biases[i].Value = *bias
	}
	if schema != nil && n.FrontEnd != nil {
		l.Add(schema.signal(n.FrontEnd))
	}
	if schema != nil {
		l.Add(schema.Behind(n.FrontEnd).input())
	}
	if n.Mixer != nil {
		l.Add(&program.Mixer{Signs: n.Mixer.Signs, Width: n.Mixer.Width, Block: n.Mixer.Block, Layers: len(n.Mixer.Layers), Bits: n.Mixer.Bits, Shift: n.Mixer.Shift})
	}
	for i := range n.Banks {
		l.addBank(&n.Banks[i], n.FrontEnd != nil)
	}
	for i := range n.Groups {
		l.addGroup(&n.Groups[i], n.Kernel(&n.Groups[i]))
	}
	l.addGraph(n)
	if schema != nil {
		factor, offset := schema.OutputScaling(n.Gain)
		l.Add(&program.Output{Factor: factor, Offset: offset, Regression: schema.Task == Regress})
	}
	return l.Finish()
}

// lowering replaces ids by the numbers of values.
type lowering struct {
	*program.Program
	firsts map[ID]int32
	groups map[ID]int
}

func (l *lowering) value(source Source) int32 {
	if source.Owner == Features {
		return source.Index
	}
	return l.firsts[source.Owner] + source.Index
}

func (l *lowering) addBank(b *Bank, overFeatures bool) {
	op := &program.Bank{Kind: b.Kind, Rows: b.Rows, Columns: b.Columns, Bits: b.Bits, OverFeatures: overFeatures}
	for _, channel := range b.Channels {
		op.Norms = append(op.Norms, program.Norm{Mean: channel.Mean, Spread: channel.Spread, Step: channel.Step})
	}
	l.Add(op)
	l.firsts[b.ID] = op.First
}

func (l *lowering) addGroup(g *Group, kernel []Connection) {
	op := &program.Group{Grid: g.Shape(), Stride: g.Stride, Activation: g.Activation}
	if g.Pool != nil {
		op.Pool = Shape{Height: g.Pool.Height, Width: g.Pool.Width, Channels: 1}
	}
	for _, tap := range kernel {
		op.Taps = append(op.Taps, program.Tap{Owner: l.groups[tap.Owner], Value: l.value(tap.Source)})
	}
	l.Add(op)
	l.firsts[g.ID], l.groups[g.ID] = op.First, op.Number
}

func (l *lowering) addGraph(n *Network) {
	for i := range n.Hidden {
		l.firsts[n.Hidden[i].ID] = l.Next() + int32(i)
	}
	graph := &program.Graph{Units: make([]program.Sum, 0, len(n.Hidden)+len(n.Outputs)), Outputs: len(n.Outputs), Bits: n.Bits}
	reads := make([]int32, 0, len(l.Weights))
	for unit := range n.Units() {
		for i := range unit.Connections {
			reads = append(reads, l.value(unit.Connections[i].Source))
		}
		graph.Units = append(graph.Units, program.Sum{Activation: unit.Activation, Depth: unit.Depth, Reads: reads, Shift: unit.Shift})
		reads = reads[len(reads):]
	}
	l.Add(graph)
}
