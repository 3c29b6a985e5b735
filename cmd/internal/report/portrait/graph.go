package portrait

import (
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

type kind int

const (
	input kind = iota
	group
	unit
	output
)

// vertex is a feature that is read, a whole group, a unit or an output.
type vertex struct {
	kind kind
	// name is an input's or an output's, and for the others says what they do.
	name  string
	level int
	edges []edge
}

// edge stands for all that a vertex reads of one other, by the strongest weight.
type edge struct {
	from   int
	weight float64
}

// graph is a network with each group folded into one vertex. The vertices are
// in order of level, so each reads only those before it.
type graph struct {
	net      *network.Network
	shape    network.Shape
	vertices []vertex
	// inputs counts the vertices of level 0, and edges those of all vertices.
	inputs, edges int
}

func graphOf(net *network.Network, schema *network.Schema) *graph {
	// First every feature has a vertex, and edges name vertices by their place here.
	all := make([]vertex, net.FeatureCount())
	if net.Mixer == nil {
		for i, name := range schema.InputNames() {
			all[i].name = name
		}
	}
	// A stack is drawn apart, so here its cells are inputs too.
	places, firsts := map[network.ID]int{}, map[network.ID]int{network.Features: 0}
	for i, shape := range net.Grids()[1:] {
		firsts[net.Banks[i].ID] = len(all)
		for cell := range shape.Len() {
			all = append(all, vertex{name: fmt.Sprintf("bank %d #%d", i+1, cell+1)})
		}
	}
	read := make([]bool, len(all))
	add := func(id network.ID, v vertex, connections []network.Connection) {
		v.level = 1
		strongest := map[int]int{}
		for _, c := range connections {
			e := edge{places[c.Owner], float64(c.Value)}
			if first, isInput := firsts[c.Owner]; isInput {
				e.from = first + int(c.Index)
				read[e.from] = true
			}
			v.level = max(v.level, all[e.from].level+1)
			if k, found := strongest[e.from]; !found {
				strongest[e.from], v.edges = len(v.edges), append(v.edges, e)
			} else if math.Abs(e.weight) > math.Abs(v.edges[k].weight) {
				v.edges[k] = e
			}
		}
		places[id], all = len(all), append(all, v)
	}
	for i := range net.Groups {
		g := &net.Groups[i]
		add(g.ID, vertex{kind: group, name: describeGroup(g)}, net.Kernel(g))
	}
	for _, u := range net.Hidden {
		add(u.ID, vertex{kind: unit, name: u.Activation.String()}, u.Connections)
	}
	last := 1
	for _, v := range all {
		last = max(last, v.level+1)
	}
	for i, name := range schema.OutputNames() {
		add(network.Features, vertex{kind: output, name: name}, net.Outputs[i].Connections)
		all[len(all)-1].level = last
	}
	g := &graph{net: net, shape: schema.Shape}
	g.keep(all, read)
	return g
}

// keep takes the vertices that matter, in order of level.
func (g *graph) keep(all []vertex, read []bool) {
	var order []int
	for i := range all {
		if i >= len(read) || read[i] {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return all[a].level - all[b].level })
	places := make([]int, len(all))
	for place, i := range order {
		v := all[i]
		for k := range v.edges {
			v.edges[k].from = places[v.edges[k].from]
		}
		places[i], g.vertices, g.edges = place, append(g.vertices, v), g.edges+len(v.edges)
		if v.kind == input {
			g.inputs++
		}
	}
}

func describeGroup(g *network.Group) string {
	if g.Pool != nil {
		return fmt.Sprintf("pool %d×%d", g.Pool.Height, g.Pool.Width)
	}
	return fmt.Sprintf("%d×%d cells", g.Height, g.Width)
}

func (g *graph) levels() int { return g.vertices[len(g.vertices)-1].level + 1 }

// inputNoun says what the vertices of level 0 are.
func (g *graph) inputNoun() string {
	switch {
	case g.net.Mixer != nil:
		return "feature"
	case len(g.net.Banks) > 0:
		return "cell"
	case g.shape.Height > 1:
		return "pixel"
	}
	return "input"
}

// weightLimit is the magnitude that counts as full strength. A few outliers lie above it.
func weightLimit(edges []edge) float64 {
	magnitudes := []float64{math.SmallestNonzeroFloat32}
	for _, e := range edges {
		magnitudes = append(magnitudes, math.Abs(e.weight))
	}
	slices.Sort(magnitudes)
	return magnitudes[len(magnitudes)*97/100]
}
