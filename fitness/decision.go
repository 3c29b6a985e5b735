package fitness

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

// Decision thresholds are tried in steps of decisionStep, up to decisionSteps either side of zero.
const decisionStep, decisionSteps = 0.125, 64

// moveDecision folds a decision threshold into the second output's bias, and
// reports whether it did. It does not if that bias would then take the network over its limit.
func (t *trainer) moveDecision(threshold float32) bool {
	if threshold == 0 {
		return false
	}
	moved := t.net.Clone()
	moved.Outputs[1].Bias -= threshold
	if t.job.Limit.Measure == network.ByBytes {
		pack.Round(moved)
	}
	fits := t.job.Limit.Admits(pack.Measure(moved, &t.data.Schema))
	if fits {
		t.net = moved
	}
	return fits
}

// fitDecision returns the lead above which it is best for the metric to answer
// the second of two classes, and the nearest to zero of those that do equally
// well. It is zero where there is none to fit.
func (p predictions) fitDecision() (threshold float32) {
	metric := p.loss.metric
	if len(p.loss.schema.Classes) != 2 || !metric.isHeadline() || metric == ByAUC {
		return 0
	}
	var leads [2][]float64
	for class, lead := range p.leads {
		leads[class] = append(leads[class], float64(lead))
	}
	if len(leads[0]) == 0 || len(leads[1]) == 0 {
		return 0
	}
	// Balanced accuracy rests on the few rows of a rare class. Taken as they are,
	// they draw the threshold up to the last of them, and new rows fall beyond it.
	smooth := metric == ByBalanced
	below := [2][]float64{rowsBelow(leads[0], smooth), rowsBelow(leads[1], smooth)}
	best, score := -1.0, Score{Task: p.loss.schema.Task, Metric: metric}
	for distance := range decisionSteps + 1 {
		for _, step := range []int{distance, -distance} {
			const parts = 16 // of a row, since smoothing splits rows
			classes := make(classScores, 2)
			for class := range classes {
				low := int(math.Round(parts * below[class][decisionSteps+step]))
				classes.add(class, 0, low)
				classes.add(class, 1, parts*len(leads[class])-low)
			}
			classes.fill(&score)
			if score.Headline() > best {
				best, threshold = score.Headline(), float32(step)*decisionStep
			}
		}
	}
	return threshold
}

// rowsBelow counts the leads that are at most each threshold. Smoothing spreads
// each lead evenly over a width that follows Silverman's rule.
func rowsBelow(leads []float64, smooth bool) []float64 {
	const thresholds = 2*decisionSteps + 1
	counts := make([]float64, thresholds+1)
	for _, lead := range leads {
		if !math.IsNaN(lead) {
			counts[int(min(max(math.Ceil(lead/decisionStep)+decisionSteps, 0), thresholds))]++
		}
	}
	below := floats.CumSum(counts, counts)[:thresholds]
	width := 1.8 * stat.PopStdDev(leads, nil) * math.Pow(float64(len(leads)), -0.2) / decisionStep
	if !smooth || !(width >= 1) {
		return below
	}
	reach, smoothed := int(min(width, decisionSteps)), make([]float64, thresholds)
	for i := range smoothed {
		for offset := -reach; offset <= reach; offset++ {
			smoothed[i] += below[min(max(i+offset, 0), thresholds-1)] / float64(2*reach+1)
		}
	}
	return smoothed
}
