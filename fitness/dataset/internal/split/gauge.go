package split

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/network"
)

const (
	sampleSize = 4000
	// mostAxes is how many inputs of a wide table are compared.
	mostAxes = 64
)

// axis is a column made fit to compare rows by, whatever its scale and its wild cells.
type axis struct {
	column   int
	value    func(row int32) float64
	category bool
	// Numbers are clipped to low and high, and a missing one is the middle.
	low, middle, high, spread float64
}

// gap is a squared difference, which is about 2 between two rows at random.
func (x *axis) gap(a, b int32) float64 {
	u, v := x.clip(x.value(a)), x.clip(x.value(b))
	if x.category && u != v {
		return 2
	}
	difference := (u - v) / x.spread
	return difference * difference
}

func (x *axis) clip(value float64) float64 {
	if math.IsNaN(value) {
		return x.middle
	}
	return min(max(value, x.low), x.high)
}

// space is the axes along which two rows are compared.
type space []axis

func (s space) gap(a, b int32) (sum float64) {
	for i := range s {
		sum += s[i].gap(a, b)
	}
	return sum
}

func (s space) distance(a, b int32) float64 { return math.Sqrt(s.gap(a, b)) }

func (s space) without(columns ...int) space {
	return slices.DeleteFunc(slices.Clone(s), func(x axis) bool { return slices.Contains(columns, x.column) })
}

// gauge measures how alike a table's rows are. Its samples are the same on every reading.
type gauge struct {
	*Table
	random         *rand.Rand
	all            []int32
	classmates     [][]int32
	inputs, target space
}

func newGauge(t *Table) *gauge {
	g := &gauge{Table: t, random: stream(0, Train), all: Sequence[int32](t.len())}
	g.classmates = t.byClass(g.all)
	rows := g.sample(g.all)
	g.target = spaceOf(axis{value: func(row int32) float64 { return float64(t.Targets[row]) }, category: t.Classes > 0}, rows)
	for _, column := range g.random.Perm(len(t.Columns)) {
		if t.Columns[column].Input && len(g.inputs) < mostAxes {
			value := func(row int32) float64 { return float64(t.Raw(row, column)) }
			g.inputs = append(g.inputs, spaceOf(axis{column: column, value: value, category: t.Columns[column].Kind == network.Category}, rows)...)
		}
	}
	return g
}

// spaceOf fits an axis to some rows. The space is empty if they hardly vary along it.
func spaceOf(x axis, rows []int32) space {
	if x.category {
		x.low, x.middle, x.high, x.spread = -1, -1, math.Inf(1), 1
		return space{x}
	}
	var values []float64
	for _, row := range rows {
		if value := x.value(row); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	if len(values) < fewestRows {
		return nil
	}
	slices.Sort(values)
	tail := 1 + len(values)/100
	x.low, x.middle, x.high = values[tail], values[len(values)/2], values[len(values)-1-tail]
	if x.low == x.high {
		return nil
	}
	for i, value := range values {
		values[i] = x.clip(value)
	}
	x.spread = stat.StdDev(values, nil)
	return space{x}
}

// places picks up to sampleSize numbers below n, in order. It takes one from
// each equal span, at random, so that no period in the rows can mislead it.
func (g *gauge) places(n int) []int {
	places := Sequence[int](min(max(n, 0), sampleSize))
	for i := range places {
		from, to := int(int64(i)*int64(n)/int64(len(places))), int(int64(i+1)*int64(n)/int64(len(places)))
		places[i] = from + g.random.IntN(to-from)
	}
	return places
}

func (g *gauge) sample(rows []int32) (sample []int32) {
	for _, place := range g.places(len(rows)) {
		sample = append(sample, rows[place])
	}
	return sample
}
