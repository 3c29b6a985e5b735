package portrait

import (
	"bytes"
	"encoding/xml"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
	"github.com/coppice/coppice/network/networktest"
	"github.com/coppice/coppice/persist"
)

var image = network.Schema{Task: network.Classify, Classes: []string{"cat", "dog"}, Shape: network.Shape{Height: 12, Width: 12, Channels: 1}}

func viewsOf(net *network.Network, schema *network.Schema, test fitness.Assessment) map[string]chart.View {
	views := map[string]chart.View{}
	for _, view := range Of(&persist.Champion{Candidate: persist.Candidate{Network: net}, Test: test}, schema) {
		views[view.Name] = view
	}
	return views
}

func TestEveryKindOfNetworkDraws(t *testing.T) {
	models := []*network.Model{{Schema: image, Network: wiring.Empty(&image)}}
	for seed := range uint64(24) {
		models = append(models, networktest.RandomModel(rand.New(rand.NewPCG(seed, 0)), networktest.Options{Quantised: seed%2 == 1}))
	}
	for seed := range uint64(8) {
		models = append(models, networktest.RandomModel(rand.New(rand.NewPCG(seed, 0)), networktest.Options{Kind: networktest.Stacked}))
	}
	for i, model := range models {
		for name, view := range viewsOf(model.Network, &model.Schema, fitness.Assessment{}) {
			svg := view.SVG()
			if err := xml.Unmarshal(svg, &struct{}{}); err != nil || bytes.Contains(svg, []byte("NaN,")) {
				t.Errorf("model %d, %s: %v in %.300s", i, name, err, svg)
			}
		}
	}
}

func TestASmallNetworkShowsEveryNameAndWeight(t *testing.T) {
	schema := &network.Schema{Task: network.Regress, Target: "price", Columns: []network.Column{
		{Name: "age", Kind: network.Number}, {Name: "idle", Kind: network.Number}, {Name: "area", Kind: network.Number},
	}}
	read := func(owner network.ID, index int32, weight float32) network.Connection {
		return network.Connection{Source: network.Source{Owner: owner, Index: index}, Weight: network.Weight{Value: weight}}
	}
	net := wiring.Empty(schema)
	net.Hidden = []network.Unit{{ID: 9, Depth: 1, Activation: network.Tanh, Connections: []network.Connection{read(0, 0, 1.5), read(0, 2, -2.5)}}}
	net.Outputs[0].Connections = []network.Connection{read(0, 0, 0.25), read(0, 2, 0.75), read(9, 0, -4)}
	views := viewsOf(net, schema, fitness.Assessment{Rows: 1, Sample: [][2]float32{{1, 2}}})
	svg := string(views["wiring"].SVG())
	for _, label := range []string{"age", "area", "price", "tanh", "+1.5", "-2.5", "+0.25", "+0.75", "-4"} {
		if !strings.Contains(svg, ">"+label+"<") {
			t.Errorf("the wiring lacks %s", label)
		}
	}
	caption := importance([]fitness.Effect{{Column: "area"}, {Column: "age"}}, schema)[0].Caption
	if strings.Contains(svg, "idle") || !strings.HasSuffix(caption, "reads 2 of 3 columns. It does without idle.") {
		t.Errorf("an unused column is drawn, or not named in %q", caption)
	}
	if _, found := views["residuals"]; !found {
		t.Error("a regression has no residuals")
	}
}

func TestALargeNetworkLeavesNoUnitUnconnected(t *testing.T) {
	l := newLayout(graphOf(wiring.Sparse(&image, []int{100, 60}, 5000, rand.New(rand.NewPCG(1, 1))), &image), 400)
	if l.edges != 5000 || len(l.links) != 400 {
		t.Fatalf("drew %d of %d", len(l.links), l.edges)
	}
	for i, v := range l.vertices {
		if v.kind == unit && !(slices.ContainsFunc(l.links, func(k link) bool { return k.to == i }) &&
			slices.ContainsFunc(l.links, func(k link) bool { return k.from == i })) {
			t.Errorf("unit %d has no line in, or none out", i)
		}
	}
}

