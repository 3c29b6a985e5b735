package report

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// examplePanel is the signals of one class, or of one value.
type examplePanel struct {
	title   string
	signals []persist.Example
}

// exampleViews draws some test signals, if the data has any.
func exampleViews(s Subject) []chart.View {
	if len(s.Examples) == 0 {
		return nil
	}
	view := chart.View{Name: "signals", Title: "Test signals"}
	var panels []examplePanel
	for _, example := range slices.SortedStableFunc(slices.Values(s.Examples), func(a, b persist.Example) int { return cmp.Compare(a.Target, b.Target) }) {
		title := words.Number(float64(example.Target*s.Schema.TargetSpread+s.Schema.TargetMean) + s.Schema.TargetOffset)
		if class := int(example.Target); class >= 0 && class < len(s.Schema.Classes) {
			title = view.Abbreviations.Fit(s.Schema.Classes[class], 24)
		}
		if last := len(panels) - 1; last < 0 || panels[last].signals[0].Target != example.Target {
			panels = append(panels, examplePanel{title: title})
		}
		panels[len(panels)-1].signals = append(panels[len(panels)-1].signals, example)
	}
	var key []chart.Series
	for channel, colour := range []color.NRGBA{chart.Blue, chart.Vermillion, chart.Green} {
		if channel < len(s.Schema.Channels) {
			key = append(key, chart.Series{Name: view.Abbreviations.Fit(s.Schema.ChannelName(channel), 16), Colour: colour, Line: chart.Solid})
		}
	}
	view.Caption = fmt.Sprintf("A panel spans %s. Each signal is drawn to fill its height.", words.Plural(s.Schema.Steps(), "step"))
	if s.Schema.Task == network.Classify && len(panels) < len(s.Schema.Classes) {
		view.Caption += fmt.Sprintf(" These are %d of the %d classes.", len(panels), len(s.Schema.Classes))
	}
	if len(key) < len(s.Schema.Channels) {
		view.Caption += fmt.Sprintf(" Only the first %d channels of %d are shown.", len(key), len(s.Schema.Channels))
	}
	view.Figure, view.Narrow = exampleFigure(chart.Whole, 4, panels, key), new(exampleFigure(chart.Phone, 2, panels, key))
	return []chart.View{view}
}

func exampleFigure(width vg.Length, columns int, panels []examplePanel, key []chart.Series) chart.Figure {
	const gap, title, trace, keyAndMargins = 14, 16, 30, 36
	most := len(slices.MaxFunc(panels, func(a, b examplePanel) int { return len(a.signals) - len(b.signals) }).signals)
	pitch, rows := title+trace*vg.Length(most)+gap, (len(panels)+columns-1)/columns
	return chart.Figure{Width: width, Height: keyAndMargins + pitch*vg.Length(rows) - gap, Draw: func(c draw.Canvas) {
		c = chart.DrawKey(c, key...)
		style := chart.Style(chart.SmallText, chart.Ink)
		style.XAlign, style.YAlign = text.XLeft, text.YTop
		side := (c.Size().X+gap)/vg.Length(columns) - gap
		for i, panel := range panels {
			corner := vg.Point{X: c.Min.X + (side+gap)*vg.Length(i%columns), Y: c.Max.Y - pitch*vg.Length(i/columns)}
			c.FillText(style, corner, panel.title)
			c.StrokeLine2(draw.LineStyle{Color: chart.Rule, Width: 0.5}, corner.X, corner.Y-title+2, corner.X+side, corner.Y-title+2)
			for k, signal := range panel.signals {
				drawSignal(c, signal, corner.Sub(vg.Point{Y: title + trace*vg.Length(k+1)}), vg.Point{X: side, Y: trace - 4}, key)
			}
		}
	}}
}

func drawSignal(c draw.Canvas, signal persist.Example, origin, size vg.Point, key []chart.Series) {
	all := slices.Concat(signal.Channels...)
	if len(all) == 0 {
		return
	}
	low, high := vg.Length(slices.Min(all))-1, vg.Length(slices.Max(all))+1
	for channel, samples := range signal.Channels[:min(len(signal.Channels), len(key))] {
		var line []vg.Point
		for i, sample := range samples {
			at := vg.Point{X: size.X * vg.Length(signal.Length) * vg.Length(i) / vg.Length(len(samples)), Y: size.Y * (vg.Length(sample) - low) / (high - low)}
			line = append(line, chart.Snapped(origin.Add(at)))
		}
		c.StrokeLines(draw.LineStyle{Color: key[channel].Colour, Width: 0.7}, line)
	}
}
