package mutate

import (
	"slices"
	"sort"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
)

// nearby is how far from a unit's present sources local growth reaches.
const nearby = 2

// growAtRandom fills the room that is left with connections from anywhere.
func (e *editor) growAtRandom() bool {
	inUse := e.sourcesInUse()
	return e.grow(e.take(1), func(unit *network.Unit) (network.Source, bool) {
		return e.drawSource(depthOf(unit), inUse), true
	})
}

// growLocally adds connections from the neighbours of what a unit reads.
func (e *editor) growLocally() bool {
	if !e.knowsNeighbours() {
		return false
	}
	return e.grow(e.take(0.5), func(unit *network.Unit) (network.Source, bool) {
		if len(unit.Connections) == 0 {
			return network.Source{}, false
		}
		return e.drawNeighbour(pick(e.random, unit.Connections).Source)
	})
}

// grow adds about count connections at weight zero, to units drawn at random.
func (e *editor) grow(count int, source func(*network.Unit) (network.Source, bool)) bool {
	// Half of the draws go to units in proportion to their fan-in.
	var units, byFanIn []*network.Unit
	for unit := range e.Network.Units() {
		units = append(units, unit)
		for range len(unit.Connections) + 1 {
			byFanIn = append(byFanIn, unit)
		}
	}
	added := 0
	for tries := 0; added < count && tries < 4*count; tries++ {
		unit := pick(e.random, units)
		if tries%2 == 1 {
			unit = pick(e.random, byFanIn)
		}
		if from, found := source(unit); found && connect(unit, from, 0) {
			added++
		}
	}
	return added > 0
}

// connect adds a connection unless the unit has one from that source.
func connect(unit *network.Unit, source network.Source, value float32) bool {
	if slices.ContainsFunc(unit.Connections, func(c network.Connection) bool { return c.Source == source }) {
		return false
	}
	unit.Connections = append(unit.Connections, network.Connection{Source: source, Weight: network.Weight{Value: value}})
	return true
}

// drawSource draws something that a unit at a depth may read. Features that
// are already in use come up more often, since many are of no use at all.
func (e *editor) drawSource(depth int32, inUse []network.Source) network.Source {
	hidden := e.Network.Hidden
	shallower := sort.Search(len(hidden), func(i int) bool { return hidden[i].Depth >= depth })
	switch draw := e.random.Float64(); {
	case shallower > 0 && draw < 0.7:
		return network.Source{Owner: pick(e.random, hidden[:shallower]).ID}
	case len(inUse) > 0 && e.random.IntN(2) == 0:
		return pick(e.random, inUse)
	case len(e.Network.Banks) > 0 && !slices.ContainsFunc(inUse, func(s network.Source) bool { return s.Owner == network.Features }):
		// One pixel read past a stack would widen every address.
		last := e.Network.Banks[len(e.Network.Banks)-1].ID
		return network.Source{Owner: last, Index: int32(e.random.IntN(e.Network.ShapeOf(last).Len()))}
	default:
		return network.Source{Index: int32(e.random.IntN(e.Network.FeatureCount()))}
	}
}

// sourcesInUse lists the features and cells that units read, once per trained connection.
func (e *editor) sourcesInUse() []network.Source {
	units := indexUnits(e.Network)
	var sources []network.Source
	for unit := range e.Network.Units() {
		for _, c := range unit.Connections {
			if c.Value != 0 && units[c.Owner] == nil {
				sources = append(sources, c.Source)
			}
		}
	}
	return sources
}

// drawNear draws a pixel or a cell close to another, in any channel.
func (e *editor) drawNear(source network.Source) (network.Source, bool) {
	shape := e.Network.ShapeOf(source.Owner)
	if shape.Len() == 0 {
		return source, false
	}
	row, column, _ := shape.Position(int(source.Index))
	row += e.random.IntN(2*nearby+1) - nearby
	column += e.random.IntN(2*nearby+1) - nearby
	source.Index = int32(shape.Index(row, column, e.random.IntN(shape.Channels)))
	return source, shape.Contains(row, column)
}

func indexUnits(net *network.Network) map[network.ID]*network.Unit {
	units := make(map[network.ID]*network.Unit, len(net.Hidden))
	for i := range net.Hidden {
		units[net.Hidden[i].ID] = &net.Hidden[i]
	}
	return units
}

// depthOf makes the outputs deeper than every hidden unit.
func depthOf(unit *network.Unit) int32 {
	if unit.ID == network.Features {
		return wiring.MaxDepth
	}
	return unit.Depth
}
