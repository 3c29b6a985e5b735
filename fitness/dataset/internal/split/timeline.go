package split

import "slices"

// Block numbers the tenths of a stretch of rows, which an interval counts instead of the rows.
func Block(place, rows int) int32 { return int32(int64(place) * 10 / int64(rows)) }

// timeline is rows in the order in which they were recorded.
type timeline struct {
	order []int32
	// times has each row's, or is nil if only the order is known.
	times []float64
	// gap is how many rows it takes for a likeness to fade. It may be cut short, but never below overlap.
	gap, overlap int
}

// span is the places from one up to another in a timeline.
type span struct{ from, to int }

// spans ends a timeline with held-out stretches of those sizes, and returns that
// for training first. Each but the last gives up its end as a gap.
func (l timeline) spans(sizes []int) []span {
	spans, to := make([]span, len(sizes)+1), len(l.order)
	for i, size := range slices.Backward(sizes) {
		from := max(to-size, 0)
		// Rows of one moment stay together.
		for l.times != nil && from > 0 && from < len(l.order) && l.times[l.order[from-1]] == l.times[l.order[from]] {
			from--
		}
		spans[i+1], to = span{from, to}, from
	}
	spans[0].to = to
	for i := range sizes {
		length := spans[i].to - spans[i].from
		spans[i].to -= max(min(l.gap, length/3, len(l.order)/10), min(l.overlap, length))
	}
	return spans
}

// spansPerSide is how many spans each held-out side gets. With one, a network is chosen
// on a single spell, such as a weekend, and more often fails on the days after.
func (t *Table) spansPerSide(l timeline) int {
	moments := len(l.order)
	for i := 1; l.times != nil && i < len(l.order); i++ {
		if l.times[l.order[i-1]] == l.times[l.order[i]] {
			moments--
		}
	}
	// A span of a tenth must be worth scoring, and must not go mostly to its gap.
	if len(t.HeldOut) < 2 || moments/10 < max(10, 3*l.overlap) || t.inTurn(l.order) {
		return 1
	}
	return 2
}

// rowsOf lists the training rows and then those of each held-out side, which take the later spans in turn.
func (t *Table) rowsOf(order []int32, spans []span) [][]int32 {
	rows := make([][]int32, 1+len(t.HeldOut))
	rows[0] = order[:spans[0].to]
	for i, s := range spans[1:] {
		side := 1 + i%len(t.HeldOut)
		rows[side] = append(rows[side], order[s.from:s.to]...)
	}
	return rows
}

// heldOutSpan is a fifth of the rows, falling to a tenth once that is more than is scored.
func heldOutSpan(rows int) int { return max(heldOut(rows), rows/10) }

// latest holds out the end of a timeline. It moves the cuts if that lets each
// side see more of the classes, and counts those that are still lacking, the
// training rows' first. The spans are nil if there are too few times to cut.
func (g *gauge) latest(l timeline) (best []span, lacking [2]int) {
	n, usual := len(l.order), heldOutSpan(len(l.order))
	var choices [][]int
	lengths := []int{usual, n / 10, n * 3 / 20, n / 5, n / 4, n * 3 / 10}
	for i := range len(lengths) * len(lengths) {
		choices = append(choices, []int{lengths[i/len(lengths)], lengths[i%len(lengths)]})
	}
	shift := func(sizes []int) int {
		return max(sizes[0]-usual, usual-sizes[0]) + max(sizes[1]-usual, usual-sizes[1])
	}
	slices.SortStableFunc(choices, func(a, b []int) int { return shift(a) - shift(b) })
	each := g.spansPerSide(l)
	for _, sizes := range choices {
		spans := l.spans(slices.Repeat([]int{sizes[0] / each, sizes[1] / each}[:len(g.HeldOut)], each))
		if slices.ContainsFunc(spans, func(s span) bool { return s.from >= s.to }) {
			continue
		}
		var lacks [2]int
		for i, rows := range g.rowsOf(l.order, spans) {
			lacks[min(i, 1)] += g.lacks(rows)
		}
		if best == nil || slices.Compare(lacks[:], lacking[:]) < 0 {
			best, lacking = spans, lacks
		}
		if lacking == [2]int{} {
			break
		}
	}
	return best, lacking
}

// lacks counts the classes of which some rows have none, or too few to be chance. Rare classes do not count.
func (g *gauge) lacks(rows []int32) (classes int) {
	rows = g.sample(rows)
	for class, count := range g.countClasses(rows) {
		expected := float64(len(g.classmates[class])) * float64(len(rows)) / float64(g.len())
		rare := 10*g.Classes*len(g.classmates[class]) < g.len()
		if !rare && (expected >= 8 && float64(4*count) < expected || expected >= 2 && count == 0) {
			classes++
		}
	}
	return classes
}

// assign puts the rows of a timeline on the sides of their spans.
func (t *Table) assign(p *Plan, order []int32, spans []span) {
	if p.sides == nil {
		p.sides, p.units = make([]Side, t.len()), make([]int32, t.len())
	}
	for _, row := range order[spans[0].to:] {
		p.sides[row] = inGap
	}
	for i, rows := range t.rowsOf(order, spans)[1:] {
		for place, row := range rows {
			p.sides[row], p.units[row] = t.HeldOut[i], Block(place, len(rows))
		}
	}
}

// endOfEachClass holds out the last rows of each class. It cuts where a recording starts, if one does nearby.
func (t *Table) endOfEachClass(p *Plan, l timeline, starts []bool) {
	for _, rows := range t.byClass(l.order) {
		sizes, from := make([]int, len(t.HeldOut)), 0
		for i := range sizes {
			left := len(rows) - from
			cut, leeway := from+left/2, left/4
			if i == 0 {
				cut, leeway = left-len(sizes)*heldOutSpan(left), left*3/10
			}
			from = nearestStart(rows, starts, cut, leeway)
			sizes[i] = len(rows) - from
			if i > 0 {
				sizes[i-1] -= sizes[i]
			}
		}
		t.assign(p, rows, timeline{order: rows, gap: l.gap, overlap: l.overlap}.spans(sizes))
	}
}

func nearestStart(rows []int32, starts []bool, cut, leeway int) int {
	for away := range leeway + 1 {
		for _, place := range []int{cut - away, cut + away} {
			if place > 0 && place < len(rows)-len(rows)/10 && starts[rows[place]] {
				return place
			}
		}
	}
	return cut
}

// fading is the lag at which rows are half as alike as neighbours, up to a hundredth of them all.
func (g *gauge) fading(order []int32, s space) int {
	likeness := func(lag int) float64 { return s.correlation(g.neighbours(order, lag), g.classmate) }
	lag, most, half := 1, max(len(order)/100, 1), likeness(1)/2
	for half > 0 && lag < most && likeness(lag) > half {
		lag *= 2
	}
	return min(lag, most)
}

// inTurn reports whether the classes were recorded one after another, in a few turns at most.
func (t *Table) inTurn(order []int32) bool {
	const mostTurns = 3
	runs := 1
	for i, row := range order[1:] {
		if t.class(row) != t.class(order[i]) {
			runs++
		}
	}
	return runs <= mostTurns*t.Classes && runs*fewestRows <= len(order)
}
