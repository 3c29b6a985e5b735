package cli

import (
	"io"
	"os"
	"path/filepath"

	"github.com/coppice/coppice/cmd/internal/atomicfile"
)

// checkOutput refuses a path that is a run, or one of the files being read. A
// command calls it before any long work.
func checkOutput(path string, sources ...string) error {
	if path == "-" {
		return badInputf("this command cannot write its file to stdout; give a name in place of -")
	}
	if isRun(path) {
		return badInputf("%s names a run, and a run is never overwritten; choose another name", path)
	}
	target, err := os.Stat(path)
	if err != nil {
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return badInputf("cannot write %s: there is no folder %s; create it first", path, filepath.Dir(path))
		}
		return nil
	}
	if target.IsDir() {
		return badInputf("%s is a folder; name a file", path)
	}
	if target.Mode().IsRegular() {
		// A rename would replace even a file that is write-protected, or a run that cannot be read.
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		if err != nil {
			return badInputf("%w; choose another name", err)
		}
		file.Close()
	}
	for _, source := range sources {
		if sameFile(source, path) {
			return badInputf("%s is a source of this command or of its run; choose another name", path)
		}
	}
	return nil
}

// writeOutput writes a file whole or not at all, and never over a run.
func writeOutput(path string, render func(io.Writer) error) error {
	if err := checkOutput(path); err != nil {
		return err
	}
	return atomicfile.Write(path, render)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
