package arrays

import (
	"fmt"
	"os"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// Source is rows of equal width.
type Source struct {
	Path  string
	Width int
	// Shape is set for images.
	Shape network.Shape
	// Names names the columns. Without it they are numbered from 1, or from 0 if ZeroBased.
	Names     []string
	ZeroBased bool
	// Indices is set for a sparse file, in which any other column is zero. It has
	// the file's index of each value, in rising order, and Gaps says that it skips some.
	Indices      []int
	Sparse, Gaps bool
	// Labelled says that the rows have labels, and Classes that these are names of classes.
	Labelled, Classes bool
	// Targeted says that Options.Target chose the labels.
	Targeted bool
	// Each visits the rows in order.
	Each func(visit func(Row) error) error
	// Test is the test set that came with the rows, if any.
	Test  *Source
	Notes []string
}

// InMemory makes a source of labelled rows. It is an error, when they are
// visited, for them to differ in width.
func InMemory[T uint8 | float32 | float64](name string, rows [][]T, labels []string) *Source {
	s := &Source{Path: name, Labelled: true}
	if len(rows) > 0 {
		s.Width = len(rows[0])
	}
	s.Each = func(visit func(Row) error) error {
		values := make([]float64, s.Width)
		for i, row := range rows {
			if len(row) != len(values) {
				return fmt.Errorf("%s: row %d has %d values, but the first has %d; make them equally long", name, i+1, len(row), len(values))
			}
			for column, value := range row {
				values[column] = float64(value)
			}
			if err := visit(Row{Line: i + 1, Values: values, Label: labels[i]}); err != nil {
				return err
			}
		}
		return nil
	}
	return s
}

// Row is one row, valid until the visit returns.
type Row struct {
	// Line is the row's line in a text, or else its number from 1.
	Line   int
	Values []float64
	Label  string
	// File is the image that the row came from.
	File string
	// Groups and Continues are a signal's, as in signal.Series.
	Groups    []string
	Continues bool
}

// Options are what the user may say about a source.
type Options struct {
	// Target names the array, or the file, that holds the labels.
	Target string
	// Shape is the size to which images in PNG or JPEG are scaled.
	Shape    network.Shape
	Encoding string
	// Unlabelled spares the search for labels.
	Unlabelled bool
	// Training lets a file that is one of a folder's several sets bring its test set.
	Training bool
	// FirstRelease is as in network.Reading.
	FirstRelease bool
}

// OpenFile opens a file that is of any format but source.Delimited.
func OpenFile(path string, format source.Format, options Options) (*Source, error) {
	switch format {
	case source.LIBSVM:
		return openLIBSVM(path, options)
	case source.Image:
		return openImages(path, []picture{{path: path}}, options)
	case source.Zip:
		return openArchive(path, options)
	default:
		return openWithSibling(path, options)
	}
}

// OpenFolder opens a folder of IDX files, of NumPy files or of images.
func OpenFolder(path string, options Options) (*Source, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, source.Wrap(path, err)
	}
	if files := tensorFiles(path, entries); len(files) > 0 {
		if sets := trainingSets(files); len(sets) > 1 {
			return nil, errSeveralSets(path, sets)
		}
		return openFiles(path, files, options)
	}
	return openImageFolder(path, entries, options)
}

func (s *Source) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
