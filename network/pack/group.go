package pack

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// maxRepeats is how often, on average, a group's cells may be computed before
// it is worth memory to remember them.
const maxRepeats = 1.25

// chooseKept picks the groups to remember, and counts their cells. A reader
// computes a cell when something reads it, so a group under a pool, whose
// cells are read once each, needs no memory at all.
func chooseKept(p *program.Program) (kept map[*program.Group]bool, cells int) {
	kept = map[*program.Group]bool{}
	demands := make([]int, len(p.Read))
	for _, unit := range p.Graph.Units {
		for _, value := range unit.Reads {
			demands[value]++
		}
	}
	for _, group := range slices.Backward(p.Groups) {
		total := 0
		for _, demand := range demands[group.First:][:group.Grid.Len()] {
			total += demand
		}
		kept[group] = float64(total) > maxRepeats*float64(group.CellsRead())
		if kept[group] {
			cells += group.Grid.Len()
		}
		for _, cell := range group.Cells() {
			if kept[group] {
				demands[cell.Value] = 1
			}
			for _, value := range cell.Reads {
				demands[value] += demands[cell.Value]
			}
		}
	}
	return kept, cells
}

// storedTaps is a pool's corner, or all the taps of any other group.
func storedTaps(g *program.Group) []program.Tap {
	if g.IsPool() {
		return g.Taps[:1]
	}
	return g.Taps
}

// offset is a tap's place within its owner.
func (p *plan) offset(tap program.Tap) int {
	if tap.Owner == 0 {
		return int(p.addresses[tap.Value])
	}
	return int(tap.Value - p.program.Groups[tap.Owner-1].First)
}

func (p *plan) planGroup(g *program.Group) {
	widen(&p.Bits.Activation, int(g.Activation))
	widen(&p.Bits.Side, max(g.Grid.Height, g.Grid.Width, g.Pool.Height, g.Pool.Width)-1)
	widen(&p.Bits.Stride, g.Stride-1)
	if !g.IsPool() {
		widen(&p.Bits.Taps, len(g.Taps))
	}
	for _, tap := range storedTaps(g) {
		widen(&p.Bits.Owner, tap.Owner)
		widen(&p.Bits.Offset, p.offset(tap))
	}
}

func (e *encoder) group(g *program.Group) {
	e.field(g.Grid.Height-1, e.Bits.Side)
	e.field(g.Grid.Width-1, e.Bits.Side)
	e.field(g.Stride-1, e.Bits.Stride)
	e.flag(e.kept[g])
	e.flag(g.IsPool())
	if g.IsPool() {
		e.field(g.Pool.Height-1, e.Bits.Side)
		e.field(g.Pool.Width-1, e.Bits.Side)
	} else {
		e.field(int(g.Activation), e.Bits.Activation)
		e.field(len(g.Taps), e.Bits.Taps)
		e.number(g.Bias.Run[0].Value)
	}
	for k, tap := range storedTaps(g) {
		e.field(tap.Owner, e.Bits.Owner)
		e.field(e.offset(tap), e.Bits.Offset)
		if !g.IsPool() {
			e.weights(g.Weights.Run[k : k+1])
		}
	}
}
