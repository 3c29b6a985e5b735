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
	if isSignal(shape) {
		caption = "Each panel is the signal as one unit reads it, with a row for each channel."
	}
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
	rowOf := func(p inspect.Pixel) int { return p.Row }
	if isSignal(shape) {
		top, bottom, rowOf = 0, shape.Channels-1, func(p inspect.Pixel) int { return p.Channel }
	}
	down, across := (bottom-top)/fieldCells+1, (right-left)/fieldCells+1
	grid := chart.NewGrid((bottom-top)/down+1, (right-left)/across+1)
	for _, p := range field.Pixels {
		grid.Mark((rowOf(p)-top)/down, (p.Column-left)/across, float64(p.Weight))
	}
	return chart.Panel{Title: title, Grid: grid}
}
