package program

// Graph is the sparse graph: units that may read any value before them.
type Graph struct {
	// Units lists the hidden units in order of depth, and then the outputs.
	Units   []Sum
	Outputs int
	// Bits is the width of the weights of a quantised program, and otherwise zero.
	Bits int
}

// Sum computes a node, which is a unit or a cell of a group: the activation of a weighted sum.
type Sum struct {
	Value      int32
	Activation Activation
	// Depth is equal for units that do not read one another.
	Depth int32
	Reads []int32
	// Shift is the binary places of the weights, once the program is fixed.
	Shift int
	// Weights has one for each of Reads, and Bias has one. The cells of a group
	// share theirs.
	Weights, Bias Trained
	// Group is nil for a unit.
	Group *Group
}

// Hidden is the number of hidden units.
func (g *Graph) Hidden() int { return len(g.Units) - g.Outputs }

func (g *Graph) place(p *Program) {
	p.Graph = g
	for i := range g.Units {
		unit := &g.Units[i]
		unit.Value, unit.Weights, unit.Bias = p.takeValues(1), p.takeWeights(len(unit.Reads)), p.takeBiases(1)
	}
}

func (g *Graph) mark(read []bool) {
	for i := range g.Units {
		read[g.Units[i].Value] = true
		g.Units[i].mark(read)
	}
}

func (g *Graph) Connections() int {
	count := 0
	for i := range g.Units {
		count += len(g.Units[i].Reads)
	}
	return count
}

// run leaves the outputs unclamped, since nothing stores them.
func (g *Graph) run(m *machine) {
	for i := range g.Units {
		result := g.Units[i].result(m)
		if i < g.Hidden() {
			result = clamp(result, m.ValueBits)
		}
		m.values[g.Units[i].Value] = result
	}
}

func (s *Sum) mark(read []bool) {
	for _, value := range s.Reads {
		read[value] = true
	}
}

func (s *Sum) result(m *machine) int64 {
	sum := int64(s.Bias.Run[0].Level) << m.BiasPoint
	for k, value := range s.Reads {
		sum += int64(s.Weights.Run[k].Level) * m.values[value]
	}
	return activations[s.Activation].fixed(clamp(roundShift(sum, s.Shift), 32), m.ValuePoint)
}
