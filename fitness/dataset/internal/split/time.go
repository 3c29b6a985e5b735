package split

import (
	"fmt"
	"slices"

	"github.com/coppice/coppice/network"
)

// The least correlations between neighbours in time, of their targets or of their other inputs.
const tellsOfTarget, tellsOfInputs, tellsNearlyAll = 0.3, 0.5, 0.8

// alongClock plans a split by one column of times, if rows resemble their neighbours along it.
func (g *gauge) alongClock(p *Plan, column int) bool {
	// Fewer times than this, such as three years, are more like categories.
	const fewestTimes = 8
	c, times, others := g.Columns[column], g.timesOf(column), g.inputs.without(g.clockOf(column).columns...)
	moments := gather(sortedBy(times, g.sample(g.all)), func(row int32) float64 { return times[row] })
	if len(moments) < fewestTimes {
		return false
	}
	successive := g.successive(moments)
	inFile, rises, falls := oldestFirst(times)
	if 3*falls > rises {
		// In shuffled rows, a time that decides the target is just a useful input. The other inputs must follow it too.
		if g.targetCorrelation(successive) < tellsOfInputs || others.correlation(successive, g.classmate) < tellsNearlyAll {
			return false
		}
	} else {
		runs, adjacent := cutAt(inFile, restarts(times, inFile)), g.neighbours(inFile, 1)
		if c.Kind != network.Date && others.correlation(adjacent, g.classmate) >= tellsSome && g.keepStretches(p, runs, fmt.Sprintf("%q starts again in each", c.Name)) {
			p.Column = c.Name
			return true
		}
		// Where several things are logged at each time, a row's neighbour is that many rows on.
		lagged := g.neighbours(inFile, (g.len()+rises/2)/(rises+1))
		if g.targetCorrelation(successive) < tellsOfTarget && !g.resemble(others, runs, adjacent) && !g.resemble(others, runs, lagged) {
			return false
		}
	}
	l := timeline{order: sortedBy(times, inFile), times: times}
	l.gap = g.fading(l.order, others)
	if !g.holdOutEnd(p, l, others, network.ByTime, fmt.Sprintf("rows resemble their neighbours along %q", c.Name)) {
		return false
	}
	p.Column = c.Name
	if g.inTurn(l.order) {
		g.leaveOutClocks(p, column, l.order)
	}
	return true
}

// successive pairs the rows of each moment with any of the next.
func (g *gauge) successive(moments [][]int32) (pairs []pair) {
	for i, next := range moments[1:] {
		for _, row := range moments[i] {
			pairs = append(pairs, pair{row, next[g.random.IntN(len(next))]})
		}
	}
	return pairs
}

// resemble holds neighbours against strangers from the same run of the clock,
// so that a table sorted by class or by place, and then by time, is no log.
func (g *gauge) resemble(inputs space, runs [][]int32, pairs []pair) bool {
	runOf := unitsOf(g.len(), runs)
	ofRun := func(row int32) int32 { return runs[runOf[row]][g.random.IntN(len(runs[runOf[row]]))] }
	return g.target.correlation(pairs, ofRun) >= tellsOfTarget || inputs.correlation(pairs, ofRun) >= tellsOfInputs
}

// oldestFirst returns the file's rows, reversed if its times mostly fall, and counts how often they then rise and fall.
func oldestFirst(times []float64) (order []int32, rises, falls int) {
	order = Sequence[int32](len(times))
	for row, time := range times[1:] {
		if time > times[row] {
			rises++
		} else if time < times[row] {
			falls++
		}
	}
	if falls > rises {
		slices.Reverse(order)
	}
	return order, max(rises, falls), min(rises, falls)
}

// restarts marks the rows at which a clock goes back to about where it last began.
func restarts(times []float64, order []int32) []bool {
	starts, began := make([]bool, len(times)), times[order[0]]
	for i, row := range order[1:] {
		if last := times[order[i]]; times[row] < (began+last)/2 {
			starts[row], began = true, times[row]
		}
	}
	return starts
}
