package encode

import (
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/columns"
	"github.com/coppice/coppice/fitness/dataset/internal/derive"
	"github.com/coppice/coppice/fitness/dataset/internal/parallel"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// Tile is up to kernel.Rows rows with their targets. Only a part's last tile
// may be short, and its padding is zero.
type Tile struct {
	network.Tile
	Rows int
	// Targets are class indices, or values standardised as the schema says.
	Targets kernel.Lane
	// Signals have no inputs until a front end reads them. Each has a span of the Samples that their part shares.
	Samples []int16 `cbor:"-"`
	Spans   []Span  `cbor:",omitempty"`
}

// tiler encodes raw rows and transposes them into tiles.
type tiler struct {
	schema  *network.Schema
	numbers categoryNumbers
	// The rows of a part take these encodings in turn.
	folds []network.Encodings
}

// newTiler serves rows whose categories are numbered as in read.
func newTiler(read, fitted *network.Schema) tiler {
	return tiler{fitted, renumbering(read, fitted), []network.Encodings{fitted.Encodings()}}
}

// forTraining gives each row the codes that were learned without it.
func (t tiler) forTraining(proposals []derive.Proposal) tiler {
	if len(proposals) == 0 {
		return t
	}
	encodings := t.folds[0]
	t.folds = nil
	for fold := range derive.Folds {
		t.folds = append(t.folds, slices.Clone(encodings))
		for i, proposal := range proposals {
			t.folds[fold][len(encodings)-len(proposals)+i].Codes = proposal.FoldCodes[fold]
		}
	}
	return t
}

func (t tiler) tiles(r *columns.Rows, order []int32) (tiles []Tile) {
	var samples []int16
	var spans []Span
	if t.schema.IsSignal() {
		samples, spans = t.signals(r, order)
	}
	tiles = make([]Tile, (len(order)+kernel.Rows-1)/kernel.Rows)
	parallel.Each(len(tiles), func(number int) {
		from, to := number*kernel.Rows, min((number+1)*kernel.Rows, len(order))
		chosen, tile := order[from:to], &tiles[number]
		tile.Rows, tile.Samples = len(chosen), samples
		if t.schema.IsSignal() {
			tile.Spans = spans[from:to:to]
		} else {
			tile.Tile = t.inputs(r, chosen)
		}
		for i, row := range chosen {
			tile.Targets[i] = r.Targets[row]
			if t.schema.Task == network.Regress {
				tile.Targets[i] = (r.Targets[row] - t.schema.TargetMean) / t.schema.TargetSpread
			}
		}
	})
	return tiles
}

func (t tiler) inputs(r *columns.Rows, chosen []int32) network.Tile {
	if r.Bytes != nil {
		lanes := make([][kernel.Rows]uint8, len(t.folds[0]))
		for i, row := range chosen {
			for input, pixel := range r.Bytes[row] {
				lanes[input][i] = pixel
			}
		}
		return network.Tile{Bytes: lanes, Scale: t.schema.PixelScale}
	}
	// The rows lie all over memory. Copied in a loop of their own, they are fetched side by side.
	width := t.schema.RawWidth()
	lanes, rows := make([]kernel.Lane, len(t.folds[0])), make([]float32, len(chosen)*width)
	for i, row := range chosen {
		copy(rows[i*width:][:width], r.Floats[row])
	}
	for i := range chosen {
		raw := t.numbers.apply(rows[i*width:][:width])
		// The folds divide a tile's rows, so a row's place in its tile gives its fold.
		encodings := t.folds[i%len(t.folds)]
		for input := range encodings {
			lanes[input][i] = encodings.Encode(input, raw)
		}
	}
	return network.Tile{Floats: lanes}
}

// categoryNumbers gives, by column, a fitted schema's number for each category as it was read.
type categoryNumbers [][]float32

func renumbering(read, fitted *network.Schema) categoryNumbers {
	numbers := make(categoryNumbers, len(fitted.Columns))
	for i, column := range fitted.Columns {
		// Numbered from 1, so that one which is not listed comes out as unseen.
		places := map[string]int{}
		for place, category := range column.Categories {
			places[category] = place - cell.Unseen
		}
		for _, category := range read.Columns[i].Categories {
			numbers[i] = append(numbers[i], float32(places[category]+cell.Unseen))
		}
	}
	return numbers
}

// apply renumbers a raw row in place, and returns it.
func (numbers categoryNumbers) apply(raw []float32) []float32 {
	for column, fitted := range numbers {
		if fitted != nil && raw[column] >= 0 {
			raw[column] = fitted[int(raw[column])]
		}
	}
	return raw
}
