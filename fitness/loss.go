package fitness

import (
	"math"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// Loss is a loss of one's own, in place of cross-entropy or squared error.
type Loss struct {
	// Name is recorded in the run, which resumes only under the same name.
	Name string
	// Row returns the loss of one row, and writes its derivative by each output
	// to gradient. The outputs are class scores and the target a class index, or
	// both are in a regression's own units. Row must be deterministic and safe
	// to call from many goroutines.
	Row func(gradient, outputs []float32, target float32) float64
}

// objective computes a run's loss and its gradient, a tile at a time.
type objective struct {
	schema       *network.Schema
	own          *Loss
	metric       Metric
	classWeights []float32 // nil when every row counts alike

	factors           kernel.Lane
	outputs, gradient []float32
}

func newObjective(schema *network.Schema, own *Loss) *objective {
	count := schema.Outputs()
	return &objective{schema: schema, own: own, outputs: make([]float32, count), gradient: make([]float32, count)}
}

// aim sets what a job asks for. Balanced accuracy counts every class equally, so its loss does too.
func (o *objective) aim(asked Objective, train dataset.Part) {
	o.metric = asked.Metric
	if o.schema.Task != network.Classify || !asked.ClassWeights && asked.Metric != ByBalanced {
		return
	}
	for _, count := range ClassCounts(o.schema, train) {
		o.classWeights = append(o.classWeights, float32(train.Rows)/float32(len(o.schema.Classes))/float32(max(count, 1)))
	}
}

func (o *objective) weight(target float32) float32 {
	if o.classWeights == nil {
		return 1
	}
	return o.classWeights[int(target)]
}

// deltas writes the gradient of a tile's loss by each output, where every row
// counts for share and the padding for nothing.
func (o *objective) deltas(deltas, outputs []kernel.Lane, tile *dataset.Tile, share float32) {
	targets := tile.Targets[:tile.Rows]
	switch {
	case o.own != nil:
		clear(deltas)
		for row, target := range targets {
			o.ownRow(outputs, row, target)
			for i, gradient := range o.gradient {
				deltas[i][row] = gradient
			}
		}
	case o.metric == ByMAE:
		// The absolute error's corner is rounded, or the weights would never come to rest.
		const corner, slope = 0.02, 0.5
		for row := range deltas[0] {
			deltas[0][row] = slope * min(max((outputs[0][row]-tile.Targets[row])/corner, -1), 1)
		}
	case o.schema.Task == network.Regress:
		for row := range deltas[0] {
			deltas[0][row] = outputs[0][row] - tile.Targets[row]
		}
	default:
		kernel.Softmax(deltas, outputs)
		for row, class := range targets {
			deltas[int(class)][row]--
		}
	}
	// Most tiles are whole and unweighted, like the one before.
	if o.classWeights != nil || tile.Rows < kernel.Rows || o.factors[kernel.Rows-1] != share {
		clear(o.factors[tile.Rows:])
		for row, target := range targets {
			o.factors[row] = share * o.weight(target)
		}
	}
	kernel.ScaleRows(deltas, &o.factors)
}

// ownRow calls the user's loss on one row, and leaves its gradient in o.gradient.
func (o *objective) ownRow(outputs []kernel.Lane, row int, target float32) float64 {
	for i := range o.outputs {
		o.outputs[i] = outputs[i][row]
	}
	clear(o.gradient)
	if o.schema.Task == network.Classify {
		return o.own.Row(o.gradient, o.outputs, target)
	}
	o.outputs[0] = o.inUnits(o.outputs[0])
	loss := o.own.Row(o.gradient, o.outputs, o.inUnits(target))
	o.gradient[0] *= o.schema.TargetSpread
	return loss
}

func (o *objective) inUnits(standardised float32) float32 {
	return standardised*o.schema.TargetSpread + o.schema.TargetMean
}

// rowLosses appends the loss of each row of a tile. It may overwrite outputs.
func (o *objective) rowLosses(losses []float64, outputs []kernel.Lane, tile *dataset.Tile) []float64 {
	if o.own == nil && o.schema.Task == network.Classify {
		kernel.Softmax(outputs, outputs)
	}
	for row, target := range tile.Targets[:tile.Rows] {
		var loss float64
		switch {
		case o.own != nil:
			loss = o.ownRow(outputs, row, target)
		case o.schema.Task == network.Regress:
			miss := float64(outputs[0][row]-target) * float64(o.schema.TargetSpread)
			loss = miss * miss
			if o.metric == ByMAE {
				loss = math.Abs(miss)
			}
		default:
			loss = max(0, -math.Log(max(float64(outputs[int(target)][row]), 1e-30)))
		}
		losses = append(losses, loss*float64(o.weight(target)))
	}
	return losses
}
