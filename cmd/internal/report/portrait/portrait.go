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
	behind := schema.Behind(net.FrontEnd)
	g := graphOf(net, behind)
	results := slices.Concat(importance(champion.Importance, schema), mistakes(champion.Test, schema))
	if len(net.Banks) > 0 {
		return slices.Concat(Brief(net, schema), results, withNarrow(chart.Whole, g.wirings), g.matrix(), thresholds(net))
	}
	return slices.Concat(frontEnd(net, schema), results, pixels(net, behind), withNarrow(chart.Whole, g.wirings), g.matrix(), thresholds(net))
}

// Brief returns a stack's layers and first kernels, or else the wiring and any
// fields, at a width that lets two networks stand side by side.
func Brief(net *network.Network, schema *network.Schema) []chart.View {
	if len(net.Banks) == 0 {
		return append(frontEnd(net, schema), withNarrow(chart.Half, graphOf(net, schema.Behind(net.FrontEnd)).wirings)...)
	}
	gallery := kernels(net, chart.Half)
	gallery.Narrow = new(kernels(net, chart.Phone).Figure)
	return []chart.View{stack(net, schema), gallery}
}

// frontEnd returns the layers of a network that has no banks, if it reads signals.
func frontEnd(net *network.Network, schema *network.Schema) []chart.View {
	if net.FrontEnd == nil {
		return nil
	}
	return []chart.View{stack(net, schema)}
}

// wirings returns the wiring and, unless a stack reads the image, the fields.
func (g *graph) wirings(width vg.Length) []chart.View {
	if len(g.net.Banks) > 0 {
		return []chart.View{g.wiring(width)}
	}
	return append([]chart.View{g.wiring(width)}, fields(g.net, g.shape, width)...)
}

// withNarrow lays views out at a width, and again for a phone.
func withNarrow(width vg.Length, at func(vg.Length) []chart.View) []chart.View {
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
