package portrait

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
	"github.com/coppice/coppice/network/pack"
)

const layerHeight = 38

// layer is a row in the drawing of a stack.
type layer struct {
	does  string
	gives network.Shape
	// bits is zero where there are no weights.
	bits, bytes int
}

// layersOf lists the input, any front end, the banks and the graph, whose bytes add up to the network's.
func layersOf(net *network.Network, schema *network.Schema) []layer {
	layers := []layer{{does: "input", gives: schema.Shape}}
	rest := pack.Measure(net, schema).Bytes
	if f := net.FrontEnd; f != nil {
		table := len(pack.SignalTable(net.Lower(schema).Signal))
		layers, rest = append(layers, layer{"front end: " + words.FrontEnd(f), f.Out(), 0, table}), rest-table
	}
	for i, bank := range inspect.Banks(net, schema) {
		layers = append(layers, layer{fmt.Sprintf("bank %d: %s", i+1, words.Bank(bank)), bank.Shape, bank.Bits, bank.Bytes})
		rest -= bank.Bytes
	}
	graph := "graph: " + words.Plural(len(net.Hidden), "hidden unit")
	if net.Mixer != nil {
		graph = "mixer and " + graph
	}
	return append(layers, layer{graph, network.Shape{Height: 1, Width: 1, Channels: len(net.Outputs)}, net.Bits, rest})
}

// stack draws a stack's layers from the top down.
func stack(net *network.Network, schema *network.Schema) chart.View {
	layers := layersOf(net, schema)
	mostBytes := 1
	for _, l := range layers {
		mostBytes = max(mostBytes, l.bytes)
	}
	figure := chart.Figure{Width: chart.Half, Height: 12 + layerHeight*vg.Length(len(layers)), Draw: func(c draw.Canvas) {
		for i, l := range layers {
			top := c.Max.Y - layerHeight*vg.Length(i)
			if i > 0 {
				c.StrokeLine2(draw.LineStyle{Color: chart.Rule, Width: 0.5}, c.Min.X, top, c.Max.X, top)
			}
			l.drawGrid(c, vg.Point{X: c.Min.X + 22, Y: top - layerHeight/2}, schema.Behind(net.FrontEnd).Shape)
			l.drawText(c, top-layerHeight/2, mostBytes)
		}
	}}
	caption := "Each layer reads the one above it, and gives cells of that height, width and channels. The graph may read any bank."
	return chart.View{Name: "stack", Title: "Layers", Caption: caption, Figure: figure}
}

// drawGrid draws a sheet for each doubling of the channels, as large beside the image as the layer's grid is.
func (l layer) drawGrid(c draw.Canvas, centre vg.Point, image network.Shape) {
	const widest, step, mostSheets = 22, 1.7, 7
	side := func(cells int) vg.Length {
		return max(widest*vg.Length(cells)/vg.Length(max(image.Height, image.Width, cells)), 3)
	}
	half := vg.Point{X: side(l.gives.Width), Y: side(l.gives.Height)}.Scale(0.5)
	sheets := min(1+int(math.Log2(float64(l.gives.Channels))), mostSheets)
	for sheet := range sheets {
		shift := step * (vg.Length(sheets-1)/2 - vg.Length(sheet))
		at := centre.Add(vg.Point{X: shift, Y: shift})
		outline := vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}.Path()
		c.SetColor(chart.Blank)
		c.Fill(outline)
		c.SetLineStyle(draw.LineStyle{Color: chart.Green, Width: 0.8})
		c.Stroke(outline)
	}
}

func (l layer) drawText(c draw.Canvas, middle vg.Length, mostBytes int) {
	first, second := chart.Style(chart.NormalText, chart.Ink), chart.Style(chart.SmallText, chart.Muted)
	first.XAlign, second.XAlign = text.XLeft, text.XLeft
	left, detail := c.Min.X+52, words.Shape(l.gives)
	if l.bits > 0 {
		detail += fmt.Sprintf(", %d-bit weights", l.bits)
	}
	first.Font.Size *= min((c.Max.X-left)/first.Width(l.does), 1)
	c.FillText(first, vg.Point{X: left, Y: middle + 7}, l.does)
	c.FillText(second, vg.Point{X: left, Y: middle - 7}, detail)
	if l.bytes > 0 {
		end := c.Max.X - 60
		length := (end - left - 130) * vg.Length(l.bytes) / vg.Length(mostBytes)
		c.StrokeLine2(draw.LineStyle{Color: chart.Faded(chart.Blue, 0.8), Width: 7}, end-length, middle-7, end, middle-7)
		second.XAlign, second.Color = text.XRight, chart.Ink
		c.FillText(second, vg.Point{X: c.Max.X, Y: middle - 7}, words.Plural(l.bytes, "byte"))
	}
}

// kernels is a gallery of the first bank's weights, as they are rounded.
func kernels(net *network.Network, width vg.Length) chart.View {
	const kernelWidth, mostRows = 66, 4
	bank, columns := net.Lower(nil).Quantise().Banks[0], int(width/kernelWidth)
	caption := "The weights that the first bank slides over the input."
	rows, rowOf := bank.Rows.Window, func(k int) int { return k / bank.Depth() / bank.Columns.Window }
	switch {
	case isSignal(bank.In):
		rows, rowOf = bank.Depth(), func(k int) int { return k % bank.Depth() }
		caption += " A row is a channel, or a feature of the front end."
	case bank.Depth() > 1:
		caption += " Each position shows its strongest channel."
	}
	var panels []chart.Panel
	for channel := range min(bank.Out.Channels, columns*mostRows) {
		grid := chart.NewGrid(rows, bank.Columns.Window)
		for k, weight := range bank.Kernel(channel) {
			grid.Mark(rowOf(k), k/bank.Depth()%bank.Columns.Window, float64(weight.Level))
		}
		panels = append(panels, chart.Panel{Title: fmt.Sprintf("%d of %d", channel+1, bank.Out.Channels), Grid: grid})
	}
	return chart.View{Name: "kernels", Title: "First kernels", Caption: caption, Figure: chart.Gallery(width, columns, panels)}
}
