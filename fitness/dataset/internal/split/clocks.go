package split

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/network"
)

// timesOf returns the times that a column tells. A row with none takes that of the row before it.
func (t *Table) timesOf(column int) []float64 {
	times, last, clock := make([]float64, t.len()), math.Inf(-1), t.clockOf(column)
	for row := range times {
		if time := clock.read(t, int32(row)); !math.IsNaN(time) {
			last = time
		}
		times[row] = last
	}
	return times
}

// sortedBy keeps rows of one time in their order.
func sortedBy(times []float64, rows []int32) []int32 {
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(times[a], times[b]) })
	return rows
}

// clocks lists the columns that may say when a row was recorded: dates, then those named as a time.
func (t *Table) clocks() (clocks []int) {
	for _, kind := range []network.Kind{network.Date, network.Number} {
		for column, c := range t.Columns {
			if c.Kind == kind && !namesSpan(c.Name) && (kind == network.Date || NamesTime(c.Name)) {
				clocks = append(clocks, column)
			}
		}
	}
	return clocks
}

// byTime plans a split by the first column of times along which rows resemble their neighbours.
func (g *gauge) byTime(p *Plan) error {
	for _, column := range g.clocks() {
		if g.alongClock(p, column) {
			return nil
		}
	}
	// Numbers that tick on while class follows class give the class away, if they are a
	// time. In a short table they are as likely to be a series of settings, such as doses.
	const shortestLog = 100
	if g.len() < shortestLog || !g.inTurn(g.all) {
		return nil
	}
	adjacent := g.neighbours(g.all, 1)
	for _, x := range g.inputs {
		c := g.Columns[x.column]
		switch {
		case x.category || c.Forced != "" || namesSpan(c.Name) || len(g.inputs) == 1 || !ticksEvenly(x.value, adjacent) || !neverTurns(x.value, adjacent):
		case c.Named:
			return fmt.Errorf("%s: the classes follow each other along column %s, which may only tell when they were recorded; pass --ignore %s if so, or --order none if it is a measurement",
				g.Path, cell.Quote(c.Name), cell.Argument(c.Name))
		case g.alongClock(p, x.column):
			return nil
		}
	}
	return nil
}

func neverTurns(value func(row int32) float64, pairs []pair) bool {
	up, down := moves(value, pairs)
	return min(up, down) == 0
}

// leaveOutClocks leaves out a time that gives the class away, and any others that run along with it.
func (g *gauge) leaveOutClocks(p *Plan, column int, order []int32) {
	pairs := g.neighbours(order, max(len(order)/100, 1))
	for _, x := range g.inputs {
		if x.column == column || sweeps(x.value, pairs) && slices.Contains(g.clocks(), x.column) {
			p.LeftOut[x.column] = "a time that only tells when each class was recorded"
		}
	}
}
