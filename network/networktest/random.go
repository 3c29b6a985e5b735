package networktest

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/switchnet"
)

// Kind is a sort of network.
type Kind int

// The kinds. All have skip connections, every activation, and at times ties.
const (
	// Any draws one of the others.
	Any Kind = iota
	// Sparse is a small graph over a table.
	Sparse
	// Dense has nearly full layers.
	Dense
	// Grouped has convolutions and pools over an image, and over one another.
	Grouped
	// Mixed has a mixer, with or without layers.
	Mixed
	// Stacked has banks over an image, and is always quantised. Any does not draw it.
	Stacked
)

// Options narrows what Random draws. A zero field is drawn at random.
type Options struct {
	Kind    Kind
	Outputs int
	// Inputs is ignored by Grouped networks, whose image decides it.
	Inputs int
	// Shape gives the inputs of any kind, and is the image of a Stacked network.
	Shape network.Shape
	// Block is the block width of a mixer, which then has layers.
	Block int
	// Quantised gives a network bits. Grouped then stands for Stacked.
	Quantised bool
}

type builder struct {
	*rand.Rand
	*network.Network
	// sources lists all that the next unit may read.
	sources []network.Source
	lastID  network.ID
}

// Random returns a valid, trimmed network whose values stay near 1 in size
// when its inputs do.
func Random(rng *rand.Rand, options Options) *network.Network {
	kind := cmp.Or(options.Kind, Sparse+Kind(rng.IntN(int(Mixed))))
	if kind == Grouped && options.Quantised {
		kind = Stacked
	}
	b := builder{Rand: rng, Network: &network.Network{Gain: 0.5 + rng.Float32()}}
	options.Inputs = cmp.Or(options.Shape.Len(), options.Inputs)
	b.Inputs = cmp.Or(options.Inputs, 1+b.IntN(24))
	switch kind {
	case Dense:
		b.Inputs = cmp.Or(options.Inputs, 20+b.IntN(70))
	case Grouped:
		b.Shape = network.Shape{Height: 5 + b.IntN(6), Width: 5 + b.IntN(6), Channels: 1 + b.IntN(3)}
		b.Inputs = b.Shape.Len()
	case Stacked:
		b.Shape = cmp.Or(options.Shape, network.Shape{Height: 1 + b.IntN(12), Width: 4 + b.IntN(9), Channels: 1 + b.IntN(3)})
		b.Inputs = b.Shape.Len()
	case Mixed:
		b.addMixer(options.Block)
	}
	if kind != Stacked || b.IntN(4) == 0 {
		b.offer(network.Features, b.FeatureCount())
	}
	if kind == Stacked {
		for left := 1 + b.IntN(5); left > 0; left-- {
			b.addBank(left == 1)
		}
	}
	if kind == Grouped {
		for range 1 + b.IntN(4) {
			b.addGroup()
		}
	}
	b.addUnits(kind == Dense || kind == Mixed && b.IntN(4) == 0, cmp.Or(options.Outputs, 1+b.IntN(10)))
	b.Sort()
	b.Trim()
	if options.Quantised || kind == Stacked {
		b.quantise()
	} else if b.IntN(3) == 0 {
		b.tie()
	}
	return b.Network
}

func (b *builder) offer(owner network.ID, count int) {
	for index := range count {
		b.sources = append(b.sources, network.Source{Owner: owner, Index: int32(index)})
	}
}

func (b *builder) newID() network.ID {
	b.lastID += network.ID(1 + b.IntN(3))
	return b.lastID
}

func (b *builder) weight(fanIn int) network.Weight {
	value := float32((0.2 + 1.4*b.Float64()) / math.Sqrt(float64(fanIn)))
	return network.Weight{Value: value * float32(1-2*b.IntN(2)), Threshold: value * b.Float32()}
}

func (b *builder) bias() float32 { return b.Float32() - 0.5 }

func (b *builder) activation() network.Activation {
	return network.Activation(b.IntN(int(network.Sigmoid) + 1))
}

func (b *builder) addMixer(block int) {
	m := &network.Mixer{Width: network.MixerWidth(b.Inputs, 1<<b.IntN(3)), Block: block}
	m.Signs.Rule = switchnet.Rules[b.IntN(len(switchnet.Rules))]
	if m.Signs.Rule != switchnet.None {
		m.Signs.Step, m.Signs.Phase = b.Uint32()|1, b.Uint32()
	}
	if m.Signs.Rule == switchnet.XorShift {
		m.Signs.Shift = uint8(1 + b.IntN(15))
	}
	layers := 1 + b.IntN(3)
	if block == 0 {
		layers, m.Block = b.IntN(4), min(m.Width, 1<<b.IntN(5))
	}
	for m.Width < m.Block {
		b.Inputs *= 2
		m.Width *= 2
	}
	for range layers {
		layer := make([]network.Weight, 2*m.Block*m.Width)
		for i := range layer {
			if b.IntN(8) > 0 {
				layer[i] = b.weight(m.Block)
			}
		}
		m.Layers = append(m.Layers, layer)
	}
	b.Mixer = m
}

// addUnits adds hidden layers and the outputs. If full, most units read most
// of the layer before.
func (b *builder) addUnits(full bool, outputs int) {
	previous, depth := 0, int32(0)
	connect := func() []network.Connection {
		share := 0.0
		if full && b.IntN(10) > 0 {
			share = 0.85
		}
		// Lean towards late sources, or trimming would leave little but inputs.
		read := map[int]bool{len(b.sources) - 1 - b.IntN(len(b.sources)-previous): true}
		for range b.IntN(6) {
			read[b.IntN(len(b.sources))] = true
		}
		var connections []network.Connection
		for i, source := range b.sources {
			if read[i] || i >= previous && b.Float64() < share {
				connections = append(connections, network.Connection{Source: source})
			}
		}
		for i := range connections {
			connections[i].Weight = b.weight(len(connections))
		}
		return connections
	}
	if len(b.Groups) > 0 {
		previous = b.Inputs
	}
	for range b.IntN(4) {
		depth += int32(1 + b.IntN(2))
		width, first := 1+b.IntN(6), len(b.Hidden)
		if full {
			width = 15 + b.IntN(25)
		}
		for range width {
			unit := network.Unit{ID: b.newID(), Depth: depth, Activation: b.activation(), Bias: b.bias(), Connections: connect()}
			b.Hidden = append(b.Hidden, unit)
		}
		previous = len(b.sources)
		for _, unit := range b.Hidden[first:] {
			b.offer(unit.ID, 1)
		}
	}
	for range outputs {
		unit := network.Unit{Bias: b.bias(), Connections: connect()}
		if b.IntN(8) == 0 {
			unit.Activation = b.activation()
		}
		b.Outputs = append(b.Outputs, unit)
	}
}

// tie makes about half of the weights share a few magnitudes.
func (b *builder) tie() {
	shared := make([]network.Weight, 1+b.IntN(6))
	for _, weight := range b.Weights() {
		if weight.Value == 0 || b.IntN(2) == 0 {
			continue
		}
		i := b.IntN(len(shared))
		if shared[i].Tie == 0 {
			shared[i] = *weight
			shared[i].Tie = uint16(i + 1)
		}
		*weight = shared[i]
		weight.Value *= float32(1 - 2*b.IntN(2))
	}
}
