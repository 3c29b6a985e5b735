package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/cmd/internal/lab"
	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/network/export"
)

const labHelp = `Lab repeats a classic experiment on Coppice's own networks. It prints each claim,
what was measured, and whether the claim holds; some do not. Without NAME it
lists the experiments.

The experiments columns and projections also write a picture, lab-NAME.png, and
columns a solid for OpenSCAD, lab-columns.scad.`

type labCommand struct {
	folder, a, b string
	asJSON       *bool
	files        outputs
}

// labJSON is what one experiment prints under --json.
type labJSON struct {
	Name   string      `json:"name"`
	Claims []lab.Claim `json:"claims"`
	Files  []string    `json:"files,omitempty"`
}

func newLabCommand() *cobra.Command {
	c := &labCommand{}
	cmd := &cobra.Command{
		Use:   "lab [NAME]",
		Short: "Repeat a classic experiment, and see which of its claims hold",
		Long:  labHelp,
		Example: `  coppice lab gates
  coppice lab columns --a 0110/1001/1001/0110 --b 1001/0110/0110/1001`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.folder, "output", "o", ".", "write pictures and solids into `FOLDER`")
	flags.StringVar(&c.a, "a", "", "for columns: your own first 4×4 `IMAGE`, as 16 0s and 1s")
	flags.StringVar(&c.b, "b", "", "for columns: the second `IMAGE`")
	c.files.addFlag(cmd)
	c.asJSON = addJSONFlag(cmd)
	return cmd
}

func (c *labCommand) run(cmd *cobra.Command, args []string) (err error) {
	var options lab.Options
	if a, b := cmd.Flags().Changed("a"), cmd.Flags().Changed("b"); a || b {
		if a != b || !slices.Equal(args, []string{"columns"}) {
			return badInputf("--a and --b are the two images of one experiment; use: coppice lab columns --a IMAGE --b IMAGE")
		}
		options.Pair, err = lab.ParsePair(c.a, c.b)
		if err != nil {
			return badInput(err)
		}
	}
	if len(args) == 0 {
		return c.list(cmd.OutOrStdout())
	}
	experiment, err := findExperiment(args[0])
	if err != nil {
		return err
	}
	result, err := experiment.Run(cmd.Context(), options)
	if err != nil {
		return err
	}
	// The claims are worth printing even where no file can be written.
	files, err := c.writeFiles(experiment.Name, result)
	return cmp.Or(printResult(cmd.OutOrStdout(), *c.asJSON, labJSON{experiment.Name, result.Claims, files}, labText(experiment, result, files)), err)
}

func (c *labCommand) list(w io.Writer) error {
	t := newTable("experiment", "what it shows")
	var entries []map[string]string
	for _, experiment := range lab.Experiments {
		t.add(experiment.Name, experiment.Summary)
		entries = append(entries, map[string]string{"name": experiment.Name, "summary": experiment.Summary})
	}
	return printResult(w, *c.asJSON, map[string]any{"experiments": entries}, fmt.Sprintf("%s\nTo run one: coppice lab %s\n", t, lab.Experiments[0].Name))
}

func findExperiment(name string) (lab.Experiment, error) {
	var names []string
	for _, experiment := range lab.Experiments {
		if experiment.Name == name {
			return experiment, nil
		}
		names = append(names, experiment.Name)
	}
	return lab.Experiment{}, badInputf("unknown experiment %q; %s", name, advise(name, names))
}

func (c *labCommand) writeFiles(name string, result *lab.Result) (paths []string, err error) {
	var files []outputFile
	add := func(extension string, render func(io.Writer) error) {
		path := filepath.Join(c.folder, "lab-"+name+extension)
		files, paths = append(files, outputFile{path, render}), append(paths, path)
	}
	if result.Picture != nil {
		add(".png", labFigure(result.Picture).WritePNG)
	}
	if result.Model != nil {
		add(".scad", func(w io.Writer) error { return export.SCAD(w, result.Model) })
	}
	if files == nil {
		return nil, nil
	}
	if err := c.files.writeAll(c.folder, files); err != nil {
		return nil, err
	}
	return paths, nil
}

func labFigure(rows [][]lab.Panel) chart.Figure {
	var panels []chart.Panel
	for _, p := range slices.Concat(rows...) {
		panels = append(panels, chart.Panel{Title: p.Title, Grid: chart.Grid{Width: p.Width, Values: p.Values, Limit: p.Limit}})
	}
	return chart.Gallery(1.2*chart.Half, len(rows[0]), panels)
}

func labText(experiment lab.Experiment, result *lab.Result, files []string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n\n", experiment.Name, experiment.Summary)
	for _, claim := range result.Claims {
		verdict := "DOES NOT HOLD"
		if claim.Holds {
			verdict = "holds"
		}
		fmt.Fprintf(&text, "%-13s  %s\n%-13s  Measured: %s.\n", verdict, claim.Claim, "", claim.Measured)
	}
	if result.Table != nil {
		t := newTable(result.Table[0]...)
		t.rows = append(t.rows, result.Table[1:]...)
		fmt.Fprintf(&text, "\n%s", t)
	}
	if files != nil {
		fmt.Fprintf(&text, "\nWrote %s.\n", printable(strings.Join(files, " and ")))
	}
	return text.String()
}
