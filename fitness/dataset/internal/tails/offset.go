package tails

import (
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/internal/radix"
)

// fewestSteps is how finely a float32 must divide the middle half of a column's values.
const fewestSteps = 512

// MayBeCrowded reports whether a sample of a column leaves it open that Offset will find one.
func MayBeCrowded(sample []float64) bool {
	const margin = 16
	low, high := middleHalf(sample)
	return steps(low, high) < margin*fewestSteps
}

func steps(low, high float64) float64 { return (high - low) / (0x1p-23 * max(high, -low)) }

// Offset returns the round number to take off a column whose values lie too close
// together for their size, as an hour's timestamps do. For any other it returns 0.
func Offset(numbers []float64) float64 {
	low, high := middleHalf(numbers)
	blurred := func(number float64) bool {
		return !math.IsNaN(number) && float64(float32(number)) != number
	}
	if low == high || steps(low, high) >= fewestSteps || !slices.ContainsFunc(numbers, blurred) {
		return 0
	}
	digits := int(math.Ceil(math.Log10(high - low)))
	if digits < 0 {
		return math.Round(low*math.Pow10(-digits)) / math.Pow10(-digits)
	}
	return math.Round(low/math.Pow10(digits)) * math.Pow10(digits)
}

// middleHalf takes each value once, so that no sentinel can fill it.
func middleHalf(numbers []float64) (low, high float64) {
	distinct := slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
	radix.Sort(distinct)
	distinct = slices.Compact(distinct)
	if len(distinct) == 0 {
		return 0, 0
	}
	quarter := len(distinct) / 4
	return distinct[quarter], distinct[len(distinct)-1-quarter]
}
