package tails

import "slices"

// mayHoldJunk spares most columns a sort. Junk is a repeated negative least
// value, or else leaves a wide gap in a histogram, or crowds all else into a corner of it.
func mayHoldJunk(values []float64) bool {
	const bins, wideGap, corner, cornerShare = 64, 4, 8, 0.9
	low, high := values[0], values[0]
	for _, value := range values {
		if value < low {
			low = value
		} else if value > high {
			high = value
		}
	}
	if low == high {
		return false
	}
	var counts [bins + 1]int
	lowest, perUnit := 0, bins/(high-low)
	for _, value := range values {
		counts[int((value-low)*perUnit)]++
		if value == low {
			lowest++
		}
	}
	for bin := range bins - wideGap {
		crowd := 0
		for _, count := range counts[bin:min(bin+corner, bins+1)] {
			crowd += count
		}
		if slices.Max(counts[bin:bin+wideGap]) == 0 || float64(crowd) > cornerShare*float64(len(values)) {
			return true
		}
	}
	return low < 0 && lowest > 1
}

// sortedSample returns some thousands of the values, evenly spaced, with the least and the greatest.
func sortedSample(values []float64, m Moments) []float64 {
	const size = 2048
	sample := []float64{m.low, m.high}
	for i := 0; i < len(values); i += max(len(values)/size, 1) {
		sample = append(sample, values[i])
	}
	slices.Sort(sample)
	return sample
}
