package dataset

import (
	"slices"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// layout encodes raw rows and transposes them into tiles.
type layout struct {
	schema    *network.Schema
	encodings []network.Encoding
}

// newLayout serves rows whose categories are numbered as in read.
func newLayout(read, fitted *network.Schema) layout {
	encodings := fitted.Encodings()
	for i, encoding := range encodings {
		if encoding.Form == network.Equals {
			category := fitted.Columns[encoding.Column].Categories[int(encoding.Mean)]
			encodings[i].Mean = float32(slices.Index(read.Columns[encoding.Column].Categories, category))
		}
	}
	return layout{fitted, encodings}
}

func (l layout) part(r *rows, order []int32) Part {
	part := Part{Rows: len(order)}
	for chosen := range slices.Chunk(order, kernel.Rows) {
		tile := Tile{Tile: l.inputs(r, chosen), Rows: len(chosen)}
		for i, row := range chosen {
			tile.Targets[i] = r.targets[row]
			if l.schema.Task == network.Regress {
				tile.Targets[i] = (r.targets[row] - l.schema.TargetMean) / l.schema.TargetSpread
			}
		}
		part.Tiles = append(part.Tiles, tile)
	}
	return part
}

func (l layout) inputs(r *rows, chosen []int32) network.Tile {
	if r.bytes != nil {
		lanes := make([][kernel.Rows]uint8, len(l.encodings))
		for i, row := range chosen {
			for input, pixel := range r.bytes[row] {
				lanes[input][i] = pixel
			}
		}
		return network.Tile{Bytes: lanes, Scale: l.schema.PixelScale}
	}
	lanes := make([]kernel.Lane, len(l.encodings))
	for i, row := range chosen {
		raw := r.floats[row]
		for input, encoding := range l.encodings {
			lanes[input][i] = encoding.Encode(raw[encoding.Column])
		}
	}
	return network.Tile{Floats: lanes}
}
