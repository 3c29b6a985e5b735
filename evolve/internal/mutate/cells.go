package mutate

import (
	"slices"

	"github.com/coppice/coppice/network"
)

// readCells gives cells new readers at weight zero: anywhere in a group that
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

// whisperCells gives the cells of a new group a few readers each. At weight
// zero they would leave its kernel without a gradient.
func (e *editor) whisperCells(owner network.ID) {
	const leastReaders, perCell = 8, 3
	units, cells := slices.Collect(e.Network.Units()), e.Network.ShapeOf(owner).Len()
	for range max(min(perCell*cells, e.room/4), leastReaders) {
		source := network.Source{Owner: owner, Index: int32(e.random.IntN(cells))}
		if connect(pick(e.random, units), source, whisper*float32(1-2*e.random.IntN(2))) {
			e.room = max(e.room-1, 0)
		}
	}
}

// changeStride doubles or halves the stride of a kernel that only units and
// pools read. Pools go on covering the same ground, and units read the nearest cell.
func (e *editor) changeStride() bool {
	group := e.drawGroup(func(group *network.Group) bool { return hasTaps(group) && !e.tapped(group.ID) })
	if group == nil || group.Shape().Len() == 1 {
		return false
	}
	pools := e.poolsOver(group.ID)
	// move takes a row or a column to the new grid.
	move, stride := func(at int) int { return at / 2 }, 2*group.Stride
	if group.Stride%2 == 0 && e.random.IntN(2) == 0 {
		move, stride = func(at int) int { return 2 * at }, group.Stride/2
		finer := 3 * cost(group)
		for _, pool := range pools {
			finer += 3 * cost(pool)
		}
		if finer > e.spare() {
			return false
		}
	} else if slices.ContainsFunc(pools, func(pool *network.Group) bool { return pool.Stride%2 == 1 && pool.Shape().Len() > 1 }) {
		return false
	}
	old := group.Shape()
	group.Height, group.Width, group.Stride = move(old.Height-1)+1, move(old.Width-1)+1, stride
	moveCell := func(source network.Source) network.Source {
		row, column, _ := old.Position(int(source.Index))
		return network.Source{Owner: source.Owner, Index: int32(group.Shape().Index(move(row), move(column), 0))}
	}
	for _, pool := range pools {
		pool.Pool = &network.Pool{Source: moveCell(pool.Pool.Source), Height: move(pool.Pool.Height-1) + 1, Width: move(pool.Pool.Width-1) + 1}
		if pool.Shape().Len() > 1 {
			pool.Stride = move(pool.Stride)
		}
	}
	e.redirect(group.ID, func(source network.Source) (network.Source, float32) { return moveCell(source), 1 })
	return true
}

// redirect gives every unit's connections from an owner another source, and
// scales their weights. Those that meet at one source add up.
func (e *editor) redirect(owner network.ID, to func(network.Source) (network.Source, float32)) {
	for unit := range e.Network.Units() {
		if !reads(unit.Connections, owner) {
			continue
		}
		old := slices.Clone(unit.Connections)
		unit.Connections = slices.DeleteFunc(unit.Connections, func(c network.Connection) bool { return c.Owner == owner })
		for _, c := range old {
			if c.Owner != owner {
				continue
			}
			source, factor := to(c.Source)
			if !connect(unit, source, factor*c.Value) {
				met := &unit.Connections[indexOf(unit.Connections, source)]
				met.Weight = network.Weight{Value: met.Value + factor*c.Value}
			}
		}
	}
}
