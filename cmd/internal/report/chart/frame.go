package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// labelRoom is what an axis's label takes of the canvas.
const labelRoom = 18

// frame is a plot that writes its own axis labels. For a label on a log axis,
// plot keeps room at the wrong place.
type frame struct {
	*plot.Plot
	x, y Axis
}

func newFrame(x, y Axis) frame {
	p := plot.New()
	p.BackgroundColor = nil
	x.style(&p.X, text.XCenter, text.YTop)
	y.style(&p.Y, text.XRight, text.YCenter)
	return frame{p, x, y}
}

func withinLabels(c draw.Canvas) draw.Canvas { return draw.Crop(c, labelRoom, 0, labelRoom, 0) }

// dataArea is where on a canvas the data would go.
func (f frame) dataArea(c draw.Canvas) draw.Canvas { return f.DataCanvas(withinLabels(c)) }

func (f frame) draw(c draw.Canvas) {
	f.Draw(withinLabels(c))
	area, style := f.dataArea(c), Style(NormalText, Ink)
	c.FillText(style, vg.Point{X: area.Center().X, Y: c.Min.Y + NormalText/2}, f.x.Label)
	style.Rotation = math.Pi / 2
	c.FillText(style, vg.Point{X: c.Min.X + NormalText/2, Y: area.Center().Y}, f.y.Label)
}

// overlay draws on a plot without widening its axes.
type overlay func(draw.Canvas, *plot.Plot)

func (o overlay) Plot(c draw.Canvas, p *plot.Plot) { o(c, p) }
