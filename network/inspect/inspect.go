package inspect

import (
	"cmp"
	"slices"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

// Report is all that is measured of a model. As JSON it is one flat object.
type Report struct {
	Family network.Family `json:"family"`
	network.Size
	Topology
	// FrontEnd is there for a signal, and Geometry for an image.
	FrontEnd *network.FrontEnd `json:"front_end,omitempty"`
	*Geometry
	// Columns lists the columns of a table that are read, the most read first.
	Columns []Column `json:"columns,omitempty"`
	Groups  []Group  `json:"groups,omitempty"`
	// Bits is the width of the graph's weights, or zero for floating point.
	Bits  int    `json:"bits,omitempty"`
	Banks []Bank `json:"banks,omitempty"`
	// Ties are in order of magnitude. TiedShare is the share of the stored
	// weights that belong to one.
	Ties      []Tie   `json:"ties,omitempty"`
	TiedShare float64 `json:"tied_share"`
}

// Column is a column of a table, with the connections that read it. Behind a
// mixer, which reads them all, each input counts once.
type Column struct {
	Name        string `json:"name"`
	Connections int    `json:"connections"`
}

// Group describes a convolution group.
type Group struct {
	ID         network.ID         `json:"id"`
	Pool       bool               `json:"pool"`
	Taps       int                `json:"taps"`
	Height     int                `json:"height"`
	Width      int                `json:"width"`
	Stride     int                `json:"stride"`
	CellsRead  int                `json:"cells_read"`
	Activation network.Activation `json:"activation"`
	// Reads lists the groups that it slides over, with 0 for the image.
	Reads []network.ID `json:"reads"`
}

// Tie is a set of weights that are one parameter.
type Tie struct {
	Magnitude float32 `json:"magnitude"`
	Weights   int     `json:"weights"`
}

// Inspect measures a valid model, leaving out what Trim would drop.
func Inspect(model *network.Model) Report {
	net, schema := model.Network.Clone(), &model.Schema
	net.Trim()
	report := Report{Family: net.Family(), Size: pack.Measure(net, schema), Topology: TopologyOf(net), Groups: groupsOf(net)}
	report.Bits, report.Banks = net.Bits, Banks(net, schema)
	report.Ties, report.TiedShare = tiesOf(net)
	switch {
	case schema.IsSignal():
		report.FrontEnd = net.FrontEnd
	case schema.IsImage():
		report.Geometry = new(GeometryOf(net, schema.Shape))
	default:
		report.Columns = columnsOf(net, schema)
	}
	return report
}

func columnsOf(net *network.Network, schema *network.Schema) []Column {
	columns := make([]Column, len(schema.Columns))
	encodings := schema.Encodings()
	for input, readers := range FanOuts(net) {
		sources := encodings[input].Sources
		if sources == nil {
			sources = []int{input}
		}
		for _, source := range sources {
			at := encodings[source].Column
			columns[at] = Column{schema.Columns[at].Name, columns[at].Connections + readers}
		}
	}
	slices.SortStableFunc(columns, func(a, b Column) int { return b.Connections - a.Connections })
	return slices.DeleteFunc(columns, func(c Column) bool { return c.Connections == 0 })
}

func groupsOf(net *network.Network) []Group {
	var groups []Group
	for i, lowered := range net.Lower(nil).Groups {
		g := &net.Groups[i]
		kernel := net.Kernel(g)
		group := Group{
			ID: g.ID, Pool: g.Pool != nil, Taps: len(kernel),
			Height: g.Height, Width: g.Width, Stride: g.Stride, CellsRead: lowered.CellsRead(), Activation: g.Activation,
		}
		for _, tap := range kernel {
			group.Reads = append(group.Reads, tap.Owner)
		}
		slices.Sort(group.Reads)
		group.Reads = slices.Compact(group.Reads)
		groups = append(groups, group)
	}
	return groups
}

func tiesOf(net *network.Network) (ties []Tie, tiedShare float64) {
	places := map[uint16]int{}
	var tied, on int
	for _, weight := range net.Weights() {
		if weight.Value == 0 {
			continue
		}
		on++
		if weight.Tie == 0 {
			continue
		}
		if _, seen := places[weight.Tie]; !seen {
			places[weight.Tie] = len(ties)
			ties = append(ties, Tie{Magnitude: max(weight.Value, -weight.Value)})
		}
		ties[places[weight.Tie]].Weights++
		tied++
	}
	slices.SortStableFunc(ties, func(a, b Tie) int { return cmp.Compare(a.Magnitude, b.Magnitude) })
	return ties, share(tied, on)
}

// share is part/whole, and 0 where there is nothing to take a share of.
func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
