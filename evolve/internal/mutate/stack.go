package mutate

import (
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

// stackMutations make and reshape banks. Those that free bytes come before the
// one that spends them on channels.
var stackMutations = []mutation{
	{NewDesign, 0.1, disruptive, (*editor).convolve},
	{"tie_units", 0.05, structural, onImages((*editor).tieUnits)},
	{"stride", 0.2, disruptive, onStacks((*editor).changeStride)},
	{"bank_kind", 0.15, disruptive, onStacks((*editor).changeKind)},
	{"remove_bank", 0.1, disruptive, onStacks((*editor).removeBank)},
	{"add_bank", 0.08, structural, onStacks((*editor).addBank)},
	{"thin_kernel", 0.04, structural, onStacks((*editor).thinWindow)},
	{"grow_kernel", 0.04, structural, onStacks((*editor).growWindow)},
	{"bits", 0.15, structural, (*editor).changeBits},
	{"add_kernel", 0.5, routine, onStacks((*editor).addChannels)},
	{"read_cells", 0.9, routine, (*editor).readCells},
}

// NewDesign names the mutation that starts a stack again.
const NewDesign = "convolve"

// mostExcess is how far a mutation may take a stack past its bytes, for the cycle to cut back.
const mostExcess = 1.3

// Fits returns a test of whether a quantised network is within a limit.
func Fits(schema *network.Schema, limit fitness.Limit) func(*network.Network) bool {
	return func(net *network.Network) bool { return limit.Admits(pack.Measure(net, schema)) }
}

// NewStack draws designs until one has a use for most of a limit's bytes, which
// many have not where RAM or connections run out first. It returns the fullest,
// or nil if none fits at all.
func NewStack(schema *network.Schema, limit fitness.Limit, random *rand.Rand) (fullest *network.Network) {
	const tries, full = 12, 0.85
	most := 0.0
	for try := 0; try < tries && most < full; try++ {
		// Where RAM is short the front end stays, or the cheapest would always leave room for the fullest stack.
		if schema.IsSignal() && (fullest == nil || limit.RAM == 0) {
			schema = WithinRAM(schema, wiring.DrawFrontEnd(schema, random), limit.RAM)
		}
		net := wiring.Stack(schema, wiring.DrawStack(schema, random), Fits(schema, limit), random)
		if net == nil {
			continue
		}
		size := pack.Measure(net, schema)
		if share := float64(size.Bytes) / float64(limit.Goal(size)); share > most {
			fullest, most = net, share
		}
	}
	return fullest
}

// WithinRAM puts a schema behind a front end, which it first makes leaner until that fits a limit.
func WithinRAM(schema *network.Schema, f *network.FrontEnd, limit int) *network.Schema {
	behind := schema.Behind(f)
	if leaner := wiring.Leaner(schema, f); limit > 0 && leaner != nil {
		empty := wiring.Empty(behind)
		empty.Bits = network.MostBits
		// The network takes turns with the transform, and so has that room too.
		if pack.Measure(empty, behind).RAM > limit {
			return WithinRAM(schema, leaner, limit)
		}
	}
	return behind
}

// convolve starts a stack's lineage again from a new design.
func (e *editor) convolve() bool {
	if e.Network.Family() != network.Stack {
		return false
	}
	net := NewStack(e.Schema, e.Limit, e.random)
	if net != nil {
		*e.Network, e.Size, e.room = *net, pack.Measure(net, e.Schema), 0
	}
	return net != nil
}

// onStacks is onImages for a mutation that needs banks.
func onStacks(edit func(*editor) bool) func(*editor) bool {
	apply := onImages(edit)
	return func(e *editor) bool { return len(e.Network.Banks) > 0 && apply(e) }
}

// onImages tries an edit of the banks a few times, where the search has a use for them.
func onImages(edit func(*editor) bool) func(*editor) bool {
	const tries = 4
	return func(e *editor) bool {
		for try := 0; try < tries && e.Stacks && e.Network.Mixer == nil; try++ {
			if e.attempt(edit) {
				return true
			}
		}
		return false
	}
}

// attempt undoes an edit that fails, or that leaves the network unsound or beyond
// what pruning can mend. Pruning goes by bytes, and sees neither RAM nor connections.
func (e *editor) attempt(edit func(*editor) bool) bool {
	before := e.Network.Clone()
	if edit(e) && e.refit(before) && e.Network.Validate() == nil {
		size, limit := pack.Measure(e.Network, e.Schema), e.Limit
		limit.Size, limit.Flash = int(mostExcess*float64(limit.Size)), int(mostExcess*float64(limit.Flash))
		if limit.Admits(size) {
			e.Size = size
			return true
		}
	}
	*e.Network = *before
	return false
}

// refit follows an edit that may have changed the grids. A window that covered a
// whole grid still does, and a unit reads the cell nearest to where it did.
func (e *editor) refit(before *network.Network) bool {
	net, oldGrids, grid := e.Network, before.Grids(), e.Network.Shape
	for i := range net.Banks {
		bank := &net.Banks[i]
		old := slices.IndexFunc(before.Banks, func(b network.Bank) bool { return b.ID == bank.ID })
		if old >= 0 && covers(bank, oldGrids[old]) {
			rows, columns := bank.Rows.Window, bank.Columns.Window
			setWindow(bank, grid.Height, grid.Width, func(row, column int) (int, int) { return row * rows / grid.Height, column * columns / grid.Width })
		}
		grid = bank.Over(grid)
		if grid.Len() == 0 {
			return false
		}
		if old >= 0 && (grid.Height != oldGrids[old+1].Height || grid.Width != oldGrids[old+1].Width) {
			from := oldGrids[old+1]
			e.redirect(bank.ID, func(cell network.Source) (network.Source, float32) {
				row, column, channel := from.Position(int(cell.Index))
				cell.Index = int32(grid.Index(row*grid.Height/from.Height, column*grid.Width/from.Width, channel))
				return cell, 1
			})
		}
	}
	return true
}

// covers reports whether a bank has one position, whose window is the whole grid that it reads.
func covers(bank *network.Bank, grid network.Shape) bool {
	return bank.Taps() > 1 && bank.Rows.Covers(grid.Height) && bank.Columns.Covers(grid.Width)
}

// setWindow gives a bank another window. Each tap takes the weights of the old
// one that from names, or zeros if that lies outside the old window.
func setWindow(bank *network.Bank, rows, columns int, from func(row, column int) (int, int)) {
	old := network.Shape{Height: bank.Rows.Window, Width: bank.Columns.Window}
	for c := range bank.Channels {
		channel := &bank.Channels[c]
		old.Channels = len(channel.Weights) / bank.Taps()
		weights := make([]network.Weight, rows*columns*old.Channels)
		for tap := range rows * columns {
			if row, column := from(tap/columns, tap%columns); old.Contains(row, column) {
				copy(weights[tap*old.Channels:][:old.Channels], channel.Weights[old.Index(row, column, 0):])
			}
		}
		channel.Weights = weights
	}
	bank.Rows.Window, bank.Columns.Window = rows, columns
}

// drawBank draws the place of one of the banks that suit, or returns -1.
func (e *editor) drawBank(suits func(bank *network.Bank, in network.Shape) bool) int {
	grids := e.Network.Grids()
	for _, i := range e.random.Perm(len(e.Network.Banks)) {
		if suits(&e.Network.Banks[i], grids[i]) {
			return i
		}
	}
	return -1
}
