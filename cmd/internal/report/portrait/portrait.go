package portrait

import (
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// Of returns every view that suits a champion.
func Of(champion *persist.Champion, schema *network.Schema) []chart.View {
	net := champion.Network
	g := graphOf(net, schema)
	return slices.Concat(importance(champion.Importance, schema), mistakes(champion.Test, schema), pixels(net, schema.Shape),
		structure(g, schema, chart.Whole), g.matrix(), thresholds(net))
}

// Brief returns the wiring and, for images, the fields, at a width that lets
// two networks stand side by side.
func Brief(net *network.Network, schema *network.Schema) []chart.View {
	return structure(graphOf(net, schema), schema, chart.Half)
}

// structure returns the views that are laid out afresh for each width.
func structure(g *graph, schema *network.Schema, width vg.Length) []chart.View {
	at := func(width vg.Length) []chart.View {
		return append([]chart.View{g.wiring(width)}, fields(g.net, schema.Shape, width)...)
	}
	views := at(width)
	for i, narrow := range at(chart.Phone) {
		views[i].Narrow = &narrow.Figure
		for _, name := range narrow.Abbreviations {
			if !slices.Contains(views[i].Abbreviations, name) {
				views[i].Abbreviations = append(views[i].Abbreviations, name)
			}
		}
	}
	return views
}
