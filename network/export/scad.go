package export

import (
	"fmt"
	"io"
	"strings"

	"github.com/coppice/coppice/network"
)

const scadHead = `// A neural network's input weights, written by Coppice. Inputs run along x and
// the units that read them along y. A positive weight is a blue column above
// the plate, and a negative one an orange column below it.

pitch = 4;    // from one column to the next
tallest = 20; // the height of the largest weight

`

const scadBody = `
color("Gainsboro") translate([0, 0, -0.2]) cube([len(inputs) * pitch, max(len(units), 1) * pitch, 0.4]);

for (w = weights)
    color(w[2] > 0 ? "` + positiveColour + `" : "` + negativeColour + `")
        translate([(w[0] + 0.15) * pitch, (w[1] + 0.15) * pitch, min(w[2], 0) / largest * tallest])
            cube([0.7 * pitch, 0.7 * pitch, abs(w[2]) / largest * tallest]);

module label(words) color("DimGray") linear_extrude(0.2) text(words, size = pitch / 2, halign = "right", valign = "center");

for (i = [0 : 1 : len(inputs) - 1]) translate([(i + 0.5) * pitch, -1, 0]) rotate(90) label(inputs[i]);
for (i = [0 : 1 : len(units) - 1]) translate([-1, (i + 0.5) * pitch, 0]) label(units[i]);
`

// SCAD writes an OpenSCAD solid with a column for each weight from an input,
// or from a mixer's feature. A kernel of a group or of the first bank appears once.
func SCAD(w io.Writer, model *network.Model) error {
	model, err := trimmed(model)
	if err != nil {
		return err
	}
	net, inputs := model.Network, model.Schema.InputNames()
	if net.Mixer != nil {
		inputs = make([]string, net.Mixer.Width)
		for i := range inputs {
			inputs[i] = fmt.Sprint("feature ", i)
		}
	}
	var units []string
	var weights strings.Builder
	var largest float32
	add := func(name string, connections []network.Connection) {
		before := weights.Len()
		for _, c := range connections {
			if c.Owner == network.Features {
				fmt.Fprintf(&weights, "    [%d, %d, %g],\n", c.Index, len(units), c.Value)
				largest = max(largest, c.Value, -c.Value)
			}
		}
		if weights.Len() > before {
			units = append(units, name)
		}
	}
	for _, bank := range net.Banks[:min(len(net.Banks), 1)] {
		for c, channel := range bank.Channels {
			add(fmt.Sprint("channel ", c), inTheCorner(&bank, channel, net.Shape))
		}
	}
	for _, group := range net.Groups {
		add(fmt.Sprint("group ", group.ID), net.Kernel(&group))
	}
	for _, unit := range net.Hidden {
		add(fmt.Sprint("unit ", unit.ID), unit.Connections)
	}
	for i, name := range model.Schema.OutputNames() {
		add(name, net.Outputs[i].Connections)
	}
	_, err = fmt.Fprintf(w, "%sinputs = [\n%s];\nunits = [\n%s];\n\n// [input, unit, weight]\nweights = [\n%s];\nlargest = %g;\n%s",
		scadHead, scadStrings(inputs), scadStrings(units), &weights, largest, scadBody)
	return err
}

// inTheCorner lays a kernel over the first pixels of an image, as far as those reach.
func inTheCorner(bank *network.Bank, channel network.Channel, image network.Shape) (connections []network.Connection) {
	window := network.Shape{Height: bank.Rows.Window, Width: bank.Columns.Window, Channels: image.Channels}
	for i, weight := range channel.Weights {
		row, column, depth := window.Position(i)
		row, column = row*bank.Rows.Dilation, column*bank.Columns.Dilation
		if weight.Value != 0 && image.Contains(row, column) {
			connections = append(connections, network.Connection{Source: network.Source{Index: int32(image.Index(row, column, depth))}, Weight: weight})
		}
	}
	return connections
}

// scadStrings relies on caption, after which only a quote and a backslash are escaped.
func scadStrings(names []string) string {
	var lines strings.Builder
	for _, name := range names {
		fmt.Fprintf(&lines, "    %q,\n", caption(name))
	}
	return lines.String()
}
