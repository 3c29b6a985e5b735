package split

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// pair is two rows that may have something in common.
type pair struct{ a, b int32 }

// neighbours samples rows that lie lag apart in an order.
func (g *gauge) neighbours(order []int32, lag int) (pairs []pair) {
	for _, place := range g.places(len(order) - lag) {
		pairs = append(pairs, pair{order[place], order[place+lag]})
	}
	return pairs
}

// fellows samples rows that share a group. They are not its neighbours, which
// would be alike in any log, whatever the groups.
func (g *gauge) fellows(groups [][]int32) (pairs []pair) {
	var all []pair
	for _, group := range groups {
		for i := 1; i < len(group); i++ {
			other := group[(i+1+g.random.IntN(len(group)-1))%len(group)]
			all = append(all, pair{group[i], other})
		}
	}
	for _, place := range g.places(len(all)) {
		pairs = append(pairs, all[place])
	}
	return pairs
}

func (g *gauge) anyRow(int32) int32 { return g.all[g.random.IntN(len(g.all))] }

// classmate is the stranger that inputs are held against. Rows of one class are
// alike in any table, and being sorted by class must not count as more.
func (g *gauge) classmate(row int32) int32 {
	class := g.classmates[g.class(row)]
	return class[g.random.IntN(len(class))]
}

// correlation is 1 if each pair's rows are equal, and 0 if they are no more
// alike than strangers, or only by as much as chance could make them.
func (s space) correlation(pairs []pair, stranger func(row int32) int32) float64 {
	const leastErrors, draws = 3.5, 4
	gains, far := make([]float64, len(pairs)), 0.0
	for i, p := range pairs {
		for range draws {
			gains[i] += s.gap(p.a, stranger(p.b)) / draws
		}
		far += gains[i] / float64(len(pairs))
		gains[i] -= s.gap(p.a, p.b)
	}
	if gain, spread := stat.MeanStdDev(gains, nil); len(pairs) > fewestRows && gain > leastErrors*stat.StdErr(spread, float64(len(pairs))) {
		return gain / far
	}
	return 0
}

func (g *gauge) targetCorrelation(pairs []pair) float64 { return g.target.correlation(pairs, g.anyRow) }

// nearlyAlike reports whether many more pairs than strangers lie within reach,
// which is a small share of the usual distance between strangers. Equal rows
// are passed over, since even a random split keeps them together.
func (g *gauge) nearlyAlike(s space, pairs []pair) (reach float64, alike bool) {
	const nearShare, leastExcess, fewestPairs = 0.2, 1.0 / 3, 15
	var paired, strange []float64
	for _, p := range pairs {
		paired, strange = append(paired, s.distance(p.a, p.b)), append(strange, s.distance(p.a, g.classmate(p.b)))
	}
	isZero := func(distance float64) bool { return distance == 0 }
	paired, strange = slices.DeleteFunc(paired, isZero), slices.DeleteFunc(strange, isZero)
	if min(len(paired), len(strange)) < fewestPairs {
		return math.Inf(1), false
	}
	reach = nearShare * stat.Mean(strange, nil)
	within := func(distances []float64) float64 {
		slices.Sort(distances)
		return stat.CDF(reach, stat.Empirical, distances, nil)
	}
	chance := 1 / math.Sqrt(float64(len(paired)))
	return reach, within(paired)-within(strange) >= leastExcess+chance
}

// moves counts the pairs between which a value rises, and those between which it falls.
func moves(value func(row int32) float64, pairs []pair) (up, down int) {
	for _, p := range pairs {
		if a, b := value(p.a), value(p.b); b > a {
			up++
		} else if b < a {
			down++
		}
	}
	return up, down
}

// sweeps reports whether a value mostly moves one way, as a counter or a sorted column does.
func sweeps(value func(row int32) float64, pairs []pair) bool {
	const fewestMoves = 4
	up, down := moves(value, pairs)
	return up+down >= fewestMoves && 3*min(up, down) <= max(up, down)
}

// ticksEvenly reports whether a value moves by nearly one step from each row to the next.
func ticksEvenly(value func(row int32) float64, pairs []pair) bool {
	steps := make([]float64, len(pairs))
	for i, p := range pairs {
		steps[i] = value(p.b) - value(p.a)
	}
	slices.Sort(steps)
	low, high := steps[len(steps)/10], steps[len(steps)-1-len(steps)/10]
	return low*high > 0 && max(low/high, high/low) <= 3
}
