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
	schema := answering(rng, net)
	if !schema.IsImage() && rng.IntN(3) == 0 {
		schema.Shape = network.Shape{Height: 1, Width: net.Inputs, Channels: 1}
	}
	if schema.IsImage() {
		schema.PixelScale = []float32{1.0 / 255, 1.0 / 255, 1.0 / 16}[rng.IntN(3)]
	}
	schema.Clipped = rng.IntN(4) > 0 && schema.PixelScale != 1.0/255
	plain := net.Inputs - rng.IntN(net.Inputs/2+1)
	for schema.Inputs() < plain {
		left := plain - schema.Inputs()
		schema.Columns = append(schema.Columns, randomColumn(rng, fmt.Sprint("column ", len(schema.Columns)), left))
	}
	for schema.Inputs() < net.Inputs {
		schema.Derived = append(schema.Derived, randomDerived(rng, &schema, plain))
	}
	return &network.Model{Schema: schema, Network: net}
}

// answering starts a schema with the task that suits a network's outputs.
func answering(rng *rand.Rand, net *network.Network) network.Schema {
	schema := network.Schema{Task: network.Classify, Target: "target", Shape: net.Shape}
	if len(net.Outputs) == 1 {
		schema.Task, schema.TargetMean, schema.TargetSpread = network.Regress, 20*rng.Float32()-10, 0.5+rng.Float32()
		return schema
	}
	for i := range net.Outputs {
		schema.Classes = append(schema.Classes, fmt.Sprint("class ", i))
	}
	return schema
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
		switch rng.IntN(4) {
		case 0:
			column.Log = network.Log{Centre: randomSteps(rng, 2), Slope: 1 + randomSteps(rng, 0.5), Largest: float32(100 * spread)}
			if maxInputs > 1 {
				column.Straight = network.Scaling{Mean: column.Mean, Scale: column.Scale / 4}
			}
		case 1:
			column.Fence = network.Range{Low: column.Mean - float32(spread), High: column.Mean + float32(20*spread)}
		case 2:
			column.Mean, column.Scale, column.Unit = 0.5, 0.5, wholeUnit
		}
	case network.Flag:
		column.Mean, column.Scale = rng.Float32(), 2
	case network.Date:
		column.Mean, column.Scale = 19000+1000*rng.Float32(), 0.01
	case network.Category:
		for i := range 1 + rng.IntN(min(maxInputs, 5)) {
			column.Categories = append(column.Categories, fmt.Sprint("category ", i))
		}
		if rng.IntN(3) == 0 {
			column.Categories, column.Rare = append(column.Categories, "rare", "rarer"), 2
		}
	}
	return column
}

// wholeUnit marks a column of whole numbers, which can be matched and looked up as categories are.
const wholeUnit = "items"

func randomSteps(rng *rand.Rand, most float64) float32 {
	return float32(math.Round(most*(2*rng.Float64()-1)*network.KnotSteps) / network.KnotSteps)
}

func randomDerived(rng *rand.Rand, schema *network.Schema, plain int) network.Derived {
	at := rng.IntN(len(schema.Columns))
	column := schema.Columns[at]
	switch coin := rng.IntN(2) == 0; {
	case column.Unit == wholeUnit && coin:
		return network.Derived{Kind: network.DerivedEquals, Of: []int{at}, At: float32(rng.IntN(5) - 2)}
	case column.Unit == wholeUnit, column.Kind == network.Category:
		code := network.Derived{Kind: network.DerivedCode, Of: []int{at}, Codes: make([]int8, len(column.Categories))}
		if column.Kind != network.Category {
			code.At, code.Codes = -1, make([]int8, 4)
		}
		for i := range code.Codes {
			code.Codes[i] = int8(rng.IntN(2*network.MostCode+1) - network.MostCode)
		}
		return code
	case coin:
		return network.Derived{Kind: network.DerivedProduct, Of: []int{rng.IntN(plain), rng.IntN(plain)}}
	default:
		return network.Derived{Kind: network.DerivedRamp, Of: []int{rng.IntN(plain)}, At: randomSteps(rng, 1.5), Steepness: rng.IntN(5) + network.LeastSteepness}
	}
}

// RandomRows draws raw rows that suit a schema, with some cells missing and
// some categories unknown. Pixels that run to 255 are whole and never missing.
func RandomRows(rng *rand.Rand, schema *network.Schema, count int) [][]float32 {
	rows := make([][]float32, count)
	for r := range rows {
		if schema.IsSignal() {
			rows[r] = randomSignal(rng, schema)
			continue
		}
		rows[r] = make([]float32, schema.RawWidth())
		for i := range rows[r] {
			rows[r][i] = randomCell(rng, schema, i)
		}
	}
	return rows
}

// randomReach now and then takes a value past where a schema clips it.
func randomReach(rng *rand.Rand, schema *network.Schema) float32 {
	if schema.Clipped && rng.IntN(8) == 0 {
		return 30
	}
	return 1
}

func randomCell(rng *rand.Rand, schema *network.Schema, i int) float32 {
	switch {
	case schema.PixelScale == 1.0/255:
		return float32(rng.IntN(256))
	case rng.IntN(10) == 0:
		return float32(math.NaN())
	case schema.IsImage():
		return rng.Float32() * randomReach(rng, schema) / schema.PixelScale
	case schema.Columns[i].Unit == wholeUnit:
		return float32(rng.IntN(7) - 3)
	}
	switch column := schema.Columns[i]; column.Kind {
	case network.Number, network.Date:
		return column.Mean + float32(rng.NormFloat64())*randomReach(rng, schema)/column.Scale
	case network.Category:
		return float32(rng.IntN(len(column.Categories)+1) - 1)
	default:
		return float32(rng.IntN(2))
	}
}
