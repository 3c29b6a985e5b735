package networktest

import (
	"slices"

	"github.com/coppice/coppice/network"
)

// addGroup adds a convolution or a pool over the image or earlier groups.
func (b *builder) addGroup() {
	owners := []network.ID{b.owner()}
	pools := b.IntN(4) == 0
	if other := b.owner(); !pools && other != owners[0] {
		owners = append(owners, other)
		slices.Sort(owners)
	}
	height, width := b.Shape.Height, b.Shape.Width
	for _, owner := range owners {
		height, width = min(height, b.ShapeOf(owner).Height), min(width, b.ShapeOf(owner).Width)
	}
	rows, columns := 1+b.IntN(min(3, height)), 1+b.IntN(min(3, width))
	group := network.Group{ID: b.newID(), Stride: 1 + b.IntN(2)}
	group.Height, group.Width = (height-rows)/group.Stride+1, (width-columns)/group.Stride+1
	if pools {
		corner := network.Source{Owner: owners[0], Index: int32(b.IntN(b.ShapeOf(owners[0]).Channels))}
		group.Pool = &network.Pool{Source: corner, Height: rows, Width: columns}
	} else {
		group.Activation, group.Bias, group.Taps = b.activation(), b.bias(), b.taps(owners, rows, columns)
	}
	b.Groups = append(b.Groups, group)
	b.offer(group.ID, group.Height*group.Width)
}

func (b *builder) owner() network.ID {
	if i := b.IntN(len(b.Groups) + 1); i < len(b.Groups) {
		return b.Groups[i].ID
	}
	return network.Features
}

// taps covers most of a window on each owner.
func (b *builder) taps(owners []network.ID, rows, columns int) []network.Connection {
	var taps []network.Connection
	for _, owner := range owners {
		shape := b.ShapeOf(owner)
		for place := range rows * columns {
			if len(taps) == 0 || b.IntN(4) > 0 {
				index := shape.Index(place/columns, place%columns, b.IntN(shape.Channels))
				source := network.Source{Owner: owner, Index: int32(index)}
				taps = append(taps, network.Connection{Source: source, Weight: b.weight(rows * columns)})
			}
		}
	}
	return taps
}
