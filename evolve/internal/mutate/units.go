package mutate

import (
	"cmp"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
)

// faintWeight is the outgoing weight of a new unit: on, but too small to matter.
const faintWeight = 1e-3

var activations = []network.Activation{network.ReLU, network.LeakyReLU, network.Tanh, network.Sigmoid, network.Identity}

// addUnits adds units that read a few sources and have a few faint readers.
func (e *editor) addUnits() bool {
	const fanIn, fanOut = 6, 3
	inUse := e.sourcesInUse()
	for range max(e.take(0.5*e.random.Float64())/(fanIn+fanOut), 1) {
		unit := network.Unit{
			ID:         wiring.NewID(e.Network, e.random),
			Depth:      1 + e.random.Int32N(wiring.MaxDepth-1),
			Activation: network.ReLU,
		}
		// Activations that survive spread to new units.
		if len(e.Network.Hidden) > 0 {
			unit.Activation = pick(e.random, e.Network.Hidden).Activation
		}
		unit.Connections = wiring.Connect(e.drawField(unit.Depth, fanIn, inUse), 1.3, e.random)
		place := e.insert(unit)
		for range fanOut {
			reader := &e.Network.Outputs[e.random.IntN(len(e.Network.Outputs))]
			if deeper := e.Network.Hidden[place:]; e.random.IntN(2) == 0 {
				if other := &deeper[e.random.IntN(len(deeper))]; other.Depth > unit.Depth {
					reader = other
				}
			}
			connect(reader, network.Source{Owner: unit.ID}, faintWeight*float32(1-2*e.random.IntN(2)))
		}
	}
	return true
}

// drawField draws up to count distinct sources. A field that starts among the
// inputs keeps to the neighbours of its first, where those are known.
func (e *editor) drawField(depth int32, count int, inUse []network.Source) []network.Source {
	field := []network.Source{e.drawSource(depth, inUse)}
	for range count - 1 {
		source, near := network.Source{}, false
		if e.knowsNeighbours() {
			source, near = e.drawNeighbour(field[0])
		}
		if !near {
			source = e.drawSource(depth, inUse)
		}
		if !slices.Contains(field, source) {
			field = append(field, source)
		}
	}
	return field
}

// insert adds a hidden unit in order of depth and returns its place.
func (e *editor) insert(unit network.Unit) int {
	place, _ := slices.BinarySearchFunc(e.Network.Hidden, unit.Depth, func(other network.Unit, depth int32) int {
		return cmp.Compare(other.Depth, depth)
	})
	e.Network.Hidden = slices.Insert(e.Network.Hidden, place, unit)
	return place
}

// removeUnit removes a unit, to free a lineage from a poor use of its size.
func (e *editor) removeUnit() bool {
	if len(e.Network.Hidden) == 0 {
		return false
	}
	removed := pick(e.random, e.Network.Hidden).ID
	e.Network.Hidden = slices.DeleteFunc(e.Network.Hidden, func(unit network.Unit) bool { return unit.ID == removed })
	for unit := range e.Network.Units() {
		unit.Connections = slices.DeleteFunc(unit.Connections, func(c network.Connection) bool { return c.Owner == removed })
	}
	return true
}

// changeActivation gives a few units one other activation.
func (e *editor) changeActivation() bool {
	hidden := e.Network.Hidden
	if len(hidden) == 0 || e.Network.Bits > 0 {
		return false
	}
	activation := pick(e.random, activations)
	for range 1 + e.random.IntN(1+len(hidden)/32) {
		hidden[e.random.IntN(len(hidden))].Activation = activation
	}
	return true
}

// changeDepths puts the units in a random order, each after its sources. That
// changes nothing but which connections can grow, and lets any unit come to
// read any other that does not depend on it.
func (e *editor) changeDepths() bool {
	hidden, unplaced := e.Network.Hidden, indexUnits(e.Network)
	gap, depth := int32(max(wiring.MaxDepth/(len(hidden)+1), 1)), int32(0)
	var place func(id network.ID)
	place = func(id network.ID) {
		unit := unplaced[id]
		if unit == nil {
			return
		}
		delete(unplaced, id)
		for _, i := range e.random.Perm(len(unit.Connections)) {
			place(unit.Connections[i].Owner)
		}
		depth += gap
		unit.Depth = depth
	}
	for _, i := range e.random.Perm(len(hidden)) {
		place(hidden[i].ID)
	}
	slices.SortFunc(hidden, func(a, b network.Unit) int { return cmp.Compare(a.Depth, b.Depth) })
	return len(hidden) > 0
}
