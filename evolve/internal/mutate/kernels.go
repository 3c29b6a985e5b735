package mutate

import (
	"cmp"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
)

// growKernels adds taps at weight zero beside those that kernels have, in the
// same channel or in another of its grid.
func (e *editor) growKernels() bool {
	grown := false
	spare := e.spare()
	for range 2 * len(e.Network.Groups) {
		place := e.random.IntN(len(e.Network.Groups))
		group := &e.Network.Groups[place]
		if !hasTaps(group) || group.Shape().Len() > spare {
			continue
		}
		source, _ := e.drawNear(pick(e.random, group.Taps).Source)
		source.Owner = pick(e.random, e.sameGrid(source.Owner))
		if e.mayTap(place, source) && indexOf(group.Taps, source) < 0 {
			group.Taps = append(group.Taps, network.Connection{Source: source})
			spare, grown = spare-group.Shape().Len(), true
		}
	}
	return grown
}

// mayTap reports whether the group at a place may have a tap from a source:
// the source comes before it, and the tap stays inside up to the last cell.
func (e *editor) mayTap(place int, source network.Source) bool {
	group, shape := &e.Network.Groups[place], e.Network.ShapeOf(source.Owner)
	row, column, _ := shape.Position(int(source.Index))
	return source.Index >= 0 && shape.Contains(row+(group.Height-1)*group.Stride, column+(group.Width-1)*group.Stride) &&
		!slices.ContainsFunc(e.Network.Groups[place:], func(later network.Group) bool { return later.ID == source.Owner })
}

// thinKernels drops the faintest tap of some kernels. A tap costs few bytes, so
// pruning spares it, and its connections would never come free for a better use.
func (e *editor) thinKernels() bool {
	// faint is a share of the length of the kernel.
	const faint = 0.08
	thinned := false
	for i := range e.Network.Groups {
		group := &e.Network.Groups[i]
		if !hasTaps(group) || e.random.IntN(2) == 0 {
			continue
		}
		least := slices.MinFunc(group.Taps, func(a, b network.Connection) int { return cmp.Compare(a.Value*a.Value, b.Value*b.Value) })
		if float64(max(least.Value, -least.Value)) < faint*norm(group.Taps) {
			k := indexOf(group.Taps, least.Source)
			group.Taps, thinned = slices.Delete(group.Taps, k, k+1), true
		}
	}
	return thinned
}

// copyUnit copies a part of a unit's field, or a random kernel, to every
// position of the image or of a bank. The copies are pooled and barely heard.
func (e *editor) copyUnit() bool {
	under := []network.ID{network.Features}
	if len(e.Network.Groups) > 0 && e.random.IntN(4) > 0 {
		under = e.sameGrid(pick(e.random, e.Network.Groups).ID)
	}
	// A child gets its parent's work, so a much larger one would be undertrained.
	allowed := allowance{min(e.spare()/2, 2*e.Size.Connections), e.Limit.Size / 8, 1 + e.random.IntN(2)}
	bank := e.addBank(under, allowed)
	if len(bank) == 0 {
		return false
	}
	for _, owner := range e.addPools(bank, 1+e.random.IntN(mostPooled)) {
		e.whisperCells(owner)
	}
	return true
}

// addKernel widens a bank by a twin of one of its kernels, with the twin's own
// pools. The two divide their readers' attention, and are free to diverge.
func (e *editor) addKernel() bool {
	original := e.drawGroup(hasTaps)
	if original == nil {
		return false
	}
	before := e.Network.Clone()
	e.splitGroup(original.ID)
	if e.spare() < 0 {
		*e.Network = *before
		return false
	}
	return true
}

// splitGroup puts a twin behind a group, has it read wherever the group is
// read, and returns its ID.
func (e *editor) splitGroup(id network.ID) network.ID {
	net := e.Network
	twinID := wiring.NewID(net, e.random)
	place := slices.IndexFunc(net.Groups, func(group network.Group) bool { return group.ID == id })
	net.Groups = slices.Insert(net.Groups, place+1, net.Groups[place].Clone())
	net.Groups[place+1].ID = twinID
	// Each reader goes mostly to one of the two, so that pruning can part them.
	divide := func(connections []network.Connection) []network.Connection {
		for i, c := range connections {
			if c.Owner == id {
				moved := c.Value * pick(e.random, []float32{0.1, 0.9})
				connections[i].Weight = network.Weight{Value: c.Value - moved}
				c.Owner, c.Weight = twinID, network.Weight{Value: moved}
				connections = append(connections, c)
			}
		}
		return connections
	}
	for unit := range net.Units() {
		unit.Connections = divide(unit.Connections)
	}
	var pools []network.ID
	for i := range net.Groups {
		group := &net.Groups[i]
		group.Taps = divide(group.Taps)
		if group.Pool != nil && group.Pool.Owner == id {
			pools = append(pools, group.ID)
		}
	}
	for _, pool := range pools {
		twinPool := e.splitGroup(pool)
		net.Groups[slices.IndexFunc(net.Groups, func(group network.Group) bool { return group.ID == twinPool })].Pool.Owner = twinID
	}
	return twinID
}
