package portrait

import (
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/network"
)

const (
	// The matrix has at most this many cells across and down, each still visible.
	matrixColumns, matrixRows = 180, 110
	// namedPlaces is the most places on an axis that have room for names.
	namedPlaces = 20
	// axisLetters is the longest that such a name may be.
	axisLetters = 18
	mostSpecks  = 2000
)

// matrix shows every edge, with a row for each reader and a column for each source.
func (g *graph) matrix() []chart.View {
	if g.edges == 0 {
		return nil
	}
	readers, sources := g.vertices[g.inputs:], g.vertices[:len(g.vertices)-len(g.net.Outputs)]
	rows, columns := min(len(readers), matrixRows), min(len(sources), matrixColumns)
	var cut chart.Abbreviations
	heat := chart.Heat{
		Grid: chart.NewGrid(rows, columns), Places: [2]int{len(sources), len(readers)}, Divider: g.inputs, Key: chart.Signs,
		X: chart.Axis{Label: "source: " + g.inputNoun() + "s, then units", Names: g.names(0, len(sources), &cut)},
		Y: chart.Axis{Label: "reader: units, then outputs", Names: g.names(g.inputs, len(g.vertices), &cut)},
	}
	var edges []edge
	for row, reader := range readers {
		edges = append(edges, reader.edges...)
		for _, e := range reader.edges {
			heat.Mark(row*rows/len(readers), e.from*columns/len(sources), e.weight)
		}
	}
	heat.Limit = weightLimit(edges)
	caption := "Units are in order of depth, and a darker cell is a stronger weight."
	if rows < len(readers) || columns < len(sources) || len(g.net.Groups) > 0 {
		caption += " Where several connections share a cell, the strongest shows."
	}
	return []chart.View{{Name: "matrix", Title: "Connection matrix", Caption: caption, Abbreviations: cut, Figure: heat.Figure()}}
}

// names labels a range of vertices, unless there are too many.
func (g *graph) names(from, to int, cut *chart.Abbreviations) (names []string) {
	for i := from; i < to && to-from <= namedPlaces; i++ {
		switch v := g.vertices[i]; {
		case v.kind == unit:
			names = append(names, fmt.Sprint("unit ", i-g.inputs+1))
		case v.kind == group:
			names = append(names, fmt.Sprint("group ", i-g.inputs+1))
		case v.name == "":
			names = append(names, fmt.Sprint(i+1))
		default:
			names = append(names, cut.Fit(v.name, axisLetters))
		}
	}
	return names
}

// thresholds sets each weight that is on against its threshold.
func thresholds(net *network.Network) []chart.View {
	on := slices.DeleteFunc(net.Weights(), func(w *network.Weight) bool { return w.Value == 0 })
	// Most weights of a stack are in kernels, which are cut whole or not at all.
	if len(on) == 0 || len(net.Banks) > 0 {
		return nil
	}
	var points []chart.Point
	highest, shown := 0.0, min(len(on), mostSpecks)
	for i := range shown {
		w := on[i*len(on)/shown]
		points = append(points, chart.Point{X: float64(w.Value), Y: float64(w.Threshold)})
		highest = max(highest, float64(w.Threshold))
	}
	widest := 0.0
	for _, point := range points {
		widest = max(widest, math.Abs(point.X))
	}
	reach := min(highest, widest)
	gate := chart.Series{
		Name: "|weight| = threshold", Colour: chart.Vermillion, Line: chart.Dashed,
		Points: []chart.Point{{X: -reach, Y: reach}, {}, {X: reach, Y: reach}},
	}
	caption := "Each weight learns the threshold below which it is cut. Any inside the V shrank in fine-tuning, after the last cut."
	if slices.ContainsFunc(on, func(w *network.Weight) bool { return w.Tie != 0 }) {
		caption += " Tied weights show the threshold that sorted them into one magnitude."
	}
	if shown < len(on) {
		caption += fmt.Sprintf(" An even sample of %s of the %s is shown.", words.Thousands(shown), words.Thousands(len(on)))
	}
	figure := chart.XY(chart.Axis{Label: "weight"}, chart.Axis{Label: "threshold"}, chart.Series{Colour: chart.Blue, Points: points}, gate)
	return []chart.View{{Name: "thresholds", Title: "Weights and their thresholds", Caption: caption, Figure: figure}}
}
