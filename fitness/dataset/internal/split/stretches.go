package split

import (
	"fmt"
	"slices"

	"github.com/coppice/coppice/network"
)

// byNeighbours plans a split by stretches if neighbouring rows overlap or are nearly alike.
func (g *gauge) byNeighbours(p *Plan) {
	adjacent := g.neighbours(g.all, 1)
	// Sorting or counting makes neighbours alike in any table.
	varying := slices.DeleteFunc(slices.Clone(g.inputs), func(x axis) bool { return sweeps(x.value, adjacent) })
	varying = g.smoothest(varying, adjacent)
	l, reason := timeline{order: g.all}, "neighbouring rows are overlapping windows"
	var starts []bool
	if w, overlap := g.findOverlap(adjacent); overlap {
		starts, l.gap = w.starts(), w.reach()
	} else if reach, alike := g.nearlyAlike(varying, adjacent); alike && !g.merelySorted(varying, adjacent) {
		starts, reason = jumps(varying, g.all, reach), "neighbouring rows are nearly alike"
	} else {
		return
	}
	if !g.keepStretches(p, cutAt(g.all, starts), reason) {
		l.gap = max(l.gap, g.fading(g.all, varying))
		g.holdOutEnd(p, l, varying, network.ByStretch, reason)
	}
}

// byRecording plans a split of windows in which no sample is on two sides.
func (g *gauge) byRecording(p *Plan) error {
	by, reason := network.ByStretch, "windows of one recording share samples"
	if g.InOrder {
		by, reason = network.ByTime, "--order asks for it"
	} else if g.keepStretches(p, cutAt(g.all, g.Starts), reason) {
		return nil
	}
	if g.holdOutEnd(p, timeline{order: g.all, overlap: g.Overlap}, g.inputs, by, reason) && !slices.ContainsFunc(g.HeldOut, func(side Side) bool { return !slices.Contains(p.sides, side) }) && slices.Contains(p.sides, Train) {
		return nil
	}
	return fmt.Errorf("%s: the log is too short to put whole windows on each side of the split; record more, or pass a shorter --window", g.Path)
}

// smoothest leaves out the noisy inputs of a log, which would hide how closely the
// others follow their neighbours. Those must be most, and the target must follow too.
func (g *gauge) smoothest(s space, adjacent []pair) space {
	if g.targetCorrelation(adjacent) < tellsMost {
		return s
	}
	smooth := slices.DeleteFunc(slices.Clone(s), func(x axis) bool {
		_, alike := g.nearlyAlike(space{x}, adjacent)
		return !alike
	})
	if len(smooth) < 2 || 2*len(smooth) < len(s) {
		return s
	}
	return smooth
}

// merelySorted reports whether neighbours are alike because the table is sorted
// by a measurement that the others follow. In a log they drift further apart with each step.
func (g *gauge) merelySorted(varying space, adjacent []pair) bool {
	if g.Classes == 0 && len(g.target) > 0 && sweeps(g.target[0].value, adjacent) {
		return true
	}
	sorted := slices.ContainsFunc(g.inputs, func(x axis) bool {
		up, down := moves(x.value, adjacent)
		return min(up, down) == 0 && 4*(up+down) > len(adjacent) && !ticksEvenly(x.value, adjacent)
	})
	usualStep := func(lag int) float64 {
		var steps []float64
		for _, p := range g.neighbours(g.all, lag) {
			steps = append(steps, varying.distance(p.a, p.b))
		}
		slices.Sort(steps)
		return steps[len(steps)/2]
	}
	return sorted && usualStep(3) < 1.5*usualStep(1)
}

// jumps marks the rows that lie beyond reach of the one before, and much further than the steps on either side.
func jumps(s space, order []int32, reach float64) []bool {
	const steps = 3
	starts := make([]bool, len(order))
	var before, step float64
	for i := 1; i < len(order); i++ {
		after := s.distance(order[i-1], order[i])
		starts[order[i-1]] = step > reach && step > steps*max(before, after)
		before, step = step, after
	}
	return starts
}

func cutAt(order []int32, starts []bool) (stretches [][]int32) {
	from := 0
	for to := 1; to <= len(order); to++ {
		if to == len(order) || starts[order[to]] {
			stretches, from = append(stretches, order[from:to]), to
		}
	}
	return stretches
}

// keepStretches plans to deal out whole stretches, if there are enough to give each side every class.
func (t *Table) keepStretches(p *Plan, stretches [][]int32, reason string) bool {
	tooLong := func(stretch []int32) bool { return 3*len(stretch) > t.len() }
	if len(stretches) < max(manyGroups, (len(t.HeldOut)+1)*t.Classes) || slices.ContainsFunc(stretches, tooLong) || !t.canDeal(stretches) {
		return false
	}
	p.groups, p.units = stretches, unitsOf(t.len(), stretches)
	p.By, p.Reason = network.ByStretch, fmt.Sprintf("each of %d stretches of rows stays on one side, since %s", len(stretches), reason)
	return true
}

// holdOutEnd plans to hold out the end of a timeline or, where that would lack classes, the end of each class.
func (g *gauge) holdOutEnd(p *Plan, l timeline, s space, by network.SplitBy, reason string) bool {
	spans, lacking := g.latest(l)
	switch {
	case spans == nil:
		return false
	case lacking[0] > 0 || lacking[1] > 0 && g.inTurn(l.order):
		reach, _ := g.nearlyAlike(s, g.neighbours(l.order, 1))
		starts := jumps(s, l.order, 2*reach)
		for i, row := range l.order[1:] {
			starts[row] = starts[row] || g.Starts != nil && g.Starts[row] || g.class(row) != g.class(l.order[i])
		}
		g.endOfEachClass(p, l, starts)
		p.By, p.Reason = network.ByStretch, "the last rows of each class are held out, since the classes were recorded in turn and "+reason
	default:
		g.assign(p, l.order, spans)
		p.By, p.Reason = by, "validation and test rows come after the training rows, since "+reason
	}
	return true
}