func TestAGroupIsShownOnce(t *testing.T) {
	net := wiring.Empty(&image)
	net.Groups = []network.Group{{ID: 1, Height: 10, Width: 10, Stride: 1, Taps: []network.Connection{
		{Weight: network.Weight{Value: 1}}, {Source: network.Source{Index: 26}, Weight: network.Weight{Value: -1}},
	}}}
	for cell := range int32(100) {
		net.Outputs[0].Connections = append(net.Outputs[0].Connections,
			network.Connection{Source: network.Source{Owner: 1, Index: cell}, Weight: network.Weight{Value: 1}})
	}
	if g := graphOf(net, &image); len(g.vertices) != 5 || g.edges != 3 {
		t.Errorf("got %d vertices and %d edges", len(g.vertices), g.edges)
	}
	svg := string(viewsOf(net, &image, fitness.Assessment{})["fields"].SVG())
	if strings.Count(svg, "<image") != 1 || !strings.Contains(svg, "kernel × 100") {
		t.Errorf("the gallery has %d panels", strings.Count(svg, "<image"))
	}
}

func TestConfusionNamesTheCommonestMistake(t *testing.T) {
	view := confusion(fitness.Assessment{Rows: 20, Confusion: [][]int{{9, 1}, {3, 7}}}, image.Classes)
	if want := "It is wrong on 4 of 20 test rows. The commonest mistake takes “dog” for “cat”."; view.Caption != want {
		t.Errorf("got %q", view.Caption)
	}
}

func TestASignalHasARowForEachChannel(t *testing.T) {
	shape := network.Shape{Height: 1, Width: 5, Channels: 3}
	_, heat, cellOf := inputsView(&network.Schema{Shape: shape})
	if cell := cellOf(3*4 + 1); heat.Width != 5 || cell != 1*5+4 {
		t.Errorf("the second channel's last step is cell %d of a grid %d wide", cell, heat.Width)
	}
	panel := panelOf(inspect.Field{Pixels: []inspect.Pixel{{Column: 4, Channel: 1, Weight: 2}}}, shape)
	if len(panel.Values) != 15 || panel.Values[1*5+4] != 2 {
		t.Errorf("the field is %v", panel.Values)
	}
}

func TestAStackIsDrawnAsLayersWhoseBytesAddUp(t *testing.T) {
	schema := &network.Schema{Task: network.Regress, Shape: network.Shape{Height: 8, Width: 8, Channels: 1}, PixelScale: 1, TargetSpread: 1}
	slide := func(window, stride int) network.Slide {
		return network.Slide{Window: window, Stride: stride, Dilation: 1}
	}
	kernel := network.Channel{Scale: network.Weight{Value: 1}, Spread: 1, Step: 1, Weights: make([]network.Weight, 9)}
	kernel.Weights[5].Value = -3
	net := wiring.Empty(schema)
	net.Bits, net.Shape, net.Banks = 5, schema.Shape, []network.Bank{
		{ID: 7, Kind: network.Full, Rows: slide(3, 2), Columns: slide(3, 2), Bits: 4, Channels: []network.Channel{kernel, kernel}},
		{ID: 8, Kind: network.MeanPool, Rows: slide(3, 1), Columns: slide(3, 1)},
	}
	for cell := range int32(2) {
		net.Outputs[0].Connections = append(net.Outputs[0].Connections, network.Connection{Source: network.Source{Owner: 8, Index: cell}, Weight: network.Weight{Value: 1}})
	}
	views := viewsOf(net, schema, fitness.Assessment{})
	for name, labels := range map[string][]string{
		"stack":   {"8×8×1", "bank 1: 3×3 full, stride 2", "3×3×2, 4-bit weights", "bank 2: 3×3 mean pool", "1×1×2", "1×1×1, 5-bit weights"},
		"kernels": {"2 of 2"},
		"wiring":  {"bank 2 #2"},
	} {
		for _, label := range labels {
			if !strings.Contains(string(views[name].InlineSVG()), ">"+label+"<") {
				t.Errorf("the %s lacks %s", name, label)
			}
		}
	}
	// Both banks have a descriptor. Beyond it the pool has one byte, and the other two for each channel and one for each tap.
	if layers := layersOf(net, schema); layers[1].bytes-layers[2].bytes != 2*2+9-1 || layers[3].bytes <= 0 {
		t.Errorf("got %+v", layers)
	}
}
