package fitness

import (
	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// RowHeadlines returns a figure for each row of a part, whose mean is the
// score's Headline: 1 for a right class and 0 for a wrong one, or 1 less the
// squared error over the targets' variance. Two networks can be paired on them.
func RowHeadlines(net *network.Network, schema *network.Schema, part dataset.Part) []float64 {
	return predict(network.Compile(net), part, newObjective(schema, nil)).headlines(net.Gain)
}

// GroupHeadlines is RowHeadlines with a figure for each group instead, where the rows come in several.
func GroupHeadlines(net *network.Network, schema *network.Schema, part dataset.Part) []float64 {
	return byGroup(RowHeadlines(net, schema, part), part.Groups)
}

func (p predictions) headlines(gain float32) []float64 {
	var figures, targets []float64
	schema := p.loss.schema
	for i, outputs := range p.outputs {
		tile := &p.part.Tiles[i]
		for row, target := range tile.Targets[:tile.Rows] {
			figure := 1.0
			if schema.Task == network.Regress {
				figure = float64(gain*outputs[0][row] - target)
			} else if likeliest(outputs, row) != int(target) {
				figure = 0
			}
			figures, targets = append(figures, figure), append(targets, float64(target))
		}
	}
	if schema.Task == network.Regress {
		variance := stat.PopVariance(targets, nil)
		for row, miss := range figures {
			if figures[row] = 0; variance > 0 {
				figures[row] = 1 - miss*miss/variance
			}
		}
	}
	return figures
}

func likeliest(outputs []kernel.Lane, row int) (best int) {
	for class := range outputs {
		if outputs[class][row] > outputs[best][row] {
			best = class
		}
	}
	return best
}
