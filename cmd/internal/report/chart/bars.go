package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bar is a named amount. Low and High, if they differ, bound an interval around it.
type Bar struct {
	Name             string
	Value, Low, High float64
}

// Bars charts amounts that are not negative, from the top down. Long names stand above their bars.
func Bars(x Axis, yLabel string, bars []Bar) Figure {
	const frame, widestBeside = 50, 120
	y, longest, above, pitch := Axis{Label: yLabel}, 1e-9, false, vg.Length(13)
	name := Style(SmallText, Ink)
	name.XAlign = text.XLeft
	for _, bar := range slices.Backward(bars) {
		y.Names, longest = append(y.Names, bar.Name), max(longest, bar.Value, bar.High)
		above = above || name.Width(bar.Name) > widestBeside
	}
	if above {
		y, pitch = Axis{Names: []string{""}}, 25
	}
	return Figure{Half, max(Half*aspect, frame+pitch*vg.Length(len(bars))), func(c draw.Canvas) {
		p := newFrame(x, y)
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1.04*longest, -0.6, float64(len(bars))-0.4
		p.Y.Tick.Label.Color = Ink
		p.Add(&plotter.Grid{Vertical: draw.LineStyle{Color: Rule, Width: 0.5}}, overlay(func(c draw.Canvas, p *plot.Plot) {
			across, up := p.Transforms(&c)
			for i, bar := range bars {
				level := up(float64(len(bars) - 1 - i))
				thickness := min(0.7*(up(1)-up(0)), 24)
				if above {
					thickness, level = thickness/2, level-6
					c.FillText(name, vg.Point{X: across(0) + 3, Y: level + thickness/2 + 7}, bar.Name)
				}
				c.StrokeLine2(draw.LineStyle{Color: Faded(Blue, 0.8), Width: thickness}, across(0), level, across(bar.Value), level)
				if bar.Low < bar.High {
					c.StrokeLine2(draw.LineStyle{Color: Ink, Width: 1}, across(bar.Low), level, across(bar.High), level)
				}
			}
		}))
		p.draw(c)
	}}
}
