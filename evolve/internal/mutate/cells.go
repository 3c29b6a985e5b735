package mutate

import (
	"slices"

	"github.com/coppice/coppice/network"
)

// readCells gives cells new readers at weight zero: anywhere in a bank or a group that
// units read, or at a place that the unit reads in another channel.
func (e *editor) readCells() bool {
	var cells []network.Source
	for _, source := range e.sourcesInUse() {
		if source.Owner != network.Features {
			cells = append(cells, source)
		}
	}
	if len(cells) == 0 {
		return false
	}
	return e.grow(e.take(0.4), func(unit *network.Unit) (network.Source, bool) {
		source := pick(e.random, cells)
		shape := e.Network.ShapeOf(source.Owner)
		source.Index = int32(e.random.IntN(shape.Len()))
		if len(unit.Connections) > 0 {
			if own := pick(e.random, unit.Connections); own.Owner != network.Features && e.Network.ShapeOf(own.Owner) == shape {
				source.Index = own.Index
			}
		}
		return source, true
	})
}

// redirect gives every unit's connections from an owner another source, and
// scales their weights. Those that meet at one source add up.
func (e *editor) redirect(owner network.ID, to func(network.Source) (network.Source, float32)) {
	for unit := range e.Network.Units() {
		old := slices.Clone(unit.Connections)
		unit.Connections = slices.DeleteFunc(unit.Connections, func(c network.Connection) bool { return c.Owner == owner })
		for _, c := range old {
			if c.Owner != owner {
				continue
			}
			source, factor := to(c.Source)
			if !connect(unit, source, factor*c.Value) {
				met := &unit.Connections[slices.IndexFunc(unit.Connections, func(c network.Connection) bool { return c.Source == source })]
				met.Weight = network.Weight{Value: met.Value + factor*c.Value}
			}
		}
	}
}
