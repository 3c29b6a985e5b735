package export

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
)

// Graphviz is slow on large graphs. Beyond these, an image becomes one node and
// the layout is told to hurry.
const maxDrawnPixels, maxPolishedEdges = 64, 300

// DOT writes the wiring for Graphviz. A bank, a group, a mixer and an image that is large
// or slid over are one node each. An edge for several connections says how many.
func DOT(w io.Writer, model *network.Model) error {
	model, err := trimmed(model)
	if err != nil {
		return err
	}
	net := model.Network
	d := drawing{DirectedGraph: simple.NewDirectedGraph(), owners: map[network.ID]*dotNode{}}
	d.addFeatures(model)
	below, grids := d.owners[network.Features], net.Grids()
	for i, b := range net.Banks {
		kind := fmt.Sprintf("%s %d×%d, stride %d×%d", b.Kind, b.Rows.Window, b.Columns.Window, b.Rows.Stride, b.Columns.Stride)
		if b.Bits > 0 {
			kind += fmt.Sprintf(", %d bits", b.Bits)
		}
		out := grids[i+1]
		d.owners[b.ID] = d.add(fmt.Sprint("bank", b.ID), "box3d", nil, "bank", kind, fmt.Sprintf("%d×%d×%d cells", out.Height, out.Width, out.Channels))
		d.SetEdge(d.NewEdge(below, d.owners[b.ID]))
		below = d.owners[b.ID]
	}
	for _, g := range net.Groups {
		kind := fmt.Sprintf("%d taps, %v", len(g.Taps), g.Activation)
		if g.Pool != nil {
			kind = fmt.Sprintf("mean of %d×%d", g.Pool.Height, g.Pool.Width)
		}
		d.owners[g.ID] = d.add(fmt.Sprint("group", g.ID), "box3d", net.Kernel(&g),
			"group", kind, fmt.Sprintf("%d×%d cells, stride %d", g.Height, g.Width, g.Stride))
	}
	for _, unit := range net.Hidden {
		d.owners[unit.ID] = d.add(fmt.Sprint("unit", unit.ID), "ellipse", unit.Connections, unit.Activation.String())
	}
	for i, name := range model.Schema.OutputNames() {
		d.add(fmt.Sprint("output", i), "doubleoctagon", net.Outputs[i].Connections, name)
	}
	text, err := dot.Marshal(d, "coppice", "", "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(append(text, '\n'))
	return err
}

type drawing struct {
	*simple.DirectedGraph
	owners map[network.ID]*dotNode
	// inputs is unused where one node, owners[Features], stands for them all.
	inputs map[int32]*dotNode
}

func (d drawing) DOTAttributers() (graph, node, edge encoding.Attributer) {
	layout := encoding.Attributes{{Key: "rankdir", Value: "LR"}}
	if d.Edges().Len() > maxPolishedEdges {
		layout = append(layout, encoding.Attributes{{Key: "splines", Value: "line"}, {Key: "nslimit", Value: "1"}, {Key: "mclimit", Value: "0.1"}}...)
	}
	font := encoding.Attribute{Key: "fontname", Value: "Helvetica"}
	return &layout, &encoding.Attributes{font}, &encoding.Attributes{font}
}

func (d *drawing) addFeatures(model *network.Model) {
	schema, kind := model.Schema.Behind(model.Network.FrontEnd), "image"
	if schema.IsSignal() {
		kind = "front end"
	}
	used, names := inspect.InputsUsed(model.Network), schema.InputNames()
	var sources []*dotNode
	if shape := schema.Shape; len(model.Network.Groups)+len(model.Network.Banks) > 0 || schema.IsImage() && len(used) > maxDrawnPixels {
		d.owners[network.Features] = d.add("image", "box", nil, fmt.Sprintf("%s %d×%d×%d", kind, shape.Height, shape.Width, shape.Channels))
		sources = append(sources, d.owners[network.Features])
	} else {
		d.inputs = map[int32]*dotNode{}
		for _, input := range used {
			d.inputs[int32(input)] = d.add(fmt.Sprint("input", input), "box", nil, names[input])
			sources = append(sources, d.inputs[int32(input)])
		}
	}
	if m := model.Network.Mixer; m != nil {
		mixer := d.add("mixer", "box3d", nil, "mixer", fmt.Sprintf("width %d, %s signs", m.Width, m.Signs.Rule),
			fmt.Sprintf("layers %d, block %d", len(m.Layers), m.Block))
		for _, source := range sources {
			d.SetEdge(d.NewEdge(source, mixer))
		}
		d.owners[network.Features] = mixer
	}
}

// add draws a node, with its label's lines and an edge from each of its sources.
func (d *drawing) add(name, shape string, connections []network.Connection, lines ...string) *dotNode {
	node := &dotNode{Node: d.NewNode(), name: name, shape: shape, lines: lines}
	d.AddNode(node)
	for _, c := range connections {
		source := d.owners[c.Owner]
		if source == nil {
			source = d.inputs[c.Index]
		}
		edge, _ := d.Edge(source.ID(), node.ID()).(dotEdge)
		d.SetEdge(dotEdge{d.NewEdge(source, node), append(edge.weights, c.Value)})
	}
	return node
}

type dotNode struct {
	graph.Node
	name, shape string
	lines       []string
}

func (n *dotNode) DOTID() string { return n.name }

// Attributes quotes the label itself: the encoder would pass text in angle
// brackets through as HTML. Graphviz expands entities even inside quotes.
func (n *dotNode) Attributes() []encoding.Attribute {
	var lines []string
	for _, line := range n.lines {
		lines = append(lines, strings.ReplaceAll(caption(line), "&", "&amp;"))
	}
	return []encoding.Attribute{{Key: "label", Value: strconv.Quote(strings.Join(lines, "\n"))}, {Key: "shape", Value: n.shape}}
}

type dotEdge struct {
	graph.Edge
	weights []float32
}

func (e dotEdge) Attributes() []encoding.Attribute {
	if len(e.weights) > 1 {
		return []encoding.Attribute{{Key: "headlabel", Value: fmt.Sprintf(`"×%d"`, len(e.weights))}, {Key: "color", Value: "gray40"}}
	}
	weight, colour := float64(e.weights[0]), positiveColour
	if weight < 0 {
		colour = negativeColour
	}
	return []encoding.Attribute{
		{Key: "color", Value: colour},
		{Key: "penwidth", Value: fmt.Sprintf("%.1f", 0.3+min(math.Abs(weight), 3))},
		{Key: "tooltip", Value: fmt.Sprintf(`"%g"`, e.weights[0])},
	}
}
