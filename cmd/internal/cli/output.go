package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/persist"
)

// outputs writes a command's files, and never over anything of the user's.
type outputs struct {
	force bool
	// sources are the files and folders that even --force must leave alone.
	sources []string
}

func (o *outputs) addFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.force, "force", false, "replace a file that Coppice did not write, but never a run or its data")
}

// protect adds the files that data is read from to the sources.
func (o *outputs) protect(origin persist.Origin) {
	reading := origin.Reading
	o.sources = append(o.sources, origin.Source, reading.Validation, reading.Test)
	if filepath.Ext(reading.Target) != "" { // It may name a file of labels.
		o.sources = append(o.sources, reading.Target, filepath.Join(filepath.Dir(origin.Source), filepath.Base(reading.Target)))
	}
}

// check refuses a path that write would. A command calls it before any long work.
func (o *outputs) check(path string) error {
	if path == "-" {
		return badInputf("this command cannot write its file to stdout; give a name in place of -")
	}
	resolved, _ := filepath.EvalSymlinks(path)
	if isRun(path) || isRun(resolved) {
		return badInputf("%s names a run, and a run is never overwritten; choose another name", path)
	}
	target, err := os.Stat(path)
	switch {
	case err != nil:
		return o.checkNew(path)
	case target.IsDir():
		return badInputf("%s is a folder; name a file", path)
	case !target.Mode().IsRegular():
		return nil // A pipe or a device loses nothing.
	}
	// A rename would replace even a file that is write-protected, or a run that cannot be read.
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return badInputf("%w; choose another name", err)
	}
	defer file.Close()
	theirs := target.Size() > 0 && !writtenByCoppice(file, target.Size())
	isSource := func(source string) bool { return sameFile(source, path) || theirs && feeds(source, target) }
	switch {
	case slices.ContainsFunc(o.sources, isSource):
		return badInputf("%s is a source of this command or of its run, and is never overwritten; choose another name", path)
	case theirs && !o.force:
		return badInputf("%s exists, and Coppice did not write it; choose another name, or pass --force to replace it", path)
	}
	return nil
}

func (o *outputs) checkNew(path string) error {
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil || !folder.IsDir() {
		return badInputf("cannot write %s: there is no folder %s; create it first", path, filepath.Dir(path))
	}
	target, err := os.Readlink(path)
	if err == nil && !o.force {
		return badInputf("%s is a link to %s, which is missing; choose another name, or pass --force to replace the link", path, target)
	}
	return nil
}

// write writes a file whole or not at all.
func (o *outputs) write(path string, render func(io.Writer) error) error {
	if err := o.check(path); err != nil {
		return err
	}
	return persist.WriteFile(path, render)
}

// outputFile is one of the files that a command writes into a folder.
type outputFile struct {
	path   string
	render func(io.Writer) error
}

// writeAll makes a folder and writes files into it, or none if one is refused.
func (o *outputs) writeAll(folder string, files []outputFile) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return badInputf("%w; name another folder", err)
	}
	for _, file := range files {
		if err := o.check(file.path); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := o.write(file.path, file.render); err != nil {
			return err
		}
	}
	return nil
}

// documentExtensions are those by which other programs choose how to open a file.
var documentExtensions = strings.Fields(`.pdf .ps .eps .png .jpg .jpeg .gif .webp .tif .tiff .svg .doc .docx .odt .rtf .ppt .pptx
	.xls .xlsx .ods .parquet .tsv .csv .json .xml .html .htm .md .tex .zip .gz .h .c .onnx .dot .gv .scad .tflite .pt .npy .npz`)

// checkExtension refuses a name that promises another format than the one that will be written.
func checkExtension(path, format string, fitting ...string) error {
	extension := filepath.Ext(path)
	if lower := strings.ToLower(extension); slices.Contains(fitting, lower) || !slices.Contains(documentExtensions, lower) {
		return nil
	}
	return badInputf("%s would hold %s, not what its name says; name it %s", path, format, strings.TrimSuffix(path, extension)+fitting[0])
}
