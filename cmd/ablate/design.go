package main

import (
	"fmt"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// design says which parts each search goes without. It takes the columns of a
// Hadamard matrix that have an odd number of bits: a fractional factorial in
// which every search informs on every part, and no pair of parts can pose as a third.
func design(parts, searches int) (off [][]bool, err error) {
	if searches < max(2*parts, 4) || bits.OnesCount(uint(searches)) != 1 {
		return nil, fmt.Errorf("%d parts need a power of two of searches, and at least %d", parts, max(2*parts, 4))
	}
	off = make([][]bool, searches)
	for search := range off {
		for column := 1; len(off[search]) < parts; column++ {
			if isOdd(column) {
				off[search] = append(off[search], isOdd(column&search))
			}
		}
	}
	return off, nil
}

func isOdd(n int) bool { return bits.OnesCount(uint(n))%2 == 1 }

// effects returns how much going without each part changes the results, and how
// far the 95% interval of any such change reaches.
func effects(off [][]bool, results []float64) (changes []float64, reach float64) {
	n := float64(len(results))
	unexplained := n * stat.PopVariance(results, nil)
	for part := range off[0] {
		change := 0.0
		for search, result := range results {
			if !off[search][part] {
				result = -result
			}
			change += 2 * result / n
		}
		changes = append(changes, change)
		unexplained -= n * change * change / 4
	}
	freedom := n - 1 - float64(len(changes))
	t := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
	return changes, t * 2 * math.Sqrt(max(unexplained, 0)/freedom/n)
}
