package mutate

import (
	"cmp"
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

const (
	// Among fewer inputs, random growth soon tries every one. Among more,
	// comparing all pairs would take seconds.
	fewestCompared, mostCompared = 101, 2048
	companionTiles               = 8
	companionCount               = 16
)

// Companions lists, for each input, the inputs that vary most closely with it
// on the first training rows. They are its neighbours where nothing is known of
// geometry. It returns nil for data with too few or too many inputs.
func Companions(train dataset.Part) [][]int32 {
	tiles := train.Tiles[:min(len(train.Tiles), companionTiles)]
	inputs := max(len(tiles[0].Bytes), len(tiles[0].Floats))
	if inputs < fewestCompared || inputs > mostCompared {
		return nil
	}
	columns, closeness := make([][]float32, inputs), make([][]float32, inputs)
	for input := range columns {
		columns[input], closeness[input] = unitColumn(tiles, input), make([]float32, inputs)
		for other := range input {
			var correlation float32
			for row, value := range columns[input] {
				correlation += float32(value * columns[other][row])
			}
			closeness[input][other] = max(correlation, -correlation)
			closeness[other][input] = closeness[input][other]
		}
	}
	companions := make([][]int32, inputs)
	for input, near := range closeness {
		var others []int32
		for other := range near {
			if near[other] > 0 {
				others = append(others, int32(other))
			}
		}
		slices.SortFunc(others, func(a, b int32) int { return cmp.Compare(near[b], near[a]) })
		companions[input] = slices.Clone(others[:min(len(others), companionCount)])
	}
	return companions
}

// unitColumn returns an input's values less their mean, at length one, or zeros if it is constant.
func unitColumn(tiles []dataset.Tile, input int) []float32 {
	var column []float32
	var sum, squares float64
	for i := range tiles {
		for row := range tiles[i].Rows {
			if tiles[i].Bytes != nil {
				column = append(column, float32(tiles[i].Bytes[input][row]))
			} else {
				column = append(column, tiles[i].Floats[input][row])
			}
			sum += float64(column[len(column)-1])
		}
	}
	for row := range column {
		column[row] -= float32(sum / float64(len(column)))
		squares += float64(column[row] * column[row])
	}
	for row := range column {
		column[row] /= float32(math.Sqrt(squares) + 1e-12)
	}
	return column
}

// knowsNeighbours reports whether drawNeighbour has anything to go by.
func (e *editor) knowsNeighbours() bool {
	return e.Network.Mixer == nil && (e.Geometry || e.Companions != nil)
}

// drawNeighbour draws a source that lies near another or, without geometry, varies with it.
func (e *editor) drawNeighbour(source network.Source) (network.Source, bool) {
	if e.Geometry {
		return e.drawNear(source)
	}
	if source.Owner != network.Features || len(e.Companions[source.Index]) == 0 {
		return source, false
	}
	return network.Source{Index: pick(e.random, e.Companions[source.Index])}, true
}
