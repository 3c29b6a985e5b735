package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
)

const inspectHelp = `Inspect describes a model, or a run's default pick: its sizes, wiring and ties,
and the inputs that it reads. For images it measures how far the network
resembles a convolutional one, each figure beside what chance would give.

With --data it ranks the columns by the score that is lost when each is shuffled.`

const mostColumnsShown = 20

func newInspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect MODEL",
		Short: "Describe a network's structure",
		Long:  inspectHelp,
		Args:  cobra.ExactArgs(1),
	}
	cmd.Flags().SortFlags = false
	data := cmd.Flags().String("data", "", "rank the columns by their effect on this `DATA`, which has the target")
	chosen, asJSON, reading := addChoiceFlags(cmd), addJSONFlag(cmd), addFileFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		model, err := chosen.load(args[0])
		if err != nil {
			return err
		}
		report := inspect.Inspect(model)
		report.Size = withMemory(report.Size, model)
		var effects []fitness.Effect
		var rows string
		if *data != "" {
			effects, rows, err = measureImportance(model, *data, *reading, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), struct {
				inspect.Report
				Importance []fitness.Effect `json:"importance,omitzero"`
			}{report, effects})
		}
		sections := []string{describeStructure(report, model.Network.Mixer)}
		if len(report.Banks) > 0 {
			sections = append(sections, describeBanks(report.Banks))
		}
		if len(report.Groups) > 0 {
			sections = append(sections, describeGroups(report.Groups))
		}
		if effects != nil {
			sections = append(sections, describeImportance(effects, model.Schema.Task, rows))
		} else if len(report.Columns) > 0 {
			sections = append(sections, describeColumnsRead(report.Columns))
		}
		if report.Geometry != nil && model.Network.Mixer == nil {
			sections = append(sections, describeGeometry(report.Geometry))
		}
		_, err = io.WriteString(cmd.OutOrStdout(), strings.Join(sections, "\n"))
		return err
	}
	return cmd
}

func describeStructure(r inspect.Report, mixer *network.Mixer) string {
	t := newTable("family", string(r.Family))
	t.add("size", describeSize(r.Size))
	if r.Flash > 0 {
		t.add("integer C", describeMemory(r.Flash, r.RAM))
	}
	if r.FrontEnd != nil {
		t.add("front end", words.FrontEnd(r.FrontEnd)+"; gives "+words.Shape(r.FrontEnd.Out()))
	}
	t.add("inputs used", thousands(r.InputsUsed)+" of "+thousands(r.Inputs))
	if mixer != nil {
		t.add("mixer", fmt.Sprintf("width %d, %s signs, %s of block %d", mixer.Width, mixer.Signs.Rule, plural(len(mixer.Layers), "layer"), mixer.Block))
	}
	t.add("depth", r.Depth)
	units := plural(r.Units, "hidden unit")
	if len(r.Banks) > 0 {
		units += ", " + plural(r.Cells, "cell") + " in " + plural(len(r.Banks), "bank")
	} else if r.Cells > 0 {
		units += ", " + plural(r.Cells, "cell") + " in " + plural(len(r.Groups), "group")
	}
	t.add("units", units)
	var activations []string
	for _, activation := range slices.Sorted(maps.Keys(r.Activations)) {
		activations = append(activations, thousands(r.Activations[activation])+" "+activation.String())
	}
	if activations != nil {
		t.add("activations", strings.Join(activations, ", "))
	}
	t.add("fan-in", fmt.Sprintf("%.1f on average, %s at most", r.MeanFanIn, thousands(r.MaxFanIn)))
	t.add("skips", fmt.Sprintf("%.1f%% of connections", 100*r.SkipShare))
	if r.Bits > 0 {
		t.add("weights", fmt.Sprintf("%d bits in the graph", r.Bits))
	} else if len(r.Ties) == 0 {
		t.add("ties", "none")
	} else {
		t.add("ties", fmt.Sprintf("%s for %.1f%% of the weights", plural(len(r.Ties), "shared value"), 100*r.TiedShare))
	}
	return t.String()
}

func describeBanks(banks []inspect.Bank) string {
	t := newTable("bank", "window", "cells", "bits", "bytes", "connections")
	for i, b := range banks {
		t.add(i+1, words.Bank(b), words.Shape(b.Shape), orDash(b.Bits), b.Bytes, b.Connections)
	}
	return t.String()
}

// describeGroups numbers the groups from 1, their ids being too long to read.
func describeGroups(groups []inspect.Group) string {
	const mostNamed = 4
	t := newTable("group", "kind", "taps", "cells", "stride", "cells read", "slides over")
	names := map[network.ID]string{network.Features: "image"}
	for i, g := range groups {
		names[g.ID] = fmt.Sprint("group ", i+1)
		kind, reads := g.Activation.String(), []string{plural(len(g.Reads), "source")}
		if g.Pool {
			kind = "average"
		}
		if len(g.Reads) <= mostNamed {
			reads = nil
			for _, owner := range g.Reads {
				reads = append(reads, names[owner])
			}
		}
		t.add(i+1, kind, g.Taps, fmt.Sprintf("%d×%d", g.Height, g.Width), g.Stride, g.CellsRead, strings.Join(reads, ", "))
	}
	return t.String()
}

func describeColumnsRead(columns []inspect.Column) string {
	t := newTable("column", "connections")
	for _, column := range columns {
		t.add(column.Name, column.Connections)
	}
	return t.top(mostColumnsShown) + "Connections do not say which columns matter; --data measures that.\n"
}

func describeGeometry(g *inspect.Geometry) string {
	t := newTable("", "measured", "chance", "p")
	t.add("locality", fmt.Sprintf("%.2f", g.Locality), "1.00")
	t.add("convolution share", fmt.Sprintf("%.1f%%", 100*g.ConvolutionShare), fmt.Sprintf("%.1f%%", 100*g.ConvolutionShareChance))
	if g.PooledShare > 0 {
		t.add("  that only averages", fmt.Sprintf("%.1f%%", 100*g.PooledShare))
	}
	if g.Shapes.Fields == 0 {
		return t.String() + "No field has the five pixels that it takes to judge its shape.\n"
	}
	add := func(kind inspect.Kind, shape inspect.ShapeCount) {
		t.add(fmt.Sprintf("%s fields, of %s", kind, thousands(g.Shapes.Fields)), shape.Count, fmt.Sprintf("%.1f", shape.Chance), fmt.Sprintf("%.2f", shape.P))
		t.add("  mean fit", fmt.Sprintf("%.2f", shape.Fit), fmt.Sprintf("%.2f", shape.FitChance))
	}
	add(inspect.CentreSurround, g.Shapes.CentreSurround)
	add(inspect.Edge, g.Shapes.Edge)
	return t.String()
}
