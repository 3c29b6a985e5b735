// Package program says, once, what a network means.
//
// A network is lowered to a short list of operations. Each has a file that
// holds its shape rule, its costs and its reference arithmetic, which is in
// integers. The engine, the packed table, the C and ONNX are each a table from
// operation to code, and know nothing of ids, thresholds or evolution.
//
// Values are numbered in the order of computing, from the features on.
//
// # Adding an operation
//
// Network.Lower turns a network into a program once, and sizes are sums over that program. The engine, the packed
// table, the C and ONNX read the program alone. A new operation is a file in network/internal/program that holds its
// shape rule, its costs and its integer reference, a line in Network.Lower, and a case in each of engine.Compile,
// pack's encoder, the C templates and export.ONNX. Teach networktest to draw it and to compute it, and the existing
// tests hold every back end against the oracle.
//
// A new activation is an entry in program/activation.go and one in each back end: kernel's slopes and its generator's
// table, the float and the integer C template, and ONNX's activate. Its integer code needs a part in
// pack/chip_fixed.go, and a search tries it once it is among activations in evolve/internal/mutate.
//
// # A front end's arithmetic
//
// It cuts a signal of steps and channels into frames of frame steps, one every stride. Each frame gives its statistics
// and then its bands, with the channels of each side by side. Those features are bytes in steps of 1/32, and are the
// network's inputs.
//
//   - A standardised sample is an int16 in steps of 1/2,048. The channel's factor is rounded to 8 bits for that.
//   - mean, difference (times 4), least and greatest pass through squash, as above, and stay under ±4.
//   - spread and the bands are levels: logarithms that gain one step with each 0.75 dB, from 0 for silence.
//   - For bands, the differences between a frame's samples are tapered by a parabola, halved until they fit in 14
//     bits, and transformed with a halving at each stage. The spectrum is fourier, computed as the Hartley transform
//     with sines of 7 bits, or hadamard, in order of sign changes. bands gives each band's width in bins, from the
//     first above zero.
//   - If it is scaled, each statistic is standardised over the signal's frames, and levels keep only the 54 dB below
//     the highest.
package program

// Op is an operation.
type Op interface {
	// place is the shape rule: it numbers the operation's values, and takes its
	// weights and biases from the program's.
	place(p *Program)
	// mark sets Program.Read for the values that its own useful values read.
	mark(read []bool)
	Connections() int
	// run is the reference arithmetic.
	run(m *machine)
}

// Program is a lowered network.
type Program struct {
	Inputs int
	// Shape is zero unless the inputs are an image that something slides over.
	Shape Shape
	// Weights and Biases are in the network's order. Operations hold runs of them.
	Weights, Biases []Weight

	Ops []Op
	// These are Ops by their type. Input and Output are nil without a schema, and Signal also without a front end.
	Signal *Signal
	Input  *Input
	Mixer  *Mixer
	Banks  []*Bank
	Groups []*Group
	Graph  *Graph
	Output *Output

	// Features counts the first values: the inputs, or a mixer's results.
	Features int
	// Read marks the values that the graph needs, itself or through groups.
	Read []bool
	// Format is zero until the program is fixed.
	Format Format

	values, weightsTaken, biasesTaken int
}

// Weight is a trained number.
type Weight struct {
	Value float32
	// Level is the integer that stands for Value, once the program is fixed.
	Level int32
	// Tie, unless zero, names the weights that have this one's magnitude.
	Tie uint16
}

// New starts a program over some inputs, whose operations will take the given numbers.
func New(inputs int, shape Shape, weights, biases []Weight) *Program {
	return &Program{Inputs: inputs, Shape: shape, Weights: weights, Biases: biases, Features: inputs, values: inputs}
}

// Next is the number that the next value will get.
func (p *Program) Next() int32 { return int32(p.values) }

// Add appends an operation.
func (p *Program) Add(op Op) {
	op.place(p)
	p.Ops = append(p.Ops, op)
}

// Finish finds the values that are read, once every operation is there.
func (p *Program) Finish() *Program {
	p.Read = make([]bool, p.values)
	for i := len(p.Ops) - 1; i >= 0; i-- {
		p.Ops[i].mark(p.Read)
	}
	return p
}

// ReadsInput reports whether a prediction needs an input. A mixer or a bank needs them all.
func (p *Program) ReadsInput(input int) bool {
	return p.Mixer != nil || len(p.Banks) > 0 || p.Read[input]
}

// Sums spells out the nodes: the cells of groups that are read, and then the units.
func (p *Program) Sums() []Sum {
	var sums []Sum
	for _, group := range p.Groups {
		sums = append(sums, group.Cells()...)
	}
	return append(sums, p.Graph.Units...)
}

// Connections counts the multiply-adds of one prediction, and the additions of any transform.
func (p *Program) Connections() int {
	count := 0
	for _, op := range p.Ops {
		count += op.Connections()
	}
	return count
}

// MixerConnections is the part of Connections that a mixer makes, if there is one.
func (p *Program) MixerConnections() int {
	if p.Mixer == nil {
		return 0
	}
	return p.Mixer.Connections()
}

// Parameters counts the distinct trained numbers.
func (p *Program) Parameters() int {
	count := len(p.Biases)
	ties := map[uint16]bool{}
	for _, weight := range p.Weights {
		switch {
		case weight.Value == 0:
		case weight.Tie == 0:
			count++
		default:
			ties[weight.Tie] = true
		}
	}
	return count + len(ties)
}

// Trained is an operation's run of the program's weights or biases.
type Trained struct {
	// At is the place of the first among the program's.
	At  int
	Run []Weight
}

func take(from []Weight, taken *int, count int) Trained {
	*taken += count
	return Trained{*taken - count, from[*taken-count : *taken]}
}

func (p *Program) takeWeights(count int) Trained { return take(p.Weights, &p.weightsTaken, count) }
func (p *Program) takeBiases(count int) Trained  { return take(p.Biases, &p.biasesTaken, count) }

func (p *Program) takeValues(count int) int32 {
	p.values += count
	return int32(p.values - count)
}
