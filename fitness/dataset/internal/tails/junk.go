// Package tails looks at the ends of a column of numbers. It tells junk from
// measurements, and chooses a scale that the far values cannot spoil.
//
// A wild cell lies at least three times as far from the median as all the ordinary values do. It must lie further
// still if the column is short, has few values or has a long tail. Up to three cells, or one in 200, are taken for
// wild at that distance, and up to one in 20 at ten times that distance.
//
// A sentinel is a value that stands for "none", such as -200, -999, 9999 or 65535, or -1 in a column that is otherwise
// never negative. It is recognised by its look and by a gap between it and the true values, however many cells hold
// it. One that lies among the true values cannot be seen: name it with --missing.
//
// A tail is heavy if the spread is over 2.2 times the median distance from the median, or if a value lies over 16
// times that distance away. Values equal to the median are left out of that measure.
package tails

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/coppice/coppice/fitness/internal/radix"
)

// Junk is what is no measurement at the ends of a column.
type Junk struct {
	// Low and High are the least and the greatest of the true values.
	Low, High float64
	// Sentinels are values that stand for a missing one. The other junk is wild cells.
	Sentinels []float64
	// Doubtful says that some junk may be true: a sentinel near the rest, or more wild cells than a few.
	Doubtful bool
	// below and above are the junk nearest to the true values, or infinite.
	below, above float64
}

// FindJunk examines the values of a column, and may sort them.
func FindJunk(values []float64) (junk Junk, found bool) {
	if len(values) == 0 || !mayHoldJunk(values) {
		return junk, false
	}
	radix.Sort(values)
	return findInSorted(values)
}

func findInSorted(sorted []float64) (junk Junk, found bool) {
	rest := sorted
	// Each kind can hide the other, as a wild cell above 9999 hides that sentinel.
	for before := 0; len(rest) != before; {
		before = len(rest)
		rest = junk.withoutSentinels(rest, 1)
		mirror(rest)
		kept := len(junk.withoutSentinels(rest, -1))
		mirror(rest)
		rest = junk.withoutWild(rest[:kept])
	}
	junk.Low, junk.High = rest[0], rest[len(rest)-1]
	junk.below, junk.above = math.Inf(-1), math.Inf(1)
	first, _ := slices.BinarySearch(sorted, junk.Low)
	if first > 0 {
		junk.below = sorted[first-1]
	}
	if end := first + len(rest); end < len(sorted) {
		junk.above = sorted[end]
	}
	return junk, len(rest) < len(sorted)
}

// Holds reports whether a value of the column is junk.
func (j Junk) Holds(value float64) bool { return value < j.Low || value > j.High }

// Sparing returns the junk that is left if all values from low to high are true.
func (j Junk) Sparing(low, high float64) Junk {
	j.Low, j.High = min(j.Low, low), max(j.High, high)
	j.Sentinels = slices.DeleteFunc(slices.Clone(j.Sentinels), func(value float64) bool { return !j.Holds(value) })
	return j
}

// Fence returns limits that keep the junk out and leave room for true values
// not yet seen. An end that had no junk has no limit.
func (j Junk) Fence() (low, high float32) {
	const spans = 10
	room := spans * (j.High - j.Low)
	low, high = -math.MaxFloat32, math.MaxFloat32
	if !math.IsInf(j.below, 0) {
		low = float32(j.Low - min((j.Low-j.below)/2, room))
	}
	if !math.IsInf(j.above, 0) {
		high = float32(j.High + min((j.above-j.High)/2, room))
	}
	return low, high
}

func mirror(sorted []float64) {
	slices.Reverse(sorted)
	for i, value := range sorted {
		sorted[i] = -value
	}
}

// lowestDistinct returns up to so many different values.
func lowestDistinct(sorted []float64, most int) (distinct []float64) {
	for len(sorted) > 0 && len(distinct) < most {
		distinct = append(distinct, sorted[0])
		sorted = sorted[sort.Search(len(sorted), func(i int) bool { return sorted[i] > sorted[0] }):]
	}
	return distinct
}

