package networktest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/network"
)

// RandomModel gives a Random network a schema: an image or a table with every
// kind of column, for classification or regression.
func RandomModel(rng *rand.Rand, options Options) *network.Model {
	net := Random(rng, options)
	schema := network.Schema{Task: network.Classify, Target: "target", Shape: net.Shape}
	if len(net.Outputs) == 1 {
		schema.Task, schema.TargetMean, schema.TargetSpread = network.Regress, 20*rng.Float32()-10, 0.5+rng.Float32()
	} else {
		for i := range net.Outputs {
			schema.Classes = append(schema.Classes, fmt.Sprint("class ", i))
		}
	}
	if !schema.IsImage() && rng.IntN(3) == 0 {
		schema.Shape = network.Shape{Height: 1, Width: net.Inputs, Channels: 1}
	}
	if schema.IsImage() {
		schema.PixelScale = []float32{1.0 / 255, 1.0 / 255, 1.0 / 16}[rng.IntN(3)]
	}
	for len(schema.Encodings()) < net.Inputs {
		left := net.Inputs - len(schema.Encodings())
		schema.Columns = append(schema.Columns, randomColumn(rng, fmt.Sprint("column ", len(schema.Columns)), left))
	}
	return &network.Model{Schema: schema, Network: net}
}

func randomColumn(rng *rand.Rand, name string, maxInputs int) network.Column {
	kinds := []network.Kind{network.Number, network.Flag, network.Date, network.Category, network.Unused}
	column := network.Column{Name: name, Kind: kinds[rng.IntN(len(kinds))]}
	if column.Kind != network.Unused && maxInputs > 1 && rng.IntN(3) == 0 {
		column.MarksMissing = true
		maxInputs--
	}
	switch column.Kind {
	case network.Number:
		spread := math.Pow(10, 8*rng.Float64()-4)
		column.Mean, column.Scale = float32(5*spread*rng.NormFloat64()), float32(1/spread)
	case network.Flag:
		column.Mean, column.Scale = rng.Float32(), 2
	case network.Date:
		column.Mean, column.Scale = 19000+1000*rng.Float32(), 0.01
	case network.Category:
		for i := range 1 + rng.IntN(min(maxInputs, 5)) {
			column.Categories = append(column.Categories, fmt.Sprint("category ", i))
		}
	}
	return column
}

// RandomRows draws raw rows that suit a schema, with some cells missing and
// some categories unknown. Pixels that run to 255 are whole and never missing.
func RandomRows(rng *rand.Rand, schema *network.Schema, count int) [][]float32 {
	rows := make([][]float32, count)
	for r := range rows {
		rows[r] = make([]float32, schema.RawWidth())
		for i := range rows[r] {
			rows[r][i] = randomCell(rng, schema, i)
		}
	}
	return rows
}

func randomCell(rng *rand.Rand, schema *network.Schema, i int) float32 {
	switch {
	case schema.PixelScale == 1.0/255:
		return float32(rng.IntN(256))
	case rng.IntN(10) == 0:
		return float32(math.NaN())
	case schema.IsImage():
		return rng.Float32() / schema.PixelScale
	}
	switch column := schema.Columns[i]; column.Kind {
	case network.Number, network.Date:
		return column.Mean + float32(rng.NormFloat64())/column.Scale
	case network.Category:
		return float32(rng.IntN(len(column.Categories)+1) - 1)
	default:
		return float32(rng.IntN(2))
	}
}
