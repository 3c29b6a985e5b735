package mutate

import (
	"math"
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
// and makes them all cells of a first bank with that unit's weights.
func (e *editor) tieUnits() bool {
	const tries = 4
	if len(e.Network.Banks) > 0 {
		return false
	}
	// One tap is a shifted copy of any other.
	pixelReaders := slices.DeleteFunc(slices.Clone(e.Network.Hidden), func(unit network.Unit) bool {
		return len(unit.Connections) < 2 || slices.ContainsFunc(unit.Connections, func(c network.Connection) bool {
			return c.Owner != network.Features
		})
	})
	for _, i := range e.random.Perm(len(pixelReaders))[:min(tries, len(pixelReaders))] {
		var copies []shiftedCopy
		for _, other := range pixelReaders {
			if found, alike := e.match(&pixelReaders[i], &other); alike {
				copies = append(copies, found)
			}
		}
		if len(copies) > 1 {
			e.gather(&pixelReaders[i], copies)
			return true
		}
	}
	return false
}

// match looks for the shift under which an original's weights best fit another unit's.
func (e *editor) match(original, other *network.Unit) (best shiftedCopy, alike bool) {
	const leastCosine = 0.85
	shape := e.Network.Shape
	products := map[[2]int]float64{}
	var shifts [][2]int // the keys, in a fixed order
	for _, from := range original.Connections {
		row, column, channel := shape.Position(int(from.Index))
		for _, to := range other.Connections {
			if toRow, toColumn, toChannel := shape.Position(int(to.Index)); toChannel == channel {
				shift := [2]int{toRow - row, toColumn - column}
				products[shift] += float64(from.Value) * float64(to.Value)
				shifts = append(shifts, shift)
			}
		}
	}
	length := norm(original.Connections)
	most := leastCosine * length * norm(other.Connections)
	for _, shift := range shifts {
		leaves := func(c network.Connection) bool {
			row, column, _ := shape.Position(int(c.Index))
			return !shape.Contains(row+shift[0], column+shift[1])
		}
		if products[shift] > most && !slices.ContainsFunc(original.Connections, leaves) {
			most, alike = products[shift], true
			best = shiftedCopy{other.ID, shift[0], shift[1], float32(most / (length * length))}
		}
	}
	return best, alike
}

// gather replaces the copies of an original by a bank of one channel, whose window
// is the box around the original's field.
func (e *editor) gather(original *network.Unit, copies []shiftedCopy) {
	net, image := e.Network, e.Network.Shape
	top, left, bottom, right := image.Height, image.Width, 0, 0
	for _, c := range original.Connections {
		row, column, _ := image.Position(int(c.Index))
		top, left, bottom, right = min(top, row), min(left, column), max(bottom, row), max(right, column)
	}
	window := network.Shape{Height: bottom - top + 1, Width: right - left + 1, Channels: image.Channels}
	channel := network.Channel{Scale: network.Weight{Value: 1}, Bias: original.Bias, Spread: 1, Step: 1, Weights: make([]network.Weight, window.Len())}
	for _, c := range original.Connections {
		row, column, depth := image.Position(int(c.Index))
		channel.Weights[window.Index(row-top, column-left, depth)].Value = c.Value
	}
	bank := network.Bank{
		ID: wiring.NewID(net, e.random), Kind: network.Full, Bits: net.Bits, Channels: []network.Channel{channel},
		Rows: network.Slide{Window: window.Height, Stride: 1, Dilation: 1}, Columns: network.Slide{Window: window.Width, Stride: 1, Dilation: 1},
	}
	net.Banks = []network.Bank{bank}
	for _, c := range copies {
		cell := network.Source{Owner: bank.ID, Index: int32(bank.Over(image).Index(top+c.down, left+c.right, 0))}
		e.redirect(c.id, func(network.Source) (network.Source, float32) { return cell, c.scale })
		net.Hidden = slices.DeleteFunc(net.Hidden, func(unit network.Unit) bool { return unit.ID == c.id })
	}
}

func norm(connections []network.Connection) float64 {
	var squares float64
	for _, c := range connections {
		squares += float64(float64(c.Value) * float64(c.Value))
	}
	return math.Sqrt(squares)
}
