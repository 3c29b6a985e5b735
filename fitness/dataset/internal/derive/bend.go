package derive

import (
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

// A column gets at most mostBends ramps and matches. Its ramps are tried at about mostKnots quantiles.
const mostBends, mostKnots = 16, 64

// steepnesses run from a ramp across four spreads to one that is nearly a step.
var steepnesses = []int{-1, 0, 1, 2, 3, 4, 5, 7}

// bend is a ramp or a match as a function of the bin, less what the term's basis already holds.
type bend struct {
	network.Derived
	function []float64
}

// bend adds to a column of numbers, one at a time, the ramp or match that
// removes the most error, for as long as that is significant.
func (t *term) bend(residuals [][]float64) (proposals []Proposal) {
	t.refit(residuals)
	var left []binned
	for _, residual := range residuals {
		left = append(left, t.summarise(residual))
	}
	bends := t.bends()
	for settled := 0; len(proposals) < mostBends; {
		for _, base := range t.basis[settled:] {
			for _, b := range bends {
				addScaled(b.function, -t.inner(b.function, base), base)
			}
		}
		settled = len(t.basis)
		best, gain := t.bestBend(bends, left)
		if gain == 0 {
			break
		}
		proposals = append(proposals, Proposal{Derived: best.Derived, gain: gain})
		added := t.extend(best.function)
		for _, b := range left {
			b.subtract(dot(b.sums, added), added)
		}
	}
	t.refit(residuals)
	return proposals
}

// bestBend returns a gain of zero if none is significant.
func (t *term) bestBend(bends []bend, left []binned) (best bend, most float64) {
	var variances []float64
	for _, b := range left {
		variances = append(variances, b.variance())
	}
	for _, candidate := range bends {
		f := candidate.function
		size := t.inner(f, f)
		if size < 4*leastNorm*leastNorm {
			continue
		}
		var gain, score float64
		for _, b := range left {
			along := dot(b.sums, f)
			gain += along * along / size
		}
		if gain <= most {
			continue
		}
		for k, b := range left {
			// The errors where the function is large count too, so that one odd row is no evidence.
			along, local := dot(b.sums, f), 0.0
			for bin, squares := range b.squares {
				local += float64(squares * f[bin] * f[bin])
			}
			score += along * along / max(local, variances[k]*size)
		}
		if significant(score, len(left)) {
			best, most = candidate, gain
		}
	}
	return best, most
}

func (t *term) bends() (bends []bend) {
	for bin := 0; bin < len(t.values) && len(t.values) <= mostBins; bin++ {
		function := make([]float64, len(t.counts))
		function[bin] = 1
		bends = append(bends, bend{t.match(bin), function})
	}
	for _, knot := range t.knots() {
		for _, steepness := range steepnesses {
			function, slope := make([]float64, len(t.counts)), math.Ldexp(1, steepness)
			for bin, level := range t.levels {
				function[bin] = max(min((level-knot)*slope, 1), -1)
			}
			bends = append(bends, bend{network.Derived{Kind: network.DerivedRamp, Of: []int{t.input}, At: float32(knot), Steepness: steepness}, function})
		}
	}
	return bends
}

// knots lie midway between bins.
func (t *term) knots() (knots []float64) {
	present := t.levels[:len(t.levels)-1]
	for bin := 1; bin < len(present); bin += max(len(present)/mostKnots, 1) {
		knot := math.Round((present[bin-1]+present[bin])/2*network.KnotSteps) / network.KnotSteps
		if math.Abs(knot) < network.InputBound {
			knots = append(knots, knot)
		}
	}
	return slices.Compact(knots)
}

func (t *term) match(bin int) network.Derived {
	return network.Derived{Kind: network.DerivedEquals, Of: []int{t.column}, At: t.values[bin]}
}
