package portrait

import (
	"fmt"

	"gonum.org/v1/plot/vg"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
)

const (
	fieldWidth = 70
	fieldRows  = 3
	// fieldCells is the most cells across a panel; a larger image shares them.
	fieldCells = 64
)

// fields is a gallery of the weights by which units read an image.
func fields(net *network.Network, shape network.Shape, width vg.Length) []chart.View {
	if shape.Len() == 0 {
		return nil
	}
	all, columns := inspect.Fields(net, shape), int(width/fieldWidth)
	if len(all) == 0 {
		return nil
	}
	var panels []chart.Panel
	tied := false
	for _, field := range all[:min(len(all), columns*fieldRows)] {
		panels, tied = append(panels, panelOf(field, shape)), tied || field.Copies > 1
	}
	caption := "Each panel is the image as one unit reads it."
	if tied {
		caption += " A field that is repeated with tied weights is shown once, enlarged, with its number of copies."
	}
	if len(panels) < len(all) {
		caption += fmt.Sprintf(" Of the %s, these have the most connections.", words.Thousands(len(all)))
	}
	return []chart.View{{Name: "fields", Title: "Receptive fields", Caption: caption, Figure: chart.Gallery(width, columns, panels)}}
}

func panelOf(field inspect.Field, shape network.Shape) chart.Panel {
	top, left, bottom, right := 0, 0, shape.Height-1, shape.Width-1
	title := words.Plural(len(field.Pixels), "weight")
	if field.Copies > 1 {
		top, left, bottom, right = bottom, right, 0, 0
		for _, p := range field.Pixels {
			top, left, bottom, right = min(top, p.Row), min(left, p.Column), max(bottom, p.Row), max(right, p.Column)
		}
		title = "kernel"
		if field.Pool {
			title = "pool"
		}
		title += " × " + words.Thousands(field.Copies)
	}
	shrink := max(bottom-top, right-left)/fieldCells + 1
	grid := chart.NewGrid((bottom-top)/shrink+1, (right-left)/shrink+1)
	for _, p := range field.Pixels {
		grid.Mark((p.Row-top)/shrink, (p.Column-left)/shrink, float64(p.Weight))
	}
	return chart.Panel{Title: title, Grid: grid}
}
