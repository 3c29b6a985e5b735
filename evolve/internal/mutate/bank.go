package mutate

import (
	"math"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
)

const (
	// A bank is worth its name from leastKernels on.
	leastKernels, mostKernels = 4, 24
	// mostTaps bounds a new kernel; over many channels it starts sparse.
	mostTaps = 25
	// About what a tap takes in the packed form, and a group with its pool.
	tapBytes, groupBytes = 2, 12
	// kernelLength is the norm of a new kernel, which roughly makes up for its ReLU.
	kernelLength = 1.5
	// mostPooled is the longest side of a new pool's grid.
	mostPooled = 6
)

// allowance is what a new bank may spend.
type allowance struct{ connections, bytes, kernels int }

// window is what the first cell of a new group may read: the top left corner
// of some owners that have one shape.
type window struct {
	owners        []network.ID
	shape         network.Shape
	height, width int
}

func (w window) sources() []network.Source {
	var sources []network.Source
	for _, owner := range w.owners {
		for row := range w.height {
			for offset := range w.width * w.shape.Channels {
				sources = append(sources, network.Source{Owner: owner, Index: int32(w.shape.Index(row, 0, 0) + offset)})
			}
		}
	}
	return sources
}

// addBank adds as many kernels of one random placement over some owners as the
// allowance pays for, with connections left for a pool, and returns their IDs.
func (e *editor) addBank(under []network.ID, allowed allowance) []network.ID {
	const draws = 8
	var field window
	var group network.Group
	var taps, kernels int
	for draw := 0; draw < draws && kernels < min(leastKernels, allowed.kernels); draw++ {
		field, group = e.drawPlacement(under)
		taps = min(len(field.sources()), mostTaps)
		kernels = min(allowed.kernels, allowed.connections/(group.Shape().Len()*(taps+2)), allowed.bytes/(groupBytes+tapBytes*taps))
	}
	var bank []network.ID
	for range kernels {
		group.ID, group.Taps = wiring.NewID(e.Network, e.random), e.drawKernel(field, taps)
		e.Network.Groups, bank = append(e.Network.Groups, group), append(bank, group.ID)
	}
	return bank
}

// drawPlacement draws a window and a stride, and returns a group without taps
// that slides the window all over its owners.
func (e *editor) drawPlacement(under []network.ID) (window, network.Group) {
	shape := e.Network.ShapeOf(under[0])
	// A grid that is already small is not thinned, and a large one more so.
	longest := max(shape.Height, shape.Width)
	stride := 1 + e.random.IntN(max(min(longest/4, 2), longest/12, 1))
	side := 2 + e.random.IntN(2)
	if under[0] == network.Features {
		side = 3 + max(e.random.IntN(3), e.random.IntN(3))
	}
	side = max(side, stride+1)
	field := window{under, shape, min(side, shape.Height), min(side, shape.Width)}
	return field, network.Group{
		Height: places(shape.Height, field.height, stride), Width: places(shape.Width, field.width, stride),
		Stride: stride, Activation: network.ReLU,
	}
}

// drawKernel returns random taps within a window, half of the time laid over a
// part of a trained unit's field. They sum to zero: what they read is seldom
// negative, so any other kernel would start always on or always off.
func (e *editor) drawKernel(field window, count int) []network.Connection {
	sources := field.sources()
	e.random.Shuffle(len(sources), func(i, j int) { sources[i], sources[j] = sources[j], sources[i] })
	var taps []network.Connection
	if e.random.IntN(2) == 0 {
		taps = e.cutField(field)
		taps = taps[:min(len(taps), count)]
		normalize(taps, 2)
	}
	for _, tap := range wiring.Connect(sources, math.Sqrt(float64(len(sources))/float64(count)), e.random) {
		if len(taps) < count && indexOf(taps, tap.Source) < 0 {
			taps = append(taps, tap)
		}
	}
	if len(taps) > 1 {
		var mean float32
		for _, tap := range taps {
			mean += tap.Value / float32(len(taps))
		}
		for i := range taps {
			taps[i].Value -= mean
		}
	}
	normalize(taps, kernelLength)
	return taps
}

// cutField lays a window over the field of a random unit, and returns the
// weights under it as taps.
func (e *editor) cutField(field window) []network.Connection {
	if len(e.Network.Hidden) == 0 {
		return nil
	}
	inside := slices.DeleteFunc(slices.Clone(pick(e.random, e.Network.Hidden).Connections), func(c network.Connection) bool {
		return !slices.Contains(field.owners, c.Owner)
	})
	if len(inside) == 0 {
		return nil
	}
	top, left, _ := field.shape.Position(int(pick(e.random, inside).Index))
	top, left = top-field.height/2, left-field.width/2
	var taps []network.Connection
	for _, c := range inside {
		row, column, channel := field.shape.Position(int(c.Index))
		if (network.Shape{Height: field.height, Width: field.width}).Contains(row-top, column-left) {
			c.Index, c.Weight = int32(field.shape.Index(row-top, column-left, channel)), network.Weight{Value: c.Value}
			taps = append(taps, c)
		}
	}
	return taps
}

// addPools averages each of some groups down to one grid, of at most side by
// side cells, and returns the pools' IDs. A grid that small already stays as it is.
func (e *editor) addPools(bank []network.ID, side int) []network.ID {
	shape := e.Network.ShapeOf(bank[0])
	stride := max(shape.Height, shape.Width)/(side+1) + 1
	if stride == 1 {
		return bank
	}
	// The windows overlap by what the stride leaves over, so no cell is left out.
	height, width := max(shape.Height/stride, 1), max(shape.Width/stride, 1)
	pool := network.Pool{Height: shape.Height - (height-1)*stride, Width: shape.Width - (width-1)*stride}
	group := network.Group{Height: height, Width: width, Stride: stride, Pool: &pool}
	if len(bank)*cost(&group) > e.spare() {
		return bank
	}
	var pools []network.ID
	for _, owner := range bank {
		group.ID, pool.Owner = wiring.NewID(e.Network, e.random), owner
		e.Network.Groups, pools = append(e.Network.Groups, group.Clone()), append(pools, group.ID)
	}
	return pools
}

func indexOf(connections []network.Connection, source network.Source) int {
	return slices.IndexFunc(connections, func(c network.Connection) bool { return c.Source == source })
}

// norm is the Euclidean length of the weights.
func norm(connections []network.Connection) float64 {
	sum := 0.0
	for _, c := range connections {
		sum += float64(c.Value) * float64(c.Value)
	}
	return math.Sqrt(sum)
}

func normalize(connections []network.Connection, length float64) {
	if present := norm(connections); present > 0 {
		for i := range connections {
			connections[i].Value = float32(float64(connections[i].Value) * length / present)
		}
	}
}
