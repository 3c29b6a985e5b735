package dataset

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/builtin"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/published"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

const defaultSet = "digits"

// BuiltInPrefix before the name of a data set means that set, whatever files there are.
const BuiltInPrefix = "builtin:"

// IsBuiltIn reports whether path is the name of a data set instead. A file or
// a folder of that name comes first.
func IsBuiltIn(path string) bool {
	name, prefixed := strings.CutPrefix(path, BuiltInPrefix)
	if builtin.Sets[name] == nil && published.Sets[name] == nil {
		return path == ""
	}
	_, err := os.Stat(path)
	return prefixed || err != nil
}

// Name is the short name of the data: wine for tables/wine.csv.gz.
func Name(path string) string {
	if IsBuiltIn(path) {
		return cmp.Or(strings.TrimPrefix(path, BuiltInPrefix), defaultSet)
	}
	if absolute, err := filepath.Abs(path); err == nil && path != source.Stdin {
		path = absolute
	}
	name := filepath.Base(path)
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		if strings.EqualFold(filepath.Ext(name), ".gz") {
			name = name[:len(name)-len(".gz")]
		}
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return cmp.Or(strings.Trim(strings.ToValidUTF8(name, "_"), `./\-`), "data")
}

// input is a source that has been opened: a table of text, or rows of numbers.
type input struct {
	table *delimited.Table
	array *arrays.Source
	// file is the table's.
	file *source.File
}

func (in input) close() {
	if in.file != nil {
		in.file.Close()
	}
}

func open(path string, reading Reading, options arrays.Options, expected delimited.Expected) (in input, err error) {
	options.Encoding, options.FirstRelease = reading.Encoding, reading.FirstRelease
	if IsBuiltIn(path) {
		if generate := builtin.Sets[Name(path)]; generate != nil {
			return input{array: generate()}, nil
		}
		if path, err = published.Sets[Name(path)].Folder(os.Stderr); err != nil {
			return in, err
		}
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		in.array, err = arrays.OpenFolder(path, options)
		return in, err
	}
	file, err := source.Open(path)
	if err != nil {
		return in, err
	}
	if file.Format == source.Delimited || reading.Delimiter != "" && file.Format == source.LIBSVM {
		if in.table, err = delimited.Open(file, path, reading, expected); err == nil {
			in.file = file
			return in, nil
		}
	} else if file.Regular {
		in.array, err = arrays.OpenFile(path, file.Format, options)
	} else {
		err = fmt.Errorf("%s: only a table of text can be read from a pipe; save the data to a file", path)
	}
	file.Close()
	return in, err
}
