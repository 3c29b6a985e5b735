package portrait

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/coppice/coppice/cmd/internal/report/chart"
)

const (
	// strengths is how many widths of line there are.
	strengths = 5
	// Among more than a crowd of links, those that reach over farLevels are
	// drawn faint, so that the short ones can be followed across them.
	crowd, farLevels = 160, 4
)

// drawLinks strokes the links in a few paths, the faintest first.
func (l *layout) drawLinks(c draw.Canvas) {
	var far, near [strengths][2]vg.Path
	var curves []curve
	var edges []edge
	for _, k := range l.links {
		edges = append(edges, k.edge)
	}
	limit := weightLimit(edges)
	for _, k := range l.links {
		bend, paths := l.curve(k, 0), &near
		if len(l.links) <= routedLinks {
			bend = l.clearCurve(k, 16)
		} else if len(l.links) > crowd && l.vertices[k.to].level-l.vertices[k.from].level >= farLevels {
			paths = &far
		}
		path := &paths[min(int(strengths*math.Abs(k.weight)/limit), strengths-1)][signIndex(k.weight)]
		path.Move(chart.Snapped(bend[0]))
		path.CubeTo(chart.Snapped(bend[1]), chart.Snapped(bend[2]), chart.Snapped(bend[3]))
		curves = append(curves, bend)
	}
	l.stroke(c, far, 0.4)
	l.stroke(c, near, 1)
	if len(l.links) <= labelledLinks {
		l.drawWeights(c, curves)
	}
}

func (l *layout) stroke(c draw.Canvas, paths [strengths][2]vg.Path, opacity float64) {
	boldness := min(max(10/math.Sqrt(float64(len(l.links))), 0.35), 1.2)
	for strength, bySign := range paths {
		share := float64(strength+1) / strengths
		for sign, path := range bySign {
			colour := chart.Faded(chart.Signs[sign].Colour, opacity*min(0.35+0.35*share+0.25*boldness, 0.9))
			c.SetLineStyle(draw.LineStyle{Color: colour, Width: vg.Length(boldness * (0.7 + 1.8*share))})
			c.Stroke(path)
		}
	}
}

// signIndex is a weight's place in chart.Signs.
func signIndex(weight float64) int {
	if weight < 0 {
		return 1
	}
	return 0
}

// drawWeights writes each weight where its link is farthest from those already written.
func (l *layout) drawWeights(c draw.Canvas, curves []curve) {
	taken := slices.Clone(l.points)
	for i, k := range l.links {
		at := curves[i].at(0.5)
		for _, t := range []vg.Length{0.5, 0.35, 0.65, 0.22, 0.78} {
			point := curves[i].at(t)
			if !slices.ContainsFunc(taken, func(p vg.Point) bool { return max(p.X-point.X, point.X-p.X) < 34 && max(p.Y-point.Y, point.Y-p.Y) < 14 }) {
				at = point
				break
			}
		}
		taken = append(taken, at)
		writeOnPaper(c, chart.Style(chart.SmallText, chart.Signs[signIndex(k.weight)].Colour), at, fmt.Sprintf("%+.3g", k.weight))
	}
}

func writeOnPaper(c draw.Canvas, style text.Style, at vg.Point, label string) {
	half := vg.Point{X: style.Width(label)/2 + 2, Y: 5.5}
	c.SetColor(chart.Faded(chart.Paper, 0.9))
	c.Fill(vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}.Path())
	c.FillText(style, at, label)
}
