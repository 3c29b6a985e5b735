package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/export"
	"github.com/coppice/coppice/persist"
)

const exportHelp = `Export writes one network of a run, or a JSON model, in a form to use elsewhere.

  json     the model, for predict, eval, inspect and the Go library   .json
  c        one C99 header; with --integer, without floating point     .h .c
  arduino  a folder: the integer header as a library, with a sketch
  onnx     standard operators, for ONNX Runtime and its kin           .onnx
  dot      the wiring, for Graphviz                                   .dot .gv
  scad     the input weights as columns, for OpenSCAD                 .scad

The format follows the extension of -o unless --format gives it.`

var (
	exportFormats     = []string{"json", "c", "arduino", "onnx", "dot", "scad"}
	formatByExtension = map[string]string{
		".json": "json", ".h": "c", ".c": "c", ".onnx": "onnx", ".dot": "dot", ".gv": "dot", ".scad": "scad",
	}
)

func formatOf(path string) string { return formatByExtension[strings.ToLower(filepath.Ext(path))] }

type exportFlags struct {
	*choice
	files                      outputs
	output, format, name, data string
	integer                    bool
	reading                    *dataset.Reading
}

func newExportCommand() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export RUN|MODEL -o FILE",
		Short: "Write a network as JSON, C, Arduino, ONNX, Graphviz or OpenSCAD",
		Long:  exportHelp,
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "the `FILE` or folder to write, or - for stdout")
	flags.StringVar(&f.format, "format", "", "the `FORMAT`: "+strings.Join(exportFormats, ", "))
	f.choice = addChoiceFlags(cmd)
	flags.StringVar(&f.name, "name", export.DefaultName, "the `PREFIX` of the C names")
	flags.BoolVar(&f.integer, "integer", false, "write the integer C, which uses no floating point")
	flags.StringVar(&f.data, "data", "", "with --integer, measure what fixed point costs on this `DATA`")
	f.files.addFlag(cmd)
	f.reading = addFileFlags(cmd)
	return cmd
}

func (f *exportFlags) check(cmd *cobra.Command) error {
	if f.format == "" {
		f.format = formatOf(f.output)
	}
	f.integer = f.integer || f.format == "arduino"
	switch {
	case f.format == "arduino" && (f.output == "" || f.output == "-"):
		return badInputf("an Arduino library is a folder; name one, as in -o MyModel")
	case f.output == "":
		return badInputf("export needs a file to write, such as -o model.json or -o model.h")
	case f.format == "":
		return badInputf("the name %s does not say what to write; pass --format with one of %s", f.output, strings.Join(exportFormats, ", "))
	case !slices.Contains(exportFormats, f.format):
		return badInputf("--format is %q; use one of %s", f.format, strings.Join(exportFormats, ", "))
	case f.format != "c" && f.format != "arduino" && (f.integer || cmd.Flags().Changed("name")):
		return badInputf("--integer and --name apply to C alone; drop them or pass --format c")
	case f.data != "" && !f.integer:
		return badInputf("--data measures the fixed-point export; add --integer or drop it")
	}
	if err := export.CheckName(f.name); err != nil {
		return badInputf("--name: %w", err)
	}
	return nil
}

func (f *exportFlags) run(cmd *cobra.Command, source string) error {
	if f.output != "-" {
		f.files.sources = []string{source}
		f.files.protect(originOf(source))
		f.files.protect(persist.Origin{Source: f.data, Reading: *f.reading})
	}
	if f.output != "-" && f.format != "arduino" {
		if err := f.files.check(f.output); err != nil {
			return err
		}
	}
	if err := f.check(cmd); err != nil {
		return err
	}
	model, err := f.load(source)
	if err != nil {
		return err
	}
	render, measured := func(w io.Writer) error { return f.render(w, model) }, ""
	summary, write := plural(model.Network.Connections(), "connection"), func() error { return f.files.write(f.output, render) }
	if f.integer {
		integer, err := export.NewInteger(model)
		if err != nil {
			return badInputf("%s: %w", source, err)
		}
		render = func(w io.Writer) error { return integer.WriteC(w, f.name) }
		if f.format == "arduino" {
			write = func() error { return f.writeLibrary(integer) }
		}
		summary += "; " + describeMemory(integer.Memory())
		if f.data != "" {
			measured, err = measureInteger(integer, model, f.data, *f.reading, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
		}
	}
	if f.output == "-" {
		fmt.Fprint(cmd.ErrOrStderr(), measured)
		return render(cmd.OutOrStdout())
	}
	if err := write(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s: %s.\n%s", printable(f.output), summary, measured)
	return err
}

func (f *exportFlags) render(w io.Writer, model *network.Model) error {
	switch f.format {
	case "c":
		return export.C(w, model, f.name)
	case "onnx":
		return export.ONNX(w, model)
	case "dot":
		return export.DOT(w, model)
	case "scad":
		return export.SCAD(w, model)
	default:
		return printEscaped(w, model.Write)
	}
}
