package fitness

import (
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// withFeatures returns up to so many tiles, from all over a part of signals, with a front end's
// features for their inputs. Any other part is returned as it is.
func withFeatures(part dataset.Part, frontEnd *network.FrontEnd, tiles int) (chosen dataset.Part) {
	if frontEnd == nil {
		return part
	}
	features, count := newFeaturer(frontEnd), min(tiles, len(part.Tiles))
	for i := range count {
		from := &part.Tiles[i*len(part.Tiles)/count]
		tile := dataset.Tile{Tile: *features.inputs(from), Rows: from.Rows, Targets: from.Targets}
		tile.Floats = slices.Clone(tile.Floats)
		chosen.Tiles, chosen.Rows = append(chosen.Tiles, tile), chosen.Rows+tile.Rows
	}
	return chosen
}

// sampleOf returns two copies of that many tiles of rows, spread evenly over a part.
// The rows of a small part come several times, and so meet several other rows' values.
func sampleOf(part dataset.Part, tiles int) (first, second dataset.Part) {
	rows := tiles * kernel.Rows
	if rows > part.Rows {
		rows -= rows % part.Rows
	}
	source := func(row int) int { return int(int64(row) * int64(part.Rows) / int64(rows)) }
	like := &part.Tiles[0]
	sample := func() dataset.Part {
		s := dataset.Part{Rows: rows}
		for start := 0; start < rows; start += kernel.Rows {
			tile := dataset.Tile{Tile: like.Tile, Rows: min(rows-start, kernel.Rows)}
			if like.Bytes != nil {
				tile.Bytes = make([][kernel.Rows]uint8, len(like.Bytes))
			} else {
				tile.Floats = kernel.Lanes(len(like.Floats))
			}
			for row := range tile.Rows {
				from := source(start + row)
				tile.Targets[row] = part.Tiles[from/kernel.Rows].Targets[from%kernel.Rows]
			}
			s.Tiles = append(s.Tiles, tile)
		}
		for input := range len(like.Bytes) + len(like.Floats) {
			copyInput(s, part, input, source)
		}
		return s
	}
	return sample(), sample()
}

// copyInput gives each row of a part the value that an input has in some row of another.
func copyInput(to, from dataset.Part, input int, source func(row int) int) {
	for row := range to.Rows {
		other := source(row)
		into, out := &to.Tiles[row/kernel.Rows], &from.Tiles[other/kernel.Rows]
		if into.Bytes != nil {
			into.Bytes[input][row%kernel.Rows] = out.Bytes[input][other%kernel.Rows]
		} else {
			into.Floats[input][row%kernel.Rows] = out.Floats[input][other%kernel.Rows]
		}
	}
}

// multiply computes a product again from its sources.
func multiply(part dataset.Part, input int, product network.Encoding) {
	for i := range part.Tiles {
		lanes := part.Tiles[i].Floats
		for row := range kernel.Rows {
			x := lanes[product.Sources[0]][row] * lanes[product.Sources[1]][row]
			if product.Bound > 0 {
				x = min(max(x, -product.Bound), product.Bound)
			}
			lanes[input][row] = x
		}
	}
}
