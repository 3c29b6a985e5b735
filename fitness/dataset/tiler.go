package dataset

import (
	"slices"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// tiler encodes raw rows and transposes them into tiles.
type tiler struct {
	schema    *network.Schema
	encodings network.Encodings
}

// newTiler serves rows whose categories are numbered as in read.
func newTiler(read, fitted *network.Schema) tiler {
	encodings := fitted.Encodings()
	for i, encoding := range encodings {
		if encoding.Form == network.Equals {
			category := fitted.Columns[encoding.Column].Categories[int(encoding.Mean)]
			encodings[i].Mean = float32(slices.Index(read.Columns[encoding.Column].Categories, category))
		}
	}
	return tiler{fitted, encodings}
}

func (t tiler) part(r *rows, order []int32) Part {
	part := Part{Rows: len(order)}
	for chosen := range slices.Chunk(order, kernel.Rows) {
		tile := Tile{Tile: t.inputs(r, chosen), Rows: len(chosen)}
		for i, row := range chosen {
			tile.Targets[i] = r.targets[row]
			if t.schema.Task == network.Regress {
				tile.Targets[i] = (r.targets[row] - t.schema.TargetMean) / t.schema.TargetSpread
			}
		}
		part.Tiles = append(part.Tiles, tile)
	}
	return part
}

func (t tiler) inputs(r *rows, chosen []int32) network.Tile {
	if r.bytes != nil {
		lanes := make([][kernel.Rows]uint8, len(t.encodings))
		for i, row := range chosen {
			for input, pixel := range r.bytes[row] {
				lanes[input][i] = pixel
			}
		}
		return network.Tile{Bytes: lanes, Scale: t.schema.PixelScale}
	}
	lanes := make([]kernel.Lane, len(t.encodings))
	for i, row := range chosen {
		raw := r.floats[row]
		for input := range t.encodings {
			lanes[input][i] = t.encodings.Encode(input, raw)
		}
	}
	return network.Tile{Floats: lanes}
}
