package chart

import (
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Panel is a grid with a title. One with no values is a gap.
type Panel struct {
	Title string
	Grid
}

// Gallery lays panels out in rows of that many, under a key to their colours.
func Gallery(width vg.Length, columns int, panels []Panel) Figure {
	const gap, key, title = 7, 21, 14
	side := (width-2*margin+gap)/vg.Length(columns) - gap
	pitch, rows := side+gap+title, (len(panels)+columns-1)/columns
	return Figure{width, 2*margin + key + pitch*vg.Length(rows) - gap, func(c draw.Canvas) {
		c = DrawKey(c, Signs...)
		style := Style(SmallText, Muted)
		style.YAlign = text.YTop
		for i, panel := range panels {
			if len(panel.Values) == 0 {
				continue
			}
			centre := vg.Point{X: c.Min.X + side/2 + (side+gap)*vg.Length(i%columns), Y: c.Max.Y - side/2 - pitch*vg.Length(i/columns)}
			half := vg.Point{X: vg.Length(panel.Width), Y: vg.Length(panel.height())}
			half.Y = max(half.Y, half.X/2) // A signal would be a hairline.
			half = half.Scale(side / 2 / max(half.X, half.Y))
			panel.draw(c, vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)})
			c.FillText(style, centre.Sub(vg.Point{Y: side/2 + 2}), panel.Title)
		}
	}}
}
