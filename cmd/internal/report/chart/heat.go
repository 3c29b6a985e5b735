package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Heat is a grid between axes, whose places count from its top left.
type Heat struct {
	Grid
	X, Y Axis
	// Places is how many places the axes span, across and down, if the cells
	// each stand for several.
	Places [2]int
	// Square keeps the cells square.
	Square bool
	// Texts, if any, are written in the cells.
	Texts []string
	// Divider, unless zero, is the place before which a vertical rule stands.
	Divider int
	Key     []Series
}

// Figure charts the grid, which must have a cell.
func (h Heat) Figure() Figure {
	if h.Places == [2]int{} {
		h.Places = [2]int{h.Width, h.height()}
	}
	return Figure{Half, Half * aspect, func(c draw.Canvas) {
		c = DrawKey(c, h.Key...)
		p := newFrame(h.X, h.Y)
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -0.5, float64(h.Places[0])-0.5, -0.5, float64(h.Places[1])-0.5
		p.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
		p.X.Width, p.Y.Width = 0, 0
		p.Add(overlay(h.fill))
		for _, name := range h.X.Names {
			if p.X.Tick.Label.Width(name) > 0.65*c.Size().X/vg.Length(len(h.X.Names)) {
				p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/4, text.XRight, text.YTop
			}
		}
		if names := vg.Length(len(h.X.Names)); p.dataArea(c).Size().X < 1.5*SmallText*names {
			// Slanted lines this close would touch.
			p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, text.XRight, text.YCenter
		}
		if area := p.dataArea(c); h.Square {
			size, ratio := area.Size(), vg.Length(h.Width)/vg.Length(h.height())
			across, down := max(size.X-size.Y*ratio, 0)/2, max(size.Y-max(size.X/ratio, 20), 0)/2
			c = draw.Crop(c, across, -across, down, -down)
		}
		p.draw(c)
	}}
}

func (h Heat) fill(c draw.Canvas, p *plot.Plot) {
	h.draw(c, c.Rectangle)
	across, down := p.Transforms(&c)
	if x := across(float64(h.Divider) - 0.5); h.Divider > 0 && h.Divider < h.Places[0] {
		c.StrokeLine2(draw.LineStyle{Color: Ink, Width: 0.6}, x, c.Min.Y, x, c.Max.Y)
	}
	limit := h.limit()
	for cell, label := range h.Texts {
		style := Style(SmallText, Ink)
		if room := 0.9 * (across(1) - across(0)); style.Width(label) > room {
			style.Font.Size *= room / style.Width(label)
		}
		if h.Values[cell] > limit/2 {
			style.Color = Paper
		}
		c.FillText(style, vg.Point{X: across(float64(cell % h.Width)), Y: down(float64(cell / h.Width))}, label)
	}
}
