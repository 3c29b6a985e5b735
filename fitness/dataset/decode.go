package dataset

import (
	"iter"
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

// Decode yields, for each row of a part, a raw row that gives the same inputs,
// and its target as a class index or in its own units.
func (p Part) Decode(schema *network.Schema) iter.Seq2[[]float32, float32] {
	return func(yield func([]float32, float32) bool) {
		encodings := schema.Encodings()
		for i := range p.Tiles {
			tile := &p.Tiles[i]
			for r := range tile.Rows {
				target := tile.Targets[r]
				if schema.Task == network.Regress {
					target = target*schema.TargetSpread + schema.TargetMean
				}
				if !yield(decodeRow(schema, encodings, tile, r), target) {
					return
				}
			}
		}
	}
}

func decodeSignal(schema *network.Schema, samples []int16) []float32 {
	raw, sampler := slices.Repeat([]float32{float32(math.NaN())}, schema.RawWidth()), schema.Sampler()
	for i, sample := range samples {
		raw[i] = sampler.Invert(i%len(schema.Channels), sample)
	}
	return raw
}

func decodeRow(schema *network.Schema, encodings network.Encodings, tile *Tile, r int) []float32 {
	if schema.IsSignal() {
		return decodeSignal(schema, tile.Signal(r))
	}
	raw, missing := make([]float32, schema.RawWidth()), float32(math.NaN())
	for input, e := range encodings {
		if tile.Bytes != nil {
			raw[e.Column] = float32(tile.Bytes[input][r])
			continue
		}
		switch x := tile.Floats[input][r]; {
		case e.Form == network.Scaled && (x != 0 || schema.IsImage() || schema.Columns[e.Column].MarksMissing):
			raw[e.Column] = e.Invert(x)
		case e.Log != network.Log{} && schema.Columns[e.Column].Straight != network.Scaling{}:
			// The straight input before it has told whether the cell is missing.
		case e.Form == network.Scaled, e.Form == network.Missing && x != 0:
			// Without a mark, the mean and a missing cell look alike, and the
			// mean of a yes/no column is no value that a row could hold.
			raw[e.Column] = missing
		case e.Form == network.Equals && x != 0:
			raw[e.Column] = e.Mean
		case e.Form == network.Equals && e.Mean == 0 && input < len(encodings)-len(schema.Derived):
			raw[e.Column] = -1
		}
	}
	recoverCoded(raw, schema, encodings, &tile.Tile, r)
	return raw
}

// recoverCoded puts right the values that codes are looked up by: a number has
// been through a scaling and back, and a rare category shows only in its codes.
func recoverCoded(raw []float32, schema *network.Schema, encodings network.Encodings, tile *network.Tile, r int) {
	fits := func(column int) bool {
		for input := range encodings {
			if e := &encodings[input]; e.Column == column && math.Abs(float64(encodings.Encode(input, raw)-tile.Floats[input][r])) > 1e-3 && e.Sources == nil {
				return false
			}
		}
		return true
	}
	for _, derived := range schema.Derived {
		if derived.Kind != network.DerivedCode {
			continue
		}
		column := derived.Of[0]
		decoded := raw[column]
		for next := 0; !fits(column); next++ {
			if next == len(derived.Codes) {
				raw[column] = decoded
				break
			}
			raw[column] = derived.At + float32(next)
		}
	}
}
