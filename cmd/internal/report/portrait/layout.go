package portrait

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// widestPitch is the most room between two vertices of a level.
const widestPitch = 84

// link is an edge that is drawn.
type link struct {
	edge
	to int
}

// layout places a graph's levels from left to right.
type layout struct {
	*graph
	links []link
	// columns lists the vertices of each level, from the top down.
	columns [][]int
	// labels holds the names that are written beside inputs and outputs.
	labels map[int]string
	points []vg.Point
	area   vg.Rectangle
}

func newLayout(g *graph, mostLinks int) *layout {
	l := &layout{graph: g, columns: make([][]int, g.levels()), points: make([]vg.Point, len(g.vertices))}
	for i, v := range g.vertices {
		l.columns[v.level] = append(l.columns[v.level], i)
	}
	l.chooseLinks(mostLinks)
	return l
}

// chooseLinks gives the vertices turns, each to name its strongest edge in and
// out, then its next. The strongest overall would leave many with none.
func (l *layout) chooseLinks(most int) {
	var all []link
	for to, v := range l.vertices {
		for _, e := range v.edges {
			all = append(all, link{e, to})
		}
	}
	slices.SortStableFunc(all, func(a, b link) int { return cmp.Compare(math.Abs(b.weight), math.Abs(a.weight)) })
	ins, outs := make([]int, len(l.vertices)), make([]int, len(l.vertices))
	turns := make([][]link, len(all))
	for _, k := range all {
		turn := ins[k.to]
		if k.from >= l.inputs {
			turn = min(turn, outs[k.from])
		}
		turns[turn] = append(turns[turn], k)
		ins[k.to]++
		outs[k.from]++
	}
	l.links = slices.Concat(turns...)[:min(most, len(all))]
}

func (l *layout) tallest() int {
	return len(slices.MaxFunc(l.columns, func(a, b []int) int { return len(a) - len(b) }))
}

func (l *layout) pitch(level int) vg.Length {
	return min(l.area.Size().Y/vg.Length(max(len(l.columns[level]), 1)), widestPitch)
}

func (l *layout) x(level int) vg.Length {
	return l.area.Min.X + l.area.Size().X*vg.Length(level)/vg.Length(len(l.columns)-1)
}

// place keeps inputs and outputs in their order, and moves each other vertex
// towards its neighbours over a few sweeps, so that fewer links cross.
func (l *layout) place(area vg.Rectangle) {
	const sweeps = 4
	l.area = area
	middle := (area.Min.Y + area.Max.Y) / 2
	neighbours := make([][]int, len(l.vertices))
	for _, k := range l.links {
		neighbours[k.to], neighbours[k.from] = append(neighbours[k.to], k.from), append(neighbours[k.from], k.to)
	}
	for level := range l.columns {
		l.spread(level, middle)
	}
	wanted := make([]vg.Length, len(l.vertices))
	for range sweeps {
		for level := 1; level < len(l.columns)-1; level++ {
			var centre vg.Length
			for _, v := range l.columns[level] {
				wanted[v] = middle
				for _, neighbour := range neighbours[v] {
					wanted[v] += (l.points[neighbour].Y - middle) / vg.Length(len(neighbours[v]))
				}
				centre += wanted[v] / vg.Length(len(l.columns[level]))
			}
			slices.SortStableFunc(l.columns[level], func(a, b int) int { return cmp.Compare(wanted[b], wanted[a]) })
			// Short levels would otherwise line up, and hide the links that pass them.
			l.spread(level, centre+l.pitch(level)*vg.Length(level%2*2-1)/2)
		}
	}
}

// spread spaces a level evenly around a height, as near to it as fits.
func (l *layout) spread(level int, centre vg.Length) {
	pitch := l.pitch(level)
	half := pitch * vg.Length(len(l.columns[level])) / 2
	top := min(max(centre, l.area.Min.Y+half), l.area.Max.Y-half) + half
	for place, v := range l.columns[level] {
		l.points[v] = vg.Point{X: l.x(level), Y: top - pitch*(vg.Length(place)+0.5)}
	}
}

// curve is a cubic Bézier curve.
type curve [4]vg.Point

func (c curve) at(t vg.Length) vg.Point {
	s := 1 - t
	return c[0].Scale(s * s * s).Add(c[1].Scale(3 * s * s * t)).Add(c[2].Scale(3 * s * t * t)).Add(c[3].Scale(t * t * t))
}

func (l *layout) curve(k link, bow vg.Length) curve {
	from, to := l.points[k.from], l.points[k.to]
	reach := 0.42 * (to.X - from.X)
	return curve{from, from.Add(vg.Point{X: reach, Y: bow}), to.Add(vg.Point{X: -reach, Y: bow}), to}
}

// clearCurve bows a link around the vertices that it would seem to touch.
func (l *layout) clearCurve(k link, clearance vg.Length) curve {
	passed := slices.Concat(l.columns[l.vertices[k.from].level+1 : l.vertices[k.to].level]...)
	for _, bow := range []vg.Length{0, 1.5, -1.5, 3, -3} {
		c := l.curve(k, bow*clearance)
		if !slices.ContainsFunc(passed, func(v int) bool { return c.nears(l.points[v], clearance) }) {
			return c
		}
	}
	return l.curve(k, 0)
}

func (c curve) nears(point vg.Point, distance vg.Length) bool {
	const samples = 50
	for i := range samples {
		if gap := c.at(vg.Length(i) / samples).Sub(point); gap.Dot(gap) < distance*distance {
			return true
		}
	}
	return false
}