// withoutSentinels takes up to three codes, such as -999 and -998, off the low
// end. A sign of -1 says that the values are mirrored.
func (j *Junk) withoutSentinels(sorted []float64, sign float64) []float64 {
	const mostCodes, manyValues, edgeValues, farSpans = 3, 8, 5, 10
	distinct := lowestDistinct(sorted, mostCodes+manyValues)
	for codes := 1; codes <= mostCodes && codes+2 <= len(distinct); codes++ {
		outermost, rest := sign*distinct[0], distinct[codes:]
		cells, _ := slices.BinarySearch(sorted, rest[0])
		gap, span := rest[0]-distinct[codes-1], sorted[len(sorted)-1]-rest[0]
		many, repeated := len(rest) >= manyValues, allRepeat(sorted[:cells])
		if codes > 1 && !repeated {
			break
		}
		// A true tail thins out, where a sentinel stands apart and is repeated.
		apart := many && repeated && gap >= 4*(rest[edgeValues]-rest[0])/edgeValues
		impossible := outermost < 0 && sign > 0 && rest[0] >= 0
		switch marker := looksLikeMarker(outermost); {
		case marker && (gap >= farSpans*span || many && gap >= span && (repeated || outermost < 0)), impossible && apart:
		case marker && apart && gap >= span/4, many && repeated && gap >= farSpans*span:
			j.Doubtful = true
		default:
			continue
		}
		for _, code := range distinct[:codes] {
			j.Sentinels = append(j.Sentinels, sign*code)
		}
		return sorted[cells:]
	}
	return sorted
}

func allRepeat(sorted []float64) bool {
	for i, value := range sorted {
		if (i == 0 || sorted[i-1] != value) && (i+1 == len(sorted) || sorted[i+1] != value) {
			return false
		}
	}
	return true
}

// looksLikeMarker reports whether people or devices write such a number for
// "none": a digit repeated, a negative round number, or the end of an integer's range.
func looksLikeMarker(value float64) bool {
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'e', -1, 32), "e")
	digits := strings.Replace(mantissa, ".", "", 1)
	size := math.Abs(value)
	switch {
	case strings.Trim(digits, "9") == "":
		return size >= 99 || value <= -9
	case strings.Trim(digits, digits[:1]) == "" && len(digits) >= 3:
		return size >= 100
	}
	return len(digits) == 1 && value <= -100 || size >= 1e20 || slices.Contains([]float64{-128, -127, 32767, -32767, -32768, 65535, 1 << 31, -1 << 31, 1 << 32}, value)
}

// withoutWild takes off the few values that lie many times further from the
// median than any other. The heavier the others' tail, the further that must be.
func (j *Junk) withoutWild(sorted []float64) []float64 {
	const leastValues, fewCells, fewShare, mostShare, mostFactor = 12, 3, 200, 20, 200
	median := sorted[len(sorted)/2]
	distances := distancesFrom(median, sorted)
	if len(distances) < leastValues {
		return sorted
	}
	body, least := distances[len(distances)/2], 3.0
	if len(lowestDistinct(distances, leastValues)) < leastValues {
		// Codes such as 1, 2, 3 and 9 have no tail to judge by.
		least = 20
	} else if len(sorted) < 100 {
		// A short column has shown less of its tail.
		least = 4.5
	}
	for wild := min(max(len(sorted)/mostShare, fewCells), len(distances)/5); wild > 0; wild-- {
		reach := distances[len(distances)-wild-1]
		factor := max(least, min(reach/body/2, mostFactor))
		many := wild > max(len(sorted)/fewShare, fewCells)
		if many {
			factor *= 10
		}
		if distances[len(distances)-wild] > factor*reach {
			j.Doubtful = j.Doubtful || many
			return slices.DeleteFunc(slices.Clone(sorted), func(value float64) bool { return math.Abs(value-median) > reach })
		}
	}
	return sorted
}

// distancesFrom returns the distances that are not zero, sorted. Leaving the
// others out gives a column that is mostly zero the scale of its other values.
func distancesFrom(centre float64, sorted []float64) []float64 {
	below, _ := slices.BinarySearch(sorted, centre)
	above, _ := slices.BinarySearch(sorted, math.Nextafter(centre, math.Inf(1)))
	distances := make([]float64, 0, below+len(sorted)-above)
	for below > 0 || above < len(sorted) {
		if above == len(sorted) || below > 0 && centre-sorted[below-1] < sorted[above]-centre {
			below--
			distances = append(distances, centre-sorted[below])
		} else {
			distances = append(distances, sorted[above]-centre)
			above++
		}
	}
	return distances
}
