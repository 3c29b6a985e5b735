package tails

import (
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

const (
	// SmallestSpread keeps a scale, which is the inverse of a spread, finite.
	SmallestSpread = 1e-37
	// trainedReach is the most that a training value is scaled to. Later values may go a little further unclipped.
	trainedReach = 0.75 * network.InputBound
)

// Moments sums values relative to the first, which keeps the spread exact for
// a constant and accurate far from zero.
type Moments struct {
	Count               int
	first, sum, squares float64
	low, high           float64
}

// MomentsOf sums values in their order.
func MomentsOf(values []float64) (m Moments) {
	for _, value := range values {
		if m.Count == 0 {
			m.first, m.low, m.high = value, value, value
		}
		offset := value - m.first
		m.Count++
		m.sum += offset
		// The conversion forbids a fused multiply-add, which only some processors would use.
		m.squares += float64(offset * offset)
		m.low, m.high = min(m.low, value), max(m.high, value)
	}
	return m
}

// Mean is the mean.
func (m Moments) Mean() float64 { return m.first + m.sum/float64(m.Count) }

// Spread is the standard deviation.
func (m Moments) Spread() float64 {
	if m.Count == 0 {
		return 0
	}
	n := float64(m.Count)
	return math.Sqrt(max(m.squares-m.sum*m.sum/n, 0) / n)
}

// BoundedScale standardises the values, or shrinks them further if the furthest needs it.
func (m Moments) BoundedScale() float64 {
	return 1 / max(m.Spread(), (m.high-m.Mean())/trainedReach, (m.Mean()-m.low)/trainedReach)
}

// FitLog returns a logarithmic scaling for values whose tail would press all
// the others together on a straight scale.
func FitLog(values []float64, m Moments) (scaling network.Scaling, log network.Log, heavy bool) {
	// In median distances from the median, a normal column has a spread of 1.5 and reaches about 6.
	const mostSpread, mostReach, leastValues = 2.2, 16, 8
	sample := sortedSample(values, m)
	low, median, high := m.low, sample[len(sample)/2], m.high
	distances := distancesFrom(median, sample)
	knee := distances[len(distances)/2]
	heavy = m.Spread() > mostSpread*knee || distances[len(distances)-1] > mostReach*knee
	if !heavy || len(slices.Compact(distances)) < leastValues {
		return scaling, log, false
	}
	// With one tail the logarithm starts at the other end, and then it turns ratios into differences.
	const lopsided, straightShare = 3, 20
	origin := median
	if high-median > lopsided*(median-low) {
		origin = low
	} else if median-low > lopsided*(high-median) {
		origin = high
	}
	if origin == low || origin == high {
		distances = distancesFrom(origin, sample)
		knee = distances[len(distances)/straightShare]
	}
	scaling = network.Scaling{Mean: float32(origin), Scale: float32(1 / max(knee, (high-low)/(1<<network.MostOctaves), SmallestSpread))}
	squashed := make([]float64, len(values))
	for i, value := range values {
		squashed[i] = float64(network.Squash((float32(value) - scaling.Mean) * scaling.Scale))
	}
	m = MomentsOf(squashed)
	const mostSlope = 15
	return scaling, network.Log{
		Centre:  float32(math.Round(m.Mean()*network.KnotSteps) / network.KnotSteps),
		Slope:   float32(math.Ceil(min(m.BoundedScale(), mostSlope)*network.KnotSteps) / network.KnotSteps),
		Largest: float32(max(high, -low)),
	}, true
}
