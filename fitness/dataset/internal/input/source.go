// Package input is the first step of loading data. It opens a file of any
// format as a Source, so that the later steps know of no format.
package input

import (
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/signal"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/fitness/dataset/internal/workbook"
	"github.com/coppice/coppice/network"
)

// Source is rows of equal width, whose columns have names or else numbers.
type Source struct {
	Index
	// Named is false if the columns are only numbered.
	Named bool
	// Filled is the width without columns that may be the work of trailing delimiters.
	Filled int
	// Table is set where the cells are text. Otherwise they are numbers, which Array describes.
	Table *delimited.Table
	Array arrays.Source
	// Signals or Recordings replace both for a format that holds signals. Once those
	// are laid out as an Array, Signals still describes them.
	Signals    *signal.Set
	Recordings []signal.File
	// Test is the test set that came with the rows, if any.
	Test *Source

	head  []Row
	file  *source.File
	sheet *workbook.Sheet
}

// Row has a table's Cells or an array's Values. It is valid until the visit returns.
type Row struct {
	arrays.Row
	Cells []string
	Blank bool
}

// Text returns a cell, or at the place Absent the label that came apart from the columns.
func (r Row) Text(place int) string {
	switch {
	case place == Absent:
		return r.Label
	case place < len(r.Cells):
		return r.Cells[place]
	case place >= len(r.Values) && place-len(r.Values) < len(r.Groups):
		return r.Groups[place-len(r.Values)] // A signal's groups count as columns after its samples.
	case r.Values == nil:
		return ""
	case place >= len(r.Values):
		return "0" // A sparse row ends at its last value.
	}
	value, bits := r.Values[place], 64
	if float64(float32(value)) == value {
		bits = 32
	}
	return strconv.FormatFloat(value, 'f', -1, bits)
}

// OfArray makes a source of rows of numbers, if there are any. Sparse rows are widened to fill a shape.
func OfArray(a *arrays.Source, shape network.Shape) *Source {
	if a == nil {
		return nil
	}
	width := a.Width
	if a.Sparse {
		width = max(width, shape.Len())
	}
	names := nameColumns(a.Names, width)
	for place := range names {
		if a.Gaps && place < len(a.Indices) {
			names[place] = Numbered(a.Indices[place] - 1)
		} else if a.ZeroBased {
			names[place] = Numbered(place - 1)
		}
	}
	return &Source{Index: NewIndex(a.Path, names), Named: a.Names != nil, Filled: width, Array: *a, Test: OfArray(a.Test, shape)}
}

// Each visits the rows in order.
func (s *Source) Each(visit func(Row) error) error {
	if s.Table != nil {
		return s.Table.Each(func(row delimited.Row) error { return visit(ofText(row)) })
	}
	return s.Array.Each(func(row arrays.Row) error { return visit(Row{Row: row}) })
}

func ofText(row delimited.Row) Row {
	return Row{Row: arrays.Row{Line: row.Line}, Cells: row.Cells, Blank: row.Blank()}
}

// Notes say what was skipped or assumed, once the rows have been visited.
func (s *Source) Notes() []string {
	if s.Table != nil {
		return s.Table.Notes
	}
	return s.Array.Notes
}

// Style is how the cells are written. It starts from the layout of an earlier file.
func (s *Source) Style(reading network.Reading, earlier network.Layout) (*cell.Style, error) {
	if s.Table == nil {
		reading.Decimal = "point"
		return cell.NewStyle(reading, "", network.Layout{})
	}
	style, err := cell.NewStyle(reading, s.Table.Delimiter(), earlier)
	if err == nil {
		style.Preview(len(s.Names), func(place int) *cell.Tally { return s.Sample(place, style.IsMissing) })
	}
	return style, err
}

// Sample tallies a column in the first rows.
func (s *Source) Sample(place int, isMissing func(string) bool) *cell.Tally {
	const headRows, headValues = 1000, 1 << 20
	if s.head == nil && s.Table != nil {
		for _, row := range s.Table.Head {
			s.head = append(s.head, ofText(row))
		}
	} else if s.head == nil {
		// The error either ends the sample, or comes again when the rows are read.
		_ = s.Each(func(row Row) error {
			row.Values = slices.Clone(row.Values)
			s.head = append(s.head, row)
			if len(s.head) == headRows || len(s.head)*len(s.Names) > headValues {
				return io.EOF
			}
			return nil
		})
	}
	var sample cell.Tally
	for _, row := range s.head {
		if text := row.Text(place); !isMissing(text) {
			sample.Add(text, row.Line)
		}
	}
	return &sample
}

// Sound reads a WAV file.
func (s *Source) Sound() (samples []float64, rate int, err error) {
	if s.file == nil || s.file.Format != source.WAV {
		return nil, 0, errors.New("this is neither a WAV file nor a table; save it as one, or remove it")
	}
	return signal.ReadWAV(s.file)
}

// Close lets go of the file.
func (s *Source) Close() {
	if s.sheet != nil {
		s.sheet.Close()
	}
	if s.file != nil {
		s.file.Close()
	}
}
