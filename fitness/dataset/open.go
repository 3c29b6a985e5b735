package dataset

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/arff"
	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/builtin"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/parquet"
	"github.com/coppice/coppice/fitness/dataset/internal/published"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/fitness/dataset/internal/workbook"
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

// input is a source that has been opened: a table, or rows of numbers.
type input struct {
	table *delimited.Table
	array *arrays.Source
	// file and sheet are the table's.
	file  *source.File
	sheet *workbook.Sheet
}

func (in input) close() {
	if in.sheet != nil {
		in.sheet.Close()
	}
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
		path, err = published.Sets[Name(path)].Folder(os.Stderr)
		if err != nil {
			return in, err
		}
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		in.array, err = arrays.OpenFolder(path, options)
		return in, err
	}
	in.file, err = source.Open(path)
	if err != nil {
		return in, err
	}
	err = in.openTable(path, reading, expected)
	switch {
	case err == nil && in.table != nil:
		return in, nil
	case err != nil:
	case in.file.Regular:
		in.array, err = arrays.OpenFile(path, in.file.Format, options)
	default:
		err = fmt.Errorf("%s: only a table can be read from a pipe; save the data to a file", path)
	}
	in.close()
	return input{array: in.array}, err
}

// openTable leaves the table nil if the file is of another kind.
func (in *input) openTable(path string, reading Reading, expected delimited.Expected) (err error) {
	var records delimited.Records
	switch format := in.file.Format; {
	case format == source.Delimited, format == source.LIBSVM && reading.Delimiter != "":
		in.table, err = delimited.Open(in.file, path, reading, expected)
		return err
	case format == source.ARFF:
		var reopen func() (io.ReadCloser, error)
		if in.file.Regular {
			reopen = func() (io.ReadCloser, error) { return source.Open(path) }
		}
		records, err = arff.Open(in.file, reopen, path, reading)
	case format == source.Parquet, format == source.Zip:
		records, err = in.openPacked(path, reading, expected.Sheet)
	}
	if err == nil && records.Next != nil {
		in.table, err = delimited.FromRecords(path, records, reading, expected)
	}
	return err
}

// openPacked opens the formats that are read from their end.
func (in *input) openPacked(path string, reading Reading, usualSheet string) (records delimited.Records, err error) {
	content, err := in.file.Section()
	switch {
	case err != nil:
		return records, source.Wrap(path, err)
	case in.file.Format == source.Parquet:
		return parquet.Open(content, path, reading)
	case !workbook.Is(content):
		return records, nil
	}
	in.sheet, err = workbook.Open(content, path, reading, usualSheet)
	if err != nil {
		return records, err
	}
	return in.sheet.Records, nil
}
