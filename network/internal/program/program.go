// Package program says, once, what a network means.
//
// A network is lowered to a short list of operations. Each has a file that
// holds its shape rule, its costs and its reference arithmetic, which is in
// integers. The engine, the packed table, the C and ONNX are each a table from
// operation to code, and know nothing of ids, thresholds or evolution.
//
// Values are numbered in the order of computing, from the features on.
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
