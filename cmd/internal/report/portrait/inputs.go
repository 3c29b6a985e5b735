package portrait

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
)

const mostUnusedNames = 12

func inputs(net *network.Network, schema *network.Schema) []chart.View {
	switch {
	case len(inspect.InputsUsed(net)) == 0:
		return nil
	case !schema.IsImage():
		return []chart.View{columnsRead(net, schema)}
	case net.Mixer != nil:
		return []chart.View{signFlips(net, schema.Shape)}
	}
	return []chart.View{pixelsRead(net, schema.Shape)}
}

func columnsRead(net *network.Network, schema *network.Schema) chart.View {
	read := inspect.Inspect(&network.Model{Schema: *schema, Network: net}).Columns
	var bars []chart.Bar
	for _, column := range read[:min(len(read), namedPlaces)] {
		bars = append(bars, chart.Bar{Name: chart.Short(column.Name, 24), Value: float64(column.Connections)})
	}
	caption := fmt.Sprintf("It reads %s of %s", words.Thousands(len(read)), words.Plural(len(schema.Columns), "column"))
	switch {
	case net.Mixer != nil:
		caption += ", as its mixer takes every input once"
	case len(bars) < len(read):
		caption += fmt.Sprintf("; these are the %d most read", len(bars))
	}
	if unused := len(schema.Columns) - len(read); unused > 0 && unused <= mostUnusedNames {
		var names []string
		for _, column := range schema.Columns {
			if !slices.ContainsFunc(read, func(c inspect.Column) bool { return c.Name == column.Name }) {
				names = append(names, chart.Short(column.Name, 40))
			}
		}
		caption += ". It does without " + strings.Join(names, ", ")
	}
	figure := chart.Bars(chart.Axis{Label: "connections that read it", Whole: true}, "column", bars)
	return chart.View{Name: "inputs", Title: "Inputs used", Caption: caption + ".", Figure: figure}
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
		if heat.Values[pixel] = 1; net.Mixer.Signs.Negative(pixel * shape.Channels) {
			heat.Values[pixel] = -1
		}
	}
	heat.Limit = 2
	caption := "The mixer reads every pixel under these signs, and spreads each over all its features, so no unit has a field."
	return chart.View{Name: "inputs", Title: "Pixels used", Caption: caption, Figure: heat.Figure()}
}
