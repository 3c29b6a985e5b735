package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Line is how the points of a series are joined.
type Line int

// The lines.
const (
	NoLine Line = iota
	Solid
	Dashed
	// Steps holds each value until the next.
	Steps
)

// The markers. Shapes tell series apart where colour cannot.
var (
	Dot    = draw.CircleGlyph{}
	Box    = draw.BoxGlyph{}
	Ring   = draw.RingGlyph{}
	Shapes = []draw.GlyphDrawer{Dot, Box, draw.PyramidGlyph{}, Ring, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}, draw.PlusGlyph{}}
)

// Point is a place on a chart. Low and High, if they differ, bound an interval around Y.
type Point struct{ X, Y, Low, High float64 }

// Series is points drawn one way. One with no Name is left out of the key, and
// one with neither Line nor Marker is a cloud of specks.
type Series struct {
	Name   string
	Colour color.NRGBA
	Line   Line
	Marker draw.GlyphDrawer
	// Radius is the marker's, if not the usual.
	Radius vg.Length
	Points []Point
}

// XY charts series against two axes.
func XY(x, y Axis, series ...Series) Figure {
	return Figure{Half, Half * aspect, func(c draw.Canvas) {
		p := newFrame(x, y)
		p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: Rule, Width: 0.5}, Vertical: draw.LineStyle{Color: Rule, Width: 0.5}})
		for _, s := range series {
			s.Points = slices.DeleteFunc(slices.Clone(s.Points), func(at Point) bool { return !x.admits(at.X) || !y.admits(at.Y) })
			if len(s.Points) > 0 {
				p.Add(s.plotters(y)...)
			}
		}
		x.widen(&p.X)
		y.widen(&p.Y)
		p.draw(DrawKey(c, series...))
	}}
}

func (s Series) plotters(y Axis) (plotters []plot.Plotter) {
	var points, bounded plotter.XYs
	var errors plotter.YErrors
	for _, at := range s.Points {
		points = append(points, plotter.XY{X: at.X, Y: at.Y})
		if at.Low < at.High && y.admits(at.Low) && y.admits(at.High) {
			bounded = append(bounded, plotter.XY{X: at.X, Y: at.Y})
			errors = append(errors, struct{ Low, High float64 }{at.Y - at.Low, at.High - at.Y})
		}
	}
	if len(bounded) > 0 {
		style := draw.LineStyle{Color: Faded(s.Colour, 0.6), Width: 1}
		plotters = append(plotters, &plotter.YErrorBars{XYs: bounded, YErrors: errors, LineStyle: style, CapWidth: 5})
	}
	if s.Line != NoLine {
		line := &plotter.Line{XYs: points, LineStyle: s.lineStyle()}
		if s.Line == Steps {
			line.StepStyle = plotter.PostStep
		}
		plotters = append(plotters, line)
	}
	if s.Marker != nil {
		plotters = append(plotters, &plotter.Scatter{XYs: points, GlyphStyle: s.glyphStyle()})
	}
	if s.Line == NoLine && s.Marker == nil {
		plotters = append(plotters, cloud{points, s.Colour})
	}
	return plotters
}

func (s Series) lineStyle() draw.LineStyle {
	if s.Line == Dashed {
		return draw.LineStyle{Color: s.Colour, Width: 1, Dashes: []vg.Length{4, 3}}
	}
	return draw.LineStyle{Color: s.Colour, Width: 1.6}
}

func (s Series) glyphStyle() draw.GlyphStyle {
	if s.Radius == 0 {
		s.Radius = 3.2
	}
	return draw.GlyphStyle{Color: s.Colour, Radius: s.Radius, Shape: s.Marker}
}

// cloud is a scatter at a fifth of the bytes: its specks share a few paths.
type cloud struct {
	plotter.XYs
	colour color.NRGBA
}

func (d cloud) DataRange() (left, right, bottom, top float64) { return plotter.XYRange(d) }

func (d cloud) Plot(c draw.Canvas, p *plot.Plot) {
	// Specks of one path do not darken one another, so they take turns.
	var paths [8]vg.Path
	side := vg.Length(min(max(50/math.Sqrt(float64(d.Len())), 1.8), 4.5))
	x, y := p.Transforms(&c)
	for i, at := range d.XYs {
		path := &paths[i%len(paths)]
		path.Move(Snapped(vg.Point{X: x(at.X) - side/2, Y: y(at.Y)}))
		path.Line(Snapped(vg.Point{X: x(at.X) + side/2, Y: y(at.Y)}))
	}
	c.SetLineStyle(draw.LineStyle{Color: Faded(d.colour, 0.55), Width: side})
	for _, path := range paths {
		c.Stroke(path)
	}
}

// Snapped rounds a point to a tenth, which nobody sees and SVG writes shorter.
func Snapped(p vg.Point) vg.Point {
	snap := func(x vg.Length) vg.Length { return vg.Length(math.Round(10*float64(x)) / 10) }
	return vg.Point{X: snap(p.X), Y: snap(p.Y)}
}
