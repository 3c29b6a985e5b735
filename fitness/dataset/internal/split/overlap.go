package split

import "github.com/coppice/coppice/network"

// windows are rows cut from a longer series, each hop values on from the one before.
type windows struct {
	*Table
	columns []int
	hop     int
	// backwards is set where the newest value comes first, as in columns of lags.
	backwards bool
}

// findOverlap looks for a hop by which most rows repeat their neighbour's values.
func (g *gauge) findOverlap(adjacent []pair) (w windows, found bool) {
	const trials, longestHop = 36, 1024
	w.Table = g.Table
	for column, c := range g.Columns {
		if c.Input && c.Kind == network.Number {
			w.columns = append(w.columns, column)
		}
	}
	picks := g.random.Perm(len(adjacent))
	for w.hop = 1; len(adjacent) >= trials && w.hop < min(len(w.columns), longestHop); w.hop++ {
		for _, w.backwards = range []bool{false, true} {
			failures := 0
			for trial := 0; trial < trials && 3*failures <= trials; trial++ {
				if hits, misses := w.compare(adjacent[picks[trial]]); hits < 2 || 5*misses > hits {
					failures++
				}
			}
			if 3*failures <= trials {
				return w, true
			}
		}
	}
	return w, false
}

// compare counts the values that recur a hop earlier in the next row, and those
// that do not. Zeros and level stretches would recur anywhere, and are no hits.
func (w windows) compare(p pair) (hits, misses int) {
	// The first few suffice, and are of one channel where a row has several in turn.
	const mostCompared = 16
	if w.backwards {
		p.a, p.b = p.b, p.a
	}
	for i, column := range w.columns[:min(len(w.columns)-w.hop, mostCompared)] {
		switch value := w.Raw(p.a, w.columns[i+w.hop]); {
		case value != w.Raw(p.b, column):
			misses++
		case value != 0 && value != w.Raw(p.a, column):
			hits++
		}
	}
	return hits, misses
}

// starts marks the rows that do not carry on from the one before.
func (w windows) starts() []bool {
	starts := make([]bool, w.len())
	for row := 1; row < len(starts); row++ {
		hits, misses := w.compare(pair{int32(row - 1), int32(row)})
		starts[row] = misses > hits
	}
	return starts
}

// reach is how many rows on a window still shares values with another.
func (w windows) reach() int { return len(w.columns) / w.hop }
