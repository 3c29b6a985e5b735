package mutate

import (
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
)

// shiftedCopy is a unit whose field is nearly that of another, moved and scaled.
type shiftedCopy struct {
	id          network.ID
	down, right int
	scale       float32
}

// tieUnits finds units whose fields are nearly shifted copies of one unit's,
// and makes them all cells of a group with that unit's weights.
func (e *editor) tieUnits() bool {
	const tries = 8
	// One tap is a shifted copy of any other.
	seers := slices.DeleteFunc(slices.Clone(e.Network.Hidden), func(unit network.Unit) bool {
		return len(unit.Connections) < 2 || slices.ContainsFunc(unit.Connections, func(c network.Connection) bool {
			return c.Owner != unit.Connections[0].Owner || e.Network.ShapeOf(c.Owner).Len() == 0
		})
	})
	for _, i := range e.random.Perm(len(seers))[:min(tries, len(seers))] {
		var copies []shiftedCopy
		for _, other := range seers {
			if found, alike := e.match(&seers[i], &other); alike {
				copies = append(copies, found)
			}
		}
		if len(copies) > 1 && e.gather(&seers[i], copies) {
			return true
		}
	}
	return false
}

// match looks for the shift under which a model's weights best fit another unit's.
func (e *editor) match(model, other *network.Unit) (best shiftedCopy, alike bool) {
	const leastCosine = 0.85
	owner := model.Connections[0].Owner
	if other.Activation != model.Activation || other.Connections[0].Owner != owner {
		return best, false
	}
	shape := e.Network.ShapeOf(owner)
	products := map[[2]int]float64{}
	var shifts [][2]int // the keys, in a fixed order
	for _, from := range model.Connections {
		row, column, channel := shape.Position(int(from.Index))
		for _, to := range other.Connections {
			if toRow, toColumn, toChannel := shape.Position(int(to.Index)); toChannel == channel {
				shift := [2]int{toRow - row, toColumn - column}
				products[shift] += float64(from.Value) * float64(to.Value)
				shifts = append(shifts, shift)
			}
		}
	}
	length := norm(model.Connections)
	most := leastCosine * length * norm(other.Connections)
	for _, shift := range shifts {
		leaves := func(c network.Connection) bool {
			row, column, _ := shape.Position(int(c.Index))
			return !shape.Contains(row+shift[0], column+shift[1])
		}
		if products[shift] > most && !slices.ContainsFunc(model.Connections, leaves) {
			most, alike = products[shift], true
			best = shiftedCopy{other.ID, shift[0], shift[1], float32(most / (length * length))}
		}
	}
	// A unit that saturates cannot pass its scale on to its readers.
	if model.Activation == network.Tanh || model.Activation == network.Sigmoid {
		best.scale = 1
	}
	return best, alike
}

// gather replaces the copies of a model by the smallest group that has a cell for each.
func (e *editor) gather(model *network.Unit, copies []shiftedCopy) bool {
	var top, left, bottom, right int
	for _, c := range copies {
		top, left, bottom, right = min(top, c.down), min(left, c.right), max(bottom, c.down), max(right, c.right)
	}
	group := network.Group{
		ID: wiring.NewID(e.Network, e.random), Height: bottom - top + 1, Width: right - left + 1, Stride: 1,
		Activation: model.Activation, Bias: model.Bias, Taps: slices.Clone(model.Connections),
	}
	if cost(&group) > e.spare() {
		return false
	}
	for i, tap := range group.Taps {
		group.Taps[i].Index += int32(e.Network.ShapeOf(tap.Owner).Index(top, left, 0))
	}
	e.Network.Groups = append(e.Network.Groups, group)
	for _, c := range copies {
		cell := network.Source{Owner: group.ID, Index: int32(group.Shape().Index(c.down-top, c.right-left, 0))}
		e.redirect(c.id, func(network.Source) (network.Source, float32) { return cell, c.scale })
		e.Network.Hidden = slices.DeleteFunc(e.Network.Hidden, func(unit network.Unit) bool { return unit.ID == c.id })
	}
	return true
}

// untie turns the cells of a group that only units read into units, each with
// weights of its own, if there is room for them.
func (e *editor) untie() bool {
	group := e.drawGroup(func(group *network.Group) bool { return !e.tapped(group.ID) && len(e.poolsOver(group.ID)) == 0 })
	if group == nil {
		return false
	}
	firstReader := int32(wiring.MaxDepth)
	for unit := range e.Network.Units() {
		if reads(unit.Connections, group.ID) {
			firstReader = min(firstReader, depthOf(unit))
		}
	}
	lowered := e.Network.Lower(nil).Groups[slices.IndexFunc(e.Network.Groups, func(g network.Group) bool { return g.ID == group.ID })]
	cells := lowered.Cells()
	kernel := e.Network.Kernel(group)
	if firstReader < 2 || len(cells)*len(kernel) > e.room {
		return false
	}
	e.room -= len(cells) * len(kernel)
	units := map[network.Source]network.Source{}
	for _, cell := range cells {
		unit := network.Unit{ID: wiring.NewID(e.Network, e.random), Depth: firstReader / 2, Activation: group.Activation, Bias: group.Bias}
		row, column, _ := group.Shape().Position(int(cell.Value - lowered.First))
		for _, tap := range kernel {
			tap.Index += int32(e.Network.ShapeOf(tap.Owner).Index(row*group.Stride, column*group.Stride, 0))
			connect(&unit, tap.Source, tap.Value)
		}
		e.insert(unit)
		units[network.Source{Owner: group.ID, Index: cell.Value - lowered.First}] = network.Source{Owner: unit.ID}
	}
	e.redirect(group.ID, func(cell network.Source) (network.Source, float32) { return units[cell], 1 })
	e.removeGroup(group.ID)
	return true
}
