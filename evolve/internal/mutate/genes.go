package mutate

import (
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/fitness"
)

// A child that trains timidly or without dropout tends to win its next
// comparison and lose the later ones, so new genes are judged over generations.
var geneMutations = []mutation{{"genes", 0.3, disruptive, (*editor).changeGenes}}

// ChangesGenes reports whether the mutation of a name leaves the network alone.
func ChangesGenes(name string) bool { return name == "genes" || name == "distortions" }

// VaryGenes makes one of those mutations, as likely as the rules have them.
func VaryGenes(genes fitness.Genes, rules Rules, random *rand.Rand) fitness.Genes {
	e := editor{Child: &Child{Genes: genes}, Rules: rules, random: random}
	switch ofGenes := rules.Chances["genes"]; {
	case rules.Exploration*(ofGenes+rules.Chances["distortions"]) == 0:
	case random.Float64()*(ofGenes+rules.Chances["distortions"]) < ofGenes:
		e.changeGenes()
	default:
		e.changeDistortions()
	}
	return e.Genes
}

// changeGenes changes one training gene, within a range.
func (e *editor) changeGenes() bool {
	genes, usual := &e.Genes, e.Usual
	before, choices := *genes, 5
	if genes.Sharing.Values > 0 {
		choices += 3
	}
	switch e.random.IntN(choices) {
	case 0:
		e.scale(&genes.Rate, usual.Rate/1.2, usual.Rate*2)
	case 1:
		e.scale(&genes.Decay, usual.Decay, usual.Decay*16)
	case 2:
		e.scale(&genes.ThresholdRate, usual.ThresholdRate/8, usual.ThresholdRate*16)
	case 3:
		genes.Exponent = min(max(genes.Exponent+0.05*e.random.NormFloat64(), min(0.15, genes.Exponent)), 0.5)
	case 4:
		// Below a hundredth, dropout costs time and does nothing.
		genes.Dropout = min(genes.Dropout+0.08*e.random.NormFloat64(), 0.5)
		if genes.Dropout < 0.01 {
			genes.Dropout = 0
		}
	case 5:
		// Codes are whole bits, so only powers of two make sense.
		genes.Sharing.Values = min(max(pick(e.random, []int{genes.Sharing.Values / 2, genes.Sharing.Values * 2}), 2), 64)
	case 6:
		e.scale(&genes.Sharing.Skew, 1, 4)
	default:
		genes.Sharing.Lowest = !genes.Sharing.Lowest
	}
	return *genes != before
}

// scale multiplies a gene by a random factor. A gene that the user set outside
// the range may move towards it, and one set to zero stays there.
func (e *editor) scale(gene *float64, low, high float64) {
	*gene = min(max(*gene*math.Exp(0.7*e.random.NormFloat64()), min(low, *gene)), max(high, *gene))
}

// perturbThresholds starts some trained connections with a threshold near
// their magnitude, so that they must earn their place again.
func (e *editor) perturbThresholds() bool {
	changed := false
	for _, weight := range e.Network.Weights() {
		if (weight.Tie == 0 || e.Genes.Sharing.Values > 0) && e.random.IntN(8) == 0 {
			weight.Threshold = e.random.Float32() * max(weight.Value, -weight.Value)
			changed = true
		}
	}
	return changed
}
