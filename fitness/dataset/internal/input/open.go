package input

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/coppice/coppice/fitness/dataset/internal/arff"
	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/builtin"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/parquet"
	"github.com/coppice/coppice/fitness/dataset/internal/published"
	"github.com/coppice/coppice/fitness/dataset/internal/signal"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/fitness/dataset/internal/workbook"
	"github.com/coppice/coppice/network"
)

// Open opens a file, a folder or a built-in set. It is where a new format is added.
func Open(path string, reading network.Reading, options arrays.Options, expected delimited.Expected) (_ *Source, err error) {
	options.Encoding, options.FirstRelease = reading.Encoding, reading.FirstRelease
	if IsBuiltIn(path) {
		if generate := builtin.Sets[Name(path)]; generate != nil {
			return OfArray(generate(), options.Shape), nil
		}
		path, err = published.Sets[Name(path)].Folder(os.Stderr)
		if err != nil {
			return nil, err
		}
	}
	var array *arrays.Source
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		if s, err := openRecordings(path, reading); s != nil || err != nil {
			return s, err
		}
		array, err = arrays.OpenFolder(path, options)
		return OfArray(array, options.Shape), err
	}
	s := &Source{}
	s.file, err = source.Open(path)
	if err != nil {
		return nil, err
	}
	err = s.openTable(path, reading, expected)
	switch {
	case err != nil:
	case s.file.Format == source.WAV:
		s.Path, s.Recordings = path, []signal.File{{Path: path}}
		return s, nil
	case s.Signals != nil:
		s.Path = path
		return s, nil
	case s.Table != nil:
		s.Index, s.Named, s.Filled = NewIndex(path, nameColumns(s.Table.Names, s.Table.Width)), s.Table.Names != nil, s.Table.Filled
		return s, nil
	case s.file.Regular:
		array, err = arrays.OpenFile(path, s.file.Format, options)
	default:
		err = fmt.Errorf("%s: only a table can be read from a pipe; save the data to a file", path)
	}
	s.Close()
	return OfArray(array, options.Shape), err
}

// openTable leaves the table nil if the file is of another kind.
func (s *Source) openTable(path string, reading network.Reading, expected delimited.Expected) (err error) {
	var records delimited.Records
	switch format := s.file.Format; {
	case format == source.Delimited, format == source.LIBSVM && reading.Delimiter != "":
		s.Table, err = delimited.Open(s.file, path, reading, expected)
		return err
	case format == source.Series:
		s.Signals, err = signal.OpenArchive(s.file, path, reading.Encoding)
	case format == source.ARFF:
		var reopen func() (io.ReadCloser, error)
		if s.file.Regular {
			reopen = func() (io.ReadCloser, error) { return source.Open(path) }
		}
		records, err = arff.Open(s.file, reopen, path, reading)
	case format == source.Parquet, format == source.Zip:
		records, err = s.openPacked(path, reading, expected.Sheet)
	}
	if err == nil && records.Next != nil {
		s.Table, err = delimited.FromRecords(path, records, reading, expected)
	}
	return err
}

// openPacked opens the formats that are read from their end.
func (s *Source) openPacked(path string, reading network.Reading, usualSheet string) (records delimited.Records, err error) {
	content, err := s.file.Section()
	switch {
	case err != nil:
		return records, source.Wrap(path, err)
	case s.file.Format == source.Parquet:
		return parquet.Open(content, path, reading)
	case !workbook.Is(content):
		return records, nil
	}
	s.sheet, err = workbook.Open(content, path, reading, usualSheet)
	if err != nil {
		return records, err
	}
	return s.sheet.Records, nil
}

// openRecordings returns nil unless a folder holds sounds or tables. Its folders train and test are the two sets.
func openRecordings(path string, reading network.Reading) (*Source, error) {
	pattern := reading.Names
	files, err := signal.List(path, pattern, reading.Signal || reading.Window > 0 || pattern != "")
	if len(files) == 0 || err != nil {
		return nil, err
	}
	s := &Source{Index: Index{Path: path}, Recordings: files}
	train, _ := signal.List(filepath.Join(path, "train"), pattern, true)
	if len(train) > 0 && train[0].Label != "" {
		s.Recordings = train
		if test, _ := signal.List(filepath.Join(path, "test"), pattern, true); len(test) > 0 {
			s.Test = &Source{Index: Index{Path: filepath.Join(path, "test")}, Recordings: test}
		}
	}
	return s, nil
}
