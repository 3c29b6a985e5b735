package mutate

import (
	"math"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
)

// convolve puts one or two new banks of kernels on the image, or one on a bank
// that is there already, and new units on top. A kernel is worth most among
// others, and with readers that have nothing else to read.
func (e *editor) convolve() bool {
	if !e.groupsPay() || e.Network.Mixer != nil && e.KeepMixer {
		return false
	}
	before := e.Network.Clone()
	// Switch Nets often beat sparse graphs on images, and would leave no
	// lineage to try a convolution. Their units have no fields to copy.
	if before.Mixer != nil {
		e.Network.Mixer, e.Network.Hidden = nil, nil
	}
	under := []network.ID{network.Features}
	if len(before.Groups) > 0 {
		// A lineage that has its convolutions is mostly left to refine them.
		if e.random.IntN(3) > 0 {
			return false
		}
		if e.random.IntN(2) == 0 {
			under = e.sameGrid(pick(e.random, before.Groups).ID)
		}
	}
	e.keepGroupsUnder(under)
	top := e.addBanks(under)
	if len(top) == 0 {
		*e.Network = *before
		return false
	}
	e.replaceUnits(top)
	return true
}

// keepGroupsUnder removes every group but some owners and what they read.
func (e *editor) keepGroupsUnder(owners []network.ID) {
	needed := slices.Clone(owners)
	for _, group := range slices.Backward(e.Network.Groups) {
		if slices.Contains(needed, group.ID) {
			for _, tap := range e.Network.Kernel(&group) {
				needed = append(needed, tap.Owner)
			}
		}
	}
	e.Network.Groups = slices.DeleteFunc(e.Network.Groups, func(group network.Group) bool { return !slices.Contains(needed, group.ID) })
}

// addBanks stacks banks and pools on some owners, and returns the topmost.
func (e *editor) addBanks(under []network.ID) []network.ID {
	// The other connections are for the kernels to grow into, and the other bytes for the units.
	allowed := allowance{e.spare() * 9 / 10, e.Limit.Size * 2 / 5, mostKernels}
	if under[0] == network.Features && e.random.IntN(2) == 0 {
		first := allowance{allowed.connections * 3 / 5, allowed.bytes / 3, mostKernels}
		under = e.addBank(under, first)
		if len(under) == 0 {
			return nil
		}
		shape := e.Network.ShapeOf(under[0])
		under = e.addPools(under, max(shape.Height/2, shape.Width/2, mostPooled))
		allowed = allowance{e.spare() * 9 / 10, allowed.bytes - first.bytes, mostKernels}
	}
	bank := e.addBank(under, allowed)
	if len(bank) == 0 {
		return nil
	}
	// Each cell on top needs several readers, at a byte or two each.
	const bytesPerCell = 12
	sides := min(1+int(math.Sqrt(float64(e.Limit.Size)/float64(bytesPerCell*len(bank)))), mostPooled)
	return e.addPools(bank, 1+max(e.random.IntN(sides), e.random.IntN(sides)))
}

// replaceUnits puts one fully connected layer between the top groups and the
// outputs, for the cycle to prune. The old units are wired for other sources,
// and take longer to retrain than new ones take to train.
func (e *editor) replaceUnits(top []network.ID) {
	const leastWidth = 8
	net, size := e.Network, float64(e.Limit.Size)
	shape := net.ShapeOf(top[0])
	cells := window{top, shape, shape.Height, shape.Width}.sources()
	// That is about three times the connections that will be left.
	width := max(int(min(1.5*size/float64(len(cells)), 0.75*math.Sqrt(size))), leastWidth)
	net.Hidden = nil
	var hidden []network.Source
	for range width {
		unit := network.Unit{
			ID: wiring.NewID(net, e.random), Depth: wiring.MaxDepth / 2,
			Activation: network.ReLU, Connections: wiring.Connect(cells, 1, e.random),
		}
		net.Hidden, hidden = append(net.Hidden, unit), append(hidden, network.Source{Owner: unit.ID})
	}
	for i := range net.Outputs {
		net.Outputs[i] = network.Unit{Connections: wiring.Connect(hidden, 1, e.random)}
	}
	e.room = 0
}
