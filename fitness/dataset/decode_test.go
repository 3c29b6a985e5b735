package dataset

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/networktest"
)

func TestDecodedRowsGiveTheSameInputs(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 30 {
		schema := &networktest.RandomModel(rng, networktest.Options{Kind: networktest.Sparse}).Schema
		rows, encodings := networktest.RandomRows(rng, schema, 20), schema.Encodings()
		tile := Tile{Rows: len(rows)}
		tile.Floats = kernel.Lanes(len(encodings))
		for r, row := range rows {
			for input := range encodings {
				tile.Floats[input][r] = encodings.Encode(input, row)
			}
		}
		r := 0
		for row, target := range (Part{Tiles: []Tile{tile}}).Decode(schema) {
			for input, e := range encodings {
				if got, want := encodings.Encode(input, row), tile.Floats[input][r]; !(math.Abs(float64(got-want)) < 1e-3) || target != schema.TargetMean {
					t.Fatalf("%+v: got %v for %v, and the target %v", e, got, want, target)
				}
			}
			r++
		}
		if r != len(rows) {
			t.Fatalf("got %d rows of %d", r, len(rows))
		}
	}
}
