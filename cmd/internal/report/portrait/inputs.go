package portrait

import (
	"fmt"
	"slices"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
)

// pixels shows how a network reads an image.
func pixels(net *network.Network, shape network.Shape) []chart.View {
	switch {
	case shape.Len() == 0 || len(inspect.InputsUsed(net)) == 0:
		return nil
	case net.Mixer != nil:
		return []chart.View{signFlips(net, shape)}
	}
	return []chart.View{pixelsRead(net, shape)}
}

func imageHeat(shape network.Shape, key ...chart.Series) chart.Heat {
	return chart.Heat{
		Grid: chart.NewGrid(shape.Height, shape.Width), Square: true, Key: key,
		X: chart.Axis{Label: "column", Whole: true}, Y: chart.Axis{Label: "row", Whole: true},
	}
}

func pixelsRead(net *network.Network, shape network.Shape) chart.View {
	heat := imageHeat(shape)
	for input, readers := range inspect.FanOuts(net) {
		heat.Values[input/shape.Channels] += float64(readers)
	}
	caption := fmt.Sprintf("It reads %s of %s. The darkest pixel has %s.", words.Thousands(len(inspect.InputsUsed(net))),
		words.Plural(net.Inputs, "input"), words.Plural(int(slices.Max(heat.Values)), "connection"))
	return chart.View{Name: "inputs", Title: "Pixels used", Caption: caption, Figure: heat.Figure()}
}

func signFlips(net *network.Network, shape network.Shape) chart.View {
	heat := imageHeat(shape, chart.Series{Name: "kept", Colour: chart.Blue, Marker: chart.Box}, chart.Series{Name: "flipped", Colour: chart.Vermillion, Marker: chart.Box})
	for pixel := range heat.Values {
		heat.Values[pixel] = 1
		if net.Mixer.Signs.Negative(pixel * shape.Channels) {
			heat.Values[pixel] = -1
		}
	}
	heat.Limit = 2
	caption := "The mixer reads every pixel under these signs, and spreads each over all its features, so no unit has a field."
	return chart.View{Name: "inputs", Title: "Pixels used", Caption: caption, Figure: heat.Figure()}
}
