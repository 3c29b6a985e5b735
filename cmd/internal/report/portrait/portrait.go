package portrait

import (
	"slices"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// Of returns every view that suits a champion.
func Of(champion *persist.Champion, schema *network.Schema) []chart.View {
	net := champion.Network
	g := graphOf(net, schema)
	wiring := g.wiring(chart.Whole)
	wiring.Narrow = new(g.wiring(chart.Half).Figure)
	views := slices.Concat(importance(champion.Importance, schema), mistakes(champion.Test, schema), pixels(net, schema.Shape),
		[]chart.View{wiring}, g.matrix(), thresholds(net))
	for _, gallery := range fields(net, schema.Shape, chart.Whole) {
		gallery.Narrow = &fields(net, schema.Shape, chart.Half)[0].Figure
		views = append(views, gallery)
	}
	return views
}

// Brief returns the wiring and, for images, the fields, at a width that lets
// two networks stand side by side.
func Brief(net *network.Network, schema *network.Schema) []chart.View {
	return append([]chart.View{graphOf(net, schema).wiring(chart.Half)}, fields(net, schema.Shape, chart.Half)...)
}
