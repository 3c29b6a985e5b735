package chart

import (
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// DrawKey names the series along the top of a canvas, where plot's own legend
// would cover data, and returns the rest of the canvas.
func DrawKey(c draw.Canvas, series ...Series) draw.Canvas {
	const sample, gap, lineHeight = 16, 12, 14
	style := Style(SmallText, Ink)
	style.XAlign = text.XLeft
	at, used := vg.Point{X: c.Min.X, Y: c.Max.Y - lineHeight/2}, false
	for _, s := range series {
		if s.Name == "" {
			continue
		}
		width := sample + 4 + style.Width(s.Name)
		if used && at.X+width > c.Max.X {
			at = vg.Point{X: c.Min.X, Y: at.Y - lineHeight}
		}
		if s.Line != NoLine {
			c.StrokeLine2(s.lineStyle(), at.X, at.Y, at.X+sample, at.Y)
		}
		if s.Marker != nil {
			c.DrawGlyphNoClip(s.glyphStyle(), at.Add(vg.Point{X: sample / 2}))
		}
		c.FillText(style, at.Add(vg.Point{X: sample + 4}), s.Name)
		at.X, used = at.X+width+gap, true
	}
	if used {
		c.Max.Y = at.Y - lineHeight
	}
	return c
}

// Signs is the key to the colours of weights.
var Signs = []Series{{Name: "positive", Colour: Blue, Marker: Box}, {Name: "negative", Colour: Vermillion, Marker: Box}}
