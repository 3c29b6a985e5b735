package portrait

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
)

const (
	// Up to these numbers of links, each has its weight written on it, and each
	// keeps clear of the vertices that it passes.
	labelledLinks = 14
	routedLinks   = 60
	// linksPerPoint of width is as many as can be followed by eye.
	linksPerPoint = 0.5
	// namedInputs is the most inputs or outputs that have room for their names.
	namedInputs = 32
	mixerWidth  = 108
)

// wiring draws the graph from left to right.
func (g *graph) wiring(width vg.Length) chart.View {
	l := newLayout(g, int(linksPerPoint*width))
	caption := "Values flow from left to right, and a thicker line is a stronger weight."
	if len(l.links) < g.edges {
		caption += fmt.Sprintf(" Of the %s, only the strongest into and out of each unit are drawn.", words.Plural(g.edges, "line"))
	}
	if len(l.links) > crowd && g.levels() > farLevels {
		caption += " Long ones are faint."
	}
	if len(g.net.Groups) > 0 {
		caption += " A convolution group is drawn once, with the connections of its first cell."
	}
	if len(g.net.Banks) > 0 {
		caption += " This is the graph on top of the stack."
	}
	height := min(max(70+26*vg.Length(l.tallest()), 260), 440)
	return chart.View{Name: "wiring", Title: "Wiring", Caption: caption, Abbreviations: l.label(min(int(width/21), 28)), Figure: chart.Figure{Width: width, Height: height, Draw: l.draw}}
}

func (l *layout) draw(c draw.Canvas) {
	key := slices.Clone(chart.Signs)
	if len(l.net.Hidden) > 0 {
		key = append(key, chart.Series{Name: "unit", Colour: chart.Ink, Marker: chart.Dot})
	}
	if len(l.net.Groups) > 0 {
		key = append(key, chart.Series{Name: "convolution group", Colour: chart.Green, Marker: chart.Box})
	}
	c = chart.DrawKey(c, key...)
	area := draw.Crop(c, l.nameWidth(0), -l.nameWidth(len(l.columns)-1), 18, 0).Rectangle
	if l.net.Mixer != nil {
		area.Min.X = c.Min.X + mixerWidth
		l.drawMixer(c, area)
	}
	l.place(area)
	l.drawLinks(c)
	for level, column := range l.columns {
		for _, v := range column {
			l.drawVertex(c, v)
		}
		l.drawCount(c, level)
	}
}

// label names the inputs and the outputs, where they are few enough.
func (l *layout) label(letters int) (cut chart.Abbreviations) {
	l.labels = map[int]string{}
	for _, level := range []int{0, len(l.columns) - 1} {
		for _, v := range l.columns[level] {
			if len(l.columns[level]) <= namedInputs {
				l.labels[v] = cut.Fit(l.vertices[v].name, letters)
			}
		}
	}
	return cut
}

func (l *layout) nameWidth(level int) vg.Length {
	widest := vg.Length(16)
	for _, v := range l.columns[level] {
		widest = max(widest, chart.Style(chart.SmallText, nil).Width(l.labels[v]))
	}
	return widest + 14
}

func (l *layout) radius(level int) vg.Length {
	if len(l.links) <= routedLinks {
		return min(0.3*l.pitch(level), 7)
	}
	return min(max(0.3*min(l.pitch(level), 0.6*(l.x(1)-l.x(0))), 0.8), 4)
}

func (l *layout) drawVertex(c draw.Canvas, index int) {
	v, at := l.vertices[index], l.points[index]
	glyph := draw.GlyphStyle{Color: chart.Ink, Radius: l.radius(v.level), Shape: chart.Dot}
	style := chart.Style(chart.SmallText, chart.Ink)
	if l.pitch(v.level) < 2 {
		// Too many to tell apart: the first draws a bar for all.
		if index == l.columns[v.level][0] {
			c.StrokeLine2(draw.LineStyle{Color: chart.Muted, Width: 3}, at.X, l.area.Min.Y, at.X, l.area.Max.Y)
		}
		return
	}
	switch v.kind {
	case input:
		glyph.Color, style.XAlign = chart.Muted, text.XRight
		c.FillText(style, at.Sub(vg.Point{X: glyph.Radius + 4}), l.labels[index])
	case output:
		glyph.Color, style.XAlign = chart.Muted, text.XLeft
		c.FillText(style, at.Add(vg.Point{X: glyph.Radius + 4}), l.labels[index])
	case group:
		glyph.Color, glyph.Shape, glyph.Radius = chart.Green, chart.Box, 1.6*glyph.Radius
		fallthrough
	default:
		if roomy := l.pitch(v.level) > 36 && l.x(1)-l.x(0) > 50; roomy && (v.kind == group || len(l.links) <= routedLinks) {
			writeOnPaper(c, style, at.Sub(vg.Point{Y: glyph.Radius + 8}), v.name)
		}
	}
	c.DrawGlyphNoClip(glyph, at)
}

// drawCount writes under a level how many vertices it has, if there is room.
func (l *layout) drawCount(c draw.Canvas, level int) {
	count, step := len(l.columns[level]), l.x(1)-l.x(0)
	label := strconv.Itoa(count)
	switch fromEnd := vg.Length(min(level, len(l.columns)-1-level)); {
	case level == 0:
		label = words.Plural(count, l.inputNoun())
	case fromEnd == 0:
		label = words.Plural(count, "output")
	case step < 14 || step*fromEnd < 36:
		return
	case step > 60 && len(l.net.Groups) == 0:
		label = words.Plural(count, "unit")
	}
	c.FillText(chart.Style(chart.SmallText, chart.Muted), vg.Point{X: l.x(level), Y: c.Min.Y + 5}, label)
}

// drawMixer draws the mixer as a box, since all of its features read every input.
func (l *layout) drawMixer(c draw.Canvas, area vg.Rectangle) {
	m := l.net.Mixer
	c.SetColor(chart.Blank)
	c.Fill(vg.Rectangle{Min: vg.Point{X: c.Min.X, Y: area.Min.Y}, Max: vg.Point{X: area.Min.X, Y: area.Max.Y}}.Path())
	lines := []string{"Mixer", words.Plural(l.net.Inputs, "input"), "signs: " + string(m.Signs.Rule), "width " + words.Thousands(m.Width), words.Plural(len(m.Layers), "layer")}
	if len(m.Layers) > 0 {
		lines = append(lines, fmt.Sprint("blocks of ", m.Block))
	}
	at := vg.Point{X: c.Min.X + mixerWidth/2 - 2, Y: (area.Min.Y+area.Max.Y)/2 + 35}
	style := chart.Style(chart.NormalText, chart.Ink)
	for _, line := range lines {
		c.FillText(style, at, line)
		at.Y, style = at.Y-15, chart.Style(chart.SmallText, chart.Muted)
	}
}
