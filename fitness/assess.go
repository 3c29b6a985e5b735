package fitness

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

const (
	sampleRows = 500
	rangeTiles = 128
)

// Assess scores a network on some rows by the standard loss.
func Assess(net *network.Network, schema *network.Schema, part dataset.Part) Assessment {
	return AssessBy(ByLoss, net, schema, part)
}

// AssessBy is Assess with the headline of a metric.
func AssessBy(metric Metric, net *network.Network, schema *network.Schema, part dataset.Part) Assessment {
	predicted := predict(network.Compile(net), part, newCriterion(schema, nil))
	assessment := predicted.assess(net.Gain)
	assessment.Score.Metric = metric
	if schema.Task != network.Classify {
		return assessment
	}
	assessment.Confusion = predicted.confusion()
	predicted.fillAUC(&assessment.Score)
	if metric.isHeadline() && metric != ByAccuracy && part.Rows > 0 {
		assessment.EffectiveRows = predicted.unevenRows(metric)
	} else if part.Groups != nil {
		assessment.EffectiveRows = effectiveRows(predicted.headlines(net.Gain, metric), part.Groups)
	}
	return assessment
}

// Conclude is for a network that has been chosen by its validation score. It
// completes that, and scores the test rows under the same metric.
func Conclude(net *network.Network, validation Score, data *dataset.Data) (completed Score, test Assessment) {
	return WithAUC(net, validation, data), AssessBy(validation.Metric, net, &data.Schema, data.Test)
}

// WithAUC completes a validation score with the AUC, which takes too long to give to every candidate.
func WithAUC(net *network.Network, validation Score, data *dataset.Data) Score {
	if len(data.Schema.Classes) == 2 && !validation.HasAUC {
		predict(network.Compile(net), data.Validation, newCriterion(&data.Schema, nil)).fillAUC(&validation)
	}
	return validation
}

// Ranges returns the least and greatest value of each cell and unit of a network over
// the first several thousand rows of a part.
func Ranges(net *network.Network, part dataset.Part) []network.Range {
	if net.Bits > 0 {
		return nil // Its integers need no calibration.
	}
	engine, features := network.Compile(net), newFeaturer(net.FrontEnd)
	var ranges []network.Range
	for i := range min(len(part.Tiles), rangeTiles) {
		tile := &part.Tiles[i]
		engine.Forward(features.inputs(tile), network.Distortion{})
		values := engine.Values()
		for node := range values {
			if i == 0 {
				ranges = append(ranges, network.Range{Low: values[node][0], High: values[node][0]})
			}
			bounds := &ranges[node]
			for _, value := range values[node][:tile.Rows] {
				if value < bounds.Low {
					bounds.Low = value
				} else if value > bounds.High {
					bounds.High = value
				}
			}
		}
	}
	return ranges
}

// predictions are a network's outputs on a part, before its gain.
type predictions struct {
	part    dataset.Part
	loss    *criterion
	outputs [][]kernel.Lane // by tile
}

func predict(engine *network.Engine, part dataset.Part, loss *criterion) predictions {
	if engine.Exact() {
		part = rounded(part, loss.schema)
	}
	p := predictions{part: part, loss: loss}
	count, features := loss.schema.Outputs(), newFeaturer(engine.FrontEnd)
	lanes := kernel.Lanes(count * len(part.Tiles))
	for i := range part.Tiles {
		outputs := lanes[i*count:][:count]
		copy(outputs, engine.Forward(features.inputs(&part.Tiles[i]), network.Distortion{}))
		p.outputs = append(p.outputs, outputs)
	}
	return p
}

// losses returns the loss of each of the first rows under a gain.
func (p predictions) losses(gain float32, rows int) []float64 {
	var gains kernel.Lane
	for row := range gains {
		gains[row] = gain
	}
	scores := kernel.Lanes(p.loss.schema.Outputs())
	losses := make([]float64, 0, rows+kernel.Rows)
	for i := 0; len(losses) < rows; i++ {
		copy(scores, p.outputs[i])
		kernel.ScaleRows(scores, &gains)
		losses = p.loss.rowLosses(losses, scores, &p.part.Tiles[i])
	}
	return losses[:rows]
}

// fitGain finds the gain with the lowest loss on the first rows. Without it a
// network that has trained for long would look worse for being sure of itself
// while it makes fewer mistakes.
func (p predictions) fitGain(rows int) float32 {
	const lowest, highest, ratio = 0.2, 1.5, 1.1
	if p.loss.own != nil || p.loss.schema.Task != network.Classify {
		return 1
	}
	best, bestLoss := float32(1), stat.Mean(p.losses(1, rows), nil)
	for _, factor := range []float32{1 / ratio, ratio} {
		for gain := best * factor; gain >= lowest && gain <= highest; gain *= factor {
			loss := stat.Mean(p.losses(gain, rows), nil)
			if loss >= bestLoss {
				break
			}
			best, bestLoss = gain, loss
		}
		if best != 1 {
			break
		}
	}
	return best
}

func (p predictions) assess(gain float32) Assessment {
	rows := p.part.Rows
	result := Assessment{Rows: rows, Score: Score{Task: p.loss.schema.Task, Metric: p.loss.metric, Rows: rows}}
	if rows == 0 {
		return result
	}
	losses := p.losses(gain, rows)
	variance := varianceOfMean(losses)
	if p.part.Groups != nil {
		// A few groups can agree by luck, but never tell more than their rows would apart.
		variance = max(variance, varianceOfMean(byGroup(losses, p.part.Groups)))
	}
	result.Score.Loss, result.Score.LossError = stat.Mean(losses, nil), math.Sqrt(variance)
	if result.Score.Task == network.Regress {
		p.assessValues(&result, gain)
	} else {
		p.assessClasses(&result)
	}
	return result
}

func (p predictions) assessClasses(result *Assessment) {
	p.classes().fill(&result.Score)
	if p.loss.metric == ByAUC {
		p.fillAUC(&result.Score)
	}
	// A few easy rows can all be got right with a loss and a spread of zero. That
	// is not certainty: one undecided row would add this much.
	result.Score.LossError = math.Hypot(result.Score.LossError, math.Ln2/float64(result.Rows))
}

func (p predictions) assessValues(result *Assessment, gain float32) {
	truths := make([]float64, 0, result.Rows)
	squares, misses := 0.0, 0.0
	for i, outputs := range p.outputs {
		tile := &p.part.Tiles[i]
		for row, target := range tile.Targets[:tile.Rows] {
			predicted := gain * outputs[0][row]
			truths = append(truths, float64(target))
			squares += float64(predicted-target) * float64(predicted-target)
			misses += math.Abs(float64(predicted - target))
			if len(result.Sample) < sampleRows {
				result.Sample = append(result.Sample, [2]float32{p.loss.inUnits(target), p.loss.inUnits(predicted)})
			}
		}
	}
	meanSquare := squares / float64(result.Rows)
	result.Score.RMSE = math.Sqrt(meanSquare) * float64(p.loss.schema.TargetSpread)
	result.Score.MAE = misses / float64(result.Rows) * float64(p.loss.schema.TargetSpread)
	// Rows that all have one value leave nothing to explain; R² stays 0.
	if variance := stat.PopVariance(truths, nil); variance > 0 {
		result.Score.R2 = 1 - meanSquare/variance
	}
}
