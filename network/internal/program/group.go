package program

import "slices"

// Group is one sparse kernel, or a mean, repeated over a grid of cells. Only
// the cells that are read are computed.
type Group struct {
	Grid       Shape
	Stride     int
	Activation Activation
	// Taps are what the first cell reads.
	Taps []Tap
	// Pool is the window of a group that averages, and otherwise zero.
	Pool Shape

	// Number counts the groups from 1, and First is the value of the first cell.
	Number int
	First  int32
	// A pool's Weights are not among the program's, and its Bias is empty.
	Weights, Bias Trained
	// Read marks the cells that are read.
	Read []bool

	shift int
}

// Tap is a value of the image or of an earlier group.
type Tap struct {
	// Owner is the group's Number, or 0 for the image.
	Owner int
	Value int32
	// down and across are how far the value moves from one cell to the next.
	down, across int32
}

// IsPool reports whether the group averages.
func (g *Group) IsPool() bool { return g.Pool.Len() > 0 }

func (g *Group) place(p *Program) {
	for i, tap := range g.Taps {
		under := p.Shape
		if tap.Owner > 0 {
			under = p.Groups[tap.Owner-1].Grid
		}
		g.Taps[i].down, g.Taps[i].across = int32(under.Index(g.Stride, 0, 0)), int32(under.Index(0, g.Stride, 0))
	}
	p.Groups = append(p.Groups, g)
	g.Number, g.First = len(p.Groups), p.takeValues(g.Grid.Len())
	if g.IsPool() {
		g.Weights.Run = slices.Repeat([]Weight{{Value: 1 / float32(len(g.Taps))}}, len(g.Taps))
	} else {
		g.Weights, g.Bias = p.takeWeights(len(g.Taps)), p.takeBiases(1)
	}
}

// Under returns the value that a tap of a cell reads.
func (g *Group) Under(cell int, tap Tap) int32 {
	return tap.Value + int32(cell/g.Grid.Width)*tap.down + int32(cell%g.Grid.Width)*tap.across
}

// Cells spells out the cells that are read.
func (g *Group) Cells() []Sum {
	var cells []Sum
	for cell, read := range g.Read {
		if !read {
			continue
		}
		reads := make([]int32, len(g.Taps))
		for k, tap := range g.Taps {
			reads[k] = g.Under(cell, tap)
		}
		cells = append(cells, Sum{Value: g.First + int32(cell), Activation: g.Activation, Reads: reads, Shift: g.shift, Weights: g.Weights, Bias: g.Bias, Group: g})
	}
	return cells
}

// CellsRead counts the cells that are read.
func (g *Group) CellsRead() int {
	count := 0
	for _, read := range g.Read {
		if read {
			count++
		}
	}
	return count
}

func (g *Group) mark(read []bool) {
	g.Read = read[g.First:][:g.Grid.Len()]
	for cell, wanted := range g.Read {
		for k := 0; wanted && k < len(g.Taps); k++ {
			read[g.Under(cell, g.Taps[k])] = true
		}
	}
}

func (g *Group) Connections() int { return g.CellsRead() * len(g.Taps) }

func (g *Group) run(m *machine) {
	for _, cell := range g.Cells() {
		if !g.IsPool() {
			m.values[cell.Value] = clamp(cell.result(m), m.ValueBits)
			continue
		}
		var sum int64
		for _, value := range cell.Reads {
			sum += m.values[value]
		}
		m.values[cell.Value] = clamp(roundShift(sum*(1<<30/int64(len(cell.Reads))), 30), m.ValueBits)
	}
}
