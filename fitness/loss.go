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

// criterion computes a run's loss and its gradient, a tile at a time.
type criterion struct {
	schema       *network.Schema
	own          *Loss
	metric       Metric
	classWeights []float32 // nil when every row counts alike

	factors           kernel.Lane
	outputs, gradient []float32
}

func newCriterion(schema *network.Schema, own *Loss) *criterion {
	count := schema.Outputs()
	return &criterion{schema: schema, own: own, outputs: make([]float32, count), gradient: make([]float32, count)}
}

// aim sets what a job asks for. Balanced accuracy counts every class equally, so its loss does too.
func (c *criterion) aim(asked Objective, train dataset.Part) {
	c.metric = asked.Metric
	if c.schema.Task != network.Classify || !asked.ClassWeights && asked.Metric != ByBalanced {
		return
	}
	for _, count := range ClassCounts(c.schema, train) {
		c.classWeights = append(c.classWeights, float32(train.Rows)/float32(len(c.schema.Classes))/float32(max(count, 1)))
	}
}

func (c *criterion) weight(target float32) float32 {
	if c.classWeights == nil {
		return 1
	}
	return c.classWeights[int(target)]
}

// deltas writes the gradient of a tile's loss by each output, where every row
// counts for share and the padding for nothing. Taught, unless nil, has a teacher's probabilities to aim at.
func (c *criterion) deltas(deltas, outputs []kernel.Lane, tile *dataset.Tile, taught []kernel.Lane, share float32) {
	targets := tile.Targets[:tile.Rows]
	switch {
	case c.own != nil:
		clear(deltas)
		for row, target := range targets {
			c.ownRow(outputs, row, target)
			for i, gradient := range c.gradient {
				deltas[i][row] = gradient
			}
		}
	case c.metric == ByMAE:
		// The absolute error's corner is rounded, or the weights would never come to rest.
		const corner, slope = 0.02, 0.5
		for row := range deltas[0] {
			deltas[0][row] = slope * min(max((outputs[0][row]-tile.Targets[row])/corner, -1), 1)
		}
	case c.schema.Task == network.Regress:
		for row := range deltas[0] {
			deltas[0][row] = outputs[0][row] - tile.Targets[row]
		}
	case taught != nil:
		kernel.Softmax(deltas, outputs)
		kernel.Mix(deltas, taught, [3]float32{1, -1, 0})
	default:
		kernel.Softmax(deltas, outputs)
		for row, class := range targets {
			deltas[int(class)][row]--
		}
	}
	// Most tiles are whole and unweighted, like the one before.
	if c.classWeights != nil || tile.Rows < kernel.Rows || c.factors[kernel.Rows-1] != share {
		clear(c.factors[tile.Rows:])
		for row, target := range targets {
			c.factors[row] = share * c.weight(target)
		}
	}
	kernel.ScaleRows(deltas, &c.factors)
}

// ownRow calls the user's loss on one row, and leaves its gradient in c.gradient.
func (c *criterion) ownRow(outputs []kernel.Lane, row int, target float32) float64 {
	for i := range c.outputs {
		c.outputs[i] = outputs[i][row]
	}
	clear(c.gradient)
	if c.schema.Task == network.Classify {
		return c.own.Row(c.gradient, c.outputs, target)
	}
	c.outputs[0] = c.inUnits(c.outputs[0])
	loss := c.own.Row(c.gradient, c.outputs, c.inUnits(target))
	c.gradient[0] *= c.schema.TargetSpread
	return loss
}

func (c *criterion) inUnits(standardised float32) float32 {
	return standardised*c.schema.TargetSpread + c.schema.TargetMean
}

// rowLosses appends the loss of each row of a tile. It may overwrite outputs.
func (c *criterion) rowLosses(losses []float64, outputs []kernel.Lane, tile *dataset.Tile) []float64 {
	if c.own == nil && c.schema.Task == network.Classify {
		kernel.Softmax(outputs, outputs)
	}
	for row, target := range tile.Targets[:tile.Rows] {
		var loss float64
		switch {
		case c.own != nil:
			loss = c.ownRow(outputs, row, target)
		case c.schema.Task == network.Regress:
			miss := float64(outputs[0][row]-target) * float64(c.schema.TargetSpread)
			loss = miss * miss
			if c.metric == ByMAE {
				loss = math.Abs(miss)
			}
		default:
			loss = max(0, -math.Log(max(float64(outputs[int(target)][row]), 1e-30)))
		}
		losses = append(losses, loss*float64(c.weight(target)))
	}
	return losses
}
