package fitness

import "math"

// Trained as in a short cycle, a stack gains nothing from a long one. Decay keeps its weights
// too restless, those between two levels flip to the end, and the biases, which nothing
// holds back, wander beyond what a bank's offsets can hold.
const (
	// A cycle is long from longSteps. Its decay is as set, times the root of fullDecaySteps over its steps.
	longSteps, fullDecaySteps = 8000, 2400
	// From dampingAt of it, each weight is pulled towards its level, at last by damping times the rate.
	dampingAt, damping = 0.5, 0.6
)

// longCycle returns the steps of a stack's whole cycle if that is long, and otherwise zero.
func (t *trainer) longCycle() float64 {
	steps := math.Inf(1)
	if t.job.Steps > 0 {
		steps = float64(t.job.Steps)
	}
	if t.job.Work > 0 {
		steps = min(steps, t.job.Work/t.stepWork)
	}
	if piece := t.job.Piece; piece.To > 0 {
		steps /= piece.To - piece.From
	}
	if len(t.net.Banks) == 0 || steps < longSteps {
		return 0
	}
	return steps
}

// shrinks returns what a step at some rate takes off the weights and off the biases, as shares of them.
func (t *trainer) shrinks(rate float32) (weights, biases float32) {
	weights = rate * float32(t.job.Genes.Decay)
	if t.longSteps > 0 {
		weights *= float32(math.Sqrt(fullDecaySteps / t.longSteps))
		biases = weights
	}
	return weights, biases
}

// damp comes before an update, while the effective weights are still the rounded ones.
func (t *trainer) damp(rate float32) {
	if t.longSteps == 0 || t.position() <= dampingAt {
		return
	}
	w, pull := &t.weights, rate*float32(damping*(t.position()-dampingAt)/(1-dampingAt))
	for i, unrounded := range w.Weight {
		w.Weight[i] += float32(pull * w.Gate[i] * (w.Effective[i] - unrounded))
	}
}
