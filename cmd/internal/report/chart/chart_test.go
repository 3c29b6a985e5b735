package chart

import (
	"bytes"
	"encoding/xml"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg/draw"
)

func TestTicks(t *testing.T) {
	for _, test := range []struct {
		axis      Axis
		low, high float64
		want      string
	}{
		{Axis{}, -0.31, 0.31, "-0.3 -0.2 -0.1 0 0.1 0.2 0.3"},
		{Axis{Percent: true}, 0.9, 1.03, "90% 92% 94% 96% 98% 100%"},
		{Axis{Whole: true}, 0, 2.1, "0 1 2"},
		{Axis{Log: true}, 35, 1400, "50 100 200 500 1,000"},
		{Axis{Log: true}, 2200, 3300, "2,200 2,400 2,600 2,800 3,000 3,200"},
		{Axis{Log: true}, 5e-5, 3, "0.0001 0.001 0.01 0.1 1"},
	} {
		var labels []string
		for _, tick := range test.axis.Ticks(test.low, test.high) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestAwkwardDataDraws(t *testing.T) {
	line := func(points ...Point) Series {
		return Series{Name: "<a>", Colour: Blue, Line: Steps, Marker: Dot, Points: points}
	}
	log := Axis{Label: "&", Log: true}
	for name, figure := range map[string]Figure{
		"nothing":      XY(log, Axis{}),
		"one point":    XY(log, Axis{Percent: true}, line(Point{X: 1, Y: 1})),
		"all zero":     XY(Axis{}, log, line(Point{}, Point{})),
		"not finite":   XY(log, log, line(Point{X: 1, Y: math.NaN()}, Point{X: math.Inf(1), Y: 1}, Point{X: 2, Y: 2, Low: -1, High: 3})),
		"huge":         XY(Axis{}, log, line(Point{X: -3e38, Y: 1e-99}, Point{Y: 1e-300}, Point{X: 3e38, Y: 3e38})),
		"hardly apart": XY(Axis{}, Axis{}, line(Point{X: 1e9, Y: 1}, Point{X: 1e9 + 1e-6, Y: 1 + 1e-15})),
		"empty bar":    Bars(Axis{}, "", []Bar{{Name: "none"}}),
		"blank grid":   Heat{Grid: NewGrid(1, 500), Square: true}.Figure(),
		"thin panel":   Gallery(Half, 6, []Panel{{}, {Grid: Grid{Width: 1, Values: []float64{math.NaN(), 1}}}}),
	} {
		svg := figure.SVG()
		if err := xml.Unmarshal(svg, &struct{}{}); err != nil || bytes.Contains(svg, []byte("NaN,")) || bytes.Contains(svg, []byte("Inf,")) {
			t.Errorf("%s: %v in %.300s", name, err, svg)
		}
	}
}

func TestGridRunsFromTheTopLeft(t *testing.T) {
	grid := Grid{Width: 2, Values: []float64{3, -3, 0, 3}}
	var file bytes.Buffer
	if err := (Figure{48, 48, func(c draw.Canvas) { grid.draw(c, c.Rectangle) }}).WritePNG(&file); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	for cell, want := range []color.NRGBA{Blue, Vermillion, Blank, Blue} {
		if got := color.NRGBAModel.Convert(picture.At(70+60*(cell%2), 70+60*(cell/2))); got != want {
			t.Errorf("cell %d is %v, want %v", cell, got, want)
		}
	}
}

func TestLongNamesStayApartAndAreRemembered(t *testing.T) {
	var cut Abbreviations
	var got []string
	for _, name := range []string{"short", "sensor_left_mean", "sensor_right_mean", "sensor_left_max", "sensor_left_mean"} {
		got = append(got, cut.Fit(name, 9))
	}
	if text := strings.Join(got, ", "); text != "short, sens…mean, sens…mean (2), sens…_max, sens…mean" || len(cut) != 3 || cut[1].Full != "sensor_right_mean" {
		t.Errorf("got %s, and %v", text, cut)
	}
}

func TestOnlyTextBeyondTheFontIsHeldToItsRoom(t *testing.T) {
	svg := string(Bars(Axis{}, "", []Bar{{Name: "温度 <a>"}, {Name: "température…"}}).SVG())
	if strings.Count(svg, "textLength=") != 1 || !strings.Contains(svg, `Glyphs">温度`) || !strings.Contains(svg, `font-family="Arimo`) {
		t.Errorf("got %.3000s", svg)
	}
}
