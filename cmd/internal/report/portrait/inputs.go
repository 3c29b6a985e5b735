package portrait

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
)

// pixels shows how a network reads an image.
func pixels(net *network.Network, schema *network.Schema) []chart.View {
	switch {
	case !schema.IsImage() || len(inspect.InputsUsed(net)) == 0:
		return nil
	case net.Mixer != nil:
		return []chart.View{signFlips(net, schema)}
	}
	return []chart.View{pixelsRead(net, schema)}
}

// isSignal reports whether an image has one row. Its channels are then drawn as rows.
func isSignal(shape network.Shape) bool { return shape.Height == 1 }

// inputsView returns a view that lacks only its caption and figure, the grid for that, and each input's cell in it.
func inputsView(schema *network.Schema) (chart.View, chart.Heat, func(input int) (cell int)) {
	shape := schema.Shape
	if !isSignal(shape) {
		heat := chart.Heat{
			Grid: chart.NewGrid(shape.Height, shape.Width), Square: true,
			X: chart.Axis{Label: "column", Whole: true}, Y: chart.Axis{Label: "row", Whole: true},
		}
		return chart.View{Name: "inputs", Title: "Pixels used"}, heat, func(input int) int { return input / shape.Channels }
	}
	heat := chart.Heat{Grid: chart.NewGrid(shape.Channels, shape.Width), X: chart.Axis{Label: "step", Whole: true}, Y: chart.Axis{Label: "channel"}}
	view := chart.View{Name: "inputs", Title: "Steps used"}
	if f := schema.FrontEnd(); f != nil && f.Frame > 1 {
		view.Title, heat.X.Label, heat.Y.Label = "Features used", "frame", "feature"
	}
	for channel := range shape.Channels {
		name := ""
		if channel%(shape.Channels/namedPlaces+1) == 0 {
			name = view.Abbreviations.Fit(schema.ChannelName(channel), axisLetters)
		}
		heat.Y.Names = append(heat.Y.Names, name)
	}
	return view, heat, func(input int) int { return input%shape.Channels*shape.Width + input/shape.Channels }
}

func pixelsRead(net *network.Network, schema *network.Schema) chart.View {
	view, heat, cellOf := inputsView(schema)
	for input, readers := range inspect.FanOuts(net) {
		heat.Values[cellOf(input)] += float64(readers)
	}
	view.Caption = fmt.Sprintf("It reads %s of %s. The darkest cell has %s.", words.Thousands(len(inspect.InputsUsed(net))),
		words.Plural(net.Inputs, "input"), words.Plural(int(slices.Max(heat.Values)), "connection"))
	view.Figure = heat.Figure()
	return view
}

func signFlips(net *network.Network, schema *network.Schema) chart.View {
	view, heat, cellOf := inputsView(schema)
	heat.Key = []chart.Series{{Name: "kept", Colour: chart.Blue, Marker: chart.Box}, {Name: "flipped", Colour: chart.Vermillion, Marker: chart.Box}}
	for input := range net.Inputs {
		sign := 1.0
		if net.Mixer.Signs.Negative(input) {
			sign = -1
		}
		heat.Values[cellOf(input)] = cmp.Or(heat.Values[cellOf(input)], sign) // A pixel shows its first channel's.
	}
	heat.Limit = 2
	view.Caption = "The mixer reads every input under these signs, and spreads each over all its features, so no unit has a field."
	view.Figure = heat.Figure()
	return view
}
