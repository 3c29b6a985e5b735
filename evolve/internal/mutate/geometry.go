package mutate

import (
	"slices"

	"github.com/coppice/coppice/network"
)

// geometryMutations make and reshape convolution groups. Those that free
// connections come before those that spend them.
var geometryMutations = []mutation{
	{"convolve", 0.4, disruptive, (*editor).convolve},
	{"tie_units", 0.05, structural, onImages((*editor).tieUnits)},
	{"untie", 0.02, structural, onImages((*editor).untie)},
	{"stride", 0.03, structural, onImages((*editor).changeStride)},
	{"thin_kernel", 0.3, structural, onImages((*editor).thinKernels)},
	{"copy_unit", 0.05, structural, onImages((*editor).copyUnit)},
	{"add_kernel", 0.2, structural, onImages((*editor).addKernel)},
	{"grow_kernel", 0.4, routine, onImages((*editor).growKernels)},
	{"read_cells", 0.9, routine, onImages((*editor).readCells)},
}

// groupsPay reports whether the search has a use for groups. They save bytes
// but no multiply-adds, so a search by connections has none.
func (e *editor) groupsPay() bool {
	return e.Geometry && e.Tying && e.Limit.Measure == network.ByBytes
}

// onImages confines a mutation to trained networks that see the image itself.
func onImages(apply func(*editor) bool) func(*editor) bool {
	return func(e *editor) bool {
		return e.groupsPay() && e.Network.Mixer == nil && !e.Disrupted && apply(e)
	}
}

// spare is how many more connections the groups may have. Pruning by bytes
// does not see connections, so every cell counts as if it were read, and the
// units keep about as many as they have bytes for.
func (e *editor) spare() int {
	spare := min(e.Limit.Connections-min(e.Limit.Size, e.Limit.Connections/2), network.MaxCells)
	for i := range e.Network.Groups {
		spare -= cost(&e.Network.Groups[i])
	}
	return spare
}

// cost is the connections of all of a group's cells.
func cost(group *network.Group) int {
	if group.Pool != nil {
		return group.Shape().Len() * group.Pool.Height * group.Pool.Width
	}
	return group.Shape().Len() * len(group.Taps)
}

// places is how often a window fits along a side.
func places(side, window, stride int) int { return (side-window)/stride + 1 }

// sameGrid lists the groups that have an owner's grid of cells, and so can be
// the channels of one kernel. The image is alone on its grid.
func (e *editor) sameGrid(owner network.ID) []network.ID {
	if owner == network.Features {
		return []network.ID{owner}
	}
	var owners []network.ID
	shape := e.Network.ShapeOf(owner)
	for _, group := range e.Network.Groups {
		if group.Shape() == shape {
			owners = append(owners, group.ID)
		}
	}
	return owners
}

// drawGroup draws one of the groups that suit, or returns nil.
func (e *editor) drawGroup(suits func(*network.Group) bool) *network.Group {
	for _, i := range e.random.Perm(len(e.Network.Groups)) {
		if group := &e.Network.Groups[i]; suits(group) {
			return group
		}
	}
	return nil
}

func hasTaps(group *network.Group) bool { return len(group.Taps) > 0 }

// reads reports whether any of the connections comes from an owner.
func reads(connections []network.Connection, owner network.ID) bool {
	return slices.ContainsFunc(connections, func(c network.Connection) bool { return c.Owner == owner })
}

// tapped reports whether a kernel reads an owner.
func (e *editor) tapped(owner network.ID) bool {
	return slices.ContainsFunc(e.Network.Groups, func(group network.Group) bool { return reads(group.Taps, owner) })
}

// poolsOver lists the pools that read an owner.
func (e *editor) poolsOver(owner network.ID) []*network.Group {
	var pools []*network.Group
	for i := range e.Network.Groups {
		if group := &e.Network.Groups[i]; group.Pool != nil && group.Pool.Owner == owner {
			pools = append(pools, group)
		}
	}
	return pools
}

func (e *editor) removeGroup(id network.ID) {
	e.Network.Groups = slices.DeleteFunc(e.Network.Groups, func(group network.Group) bool { return group.ID == id })
}
