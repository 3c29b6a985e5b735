package cli

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	"github.com/coppice/coppice/network/export"
)

// writeLibrary writes an Arduino library, or nothing if one of its files is refused.
// Only the header changes with the model, so a sketch that differs has been edited and is the user's.
func (f *exportFlags) writeLibrary(integer *export.Integer) error {
	library, err := integer.Arduino(f.name)
	if err != nil {
		return err
	}
	var changed []outputFile
	for _, file := range library {
		path := filepath.Join(f.output, filepath.FromSlash(file.Path))
		present, err := os.ReadFile(path)
		if bytes.Equal(bytes.ReplaceAll(present, []byte("\r"), nil), file.Content) {
			continue
		}
		if err == nil {
			if err := f.files.check(path); err != nil {
				return err
			}
		}
		changed = append(changed, outputFile{path, func(w io.Writer) error {
			_, err := w.Write(file.Content)
			return err
		}})
	}
	for _, file := range changed {
		if err := f.files.writeAll(filepath.Dir(file.path), []outputFile{file}); err != nil {
			return err
		}
	}
	return nil
}
