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

// strengths is how many widths of line there are.
const strengths = 5

// drawLinks strokes the links in a few paths, by sign and strength, the weakest first.
func (l *layout) drawLinks(c draw.Canvas) {
	var paths [strengths][2]vg.Path
	var curves []curve
	limit := l.weightLimit()
	for _, k := range l.links {
		bend := l.curve(k, 0)
		if len(l.links) <= routedLinks {
			bend = l.clearCurve(k, 16)
		}
		path := &paths[min(int(strengths*math.Abs(k.weight)/limit), strengths-1)][signIndex(k.weight)]
		path.Move(chart.Snapped(bend[0]))
		path.CubeTo(chart.Snapped(bend[1]), chart.Snapped(bend[2]), chart.Snapped(bend[3]))
		curves = append(curves, bend)
	}
	boldness := min(max(10/math.Sqrt(float64(len(l.links))), 0.35), 1.2)
	for strength, bySign := range paths {
		share := float64(strength+1) / strengths
		for sign, path := range bySign {
			colour := chart.Faded(chart.Signs[sign].Colour, min(0.1+0.4*share+0.35*boldness, 0.9))
			c.SetLineStyle(draw.LineStyle{Color: colour, Width: vg.Length(boldness * (0.5 + 2*share))})
			c.Stroke(path)
		}
	}
	if len(l.links) <= labelledLinks {
		l.drawWeights(c, curves)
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
