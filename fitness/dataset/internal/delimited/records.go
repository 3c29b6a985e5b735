package delimited

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// Records are the rows of a format that keeps its cells apart by itself.
type Records struct {
	// Names is nil if the header has to be found among the rows, which may then be of any length.
	Names []string
	// Nominal, if set, marks the columns that are declared to hold categories. The last is then the usual target.
	Nominal []bool
	// Next returns the next row, reusing cells, or io.EOF.
	Next  func(cells []string) (Row, error)
	Notes []string
}

// Number rewrites a number that a format holds as such, so that it has only one
// reading, under the decimal mark that the user may have given for text.
func Number(text string, reading network.Reading) string {
	const thousand = len(".000")
	switch {
	case reading.Decimal == "comma":
		return strings.Replace(text, ".", ",", 1)
	case len(text) > thousand && len(text) <= len("-999.000") && text[len(text)-thousand] == '.' && text[0] != '0' && !strings.ContainsAny(text, "eE"):
		return text + "0"
	}
	return text
}

// Moment writes a date that a format holds as such.
func Moment(moment time.Time) string {
	return strings.TrimSuffix(moment.UTC().Format("2006-01-02 15:04:05.999999999"), " 00:00:00")
}

// FromRecords reads the top of a table that is not delimited text.
func FromRecords(path string, records Records, reading network.Reading, expected Expected) (*Table, error) {
	if err := checkFlags(reading); err != nil {
		return nil, err
	}
	t := &Table{Path: path, Nominal: records.Nominal, Notes: records.Notes, categories: expected.Categories}
	f := &feed{path: path, records: records}
	var rows []Row
	if records.Names != nil {
		rows = []Row{{Cells: records.Names, quoted: true}}
		f.width, reading.Header = len(records.Names), "yes"
		// A count of lines to skip stops the search for titles.
		reading.Skip = 1
	}
	for len(rows) < headLines && (len(rows)*f.width < headBytes/2 && f.bytes < headBytes || len(rows) < fewestHeadLines) {
		row, err := f.next(nil)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if records.Names != nil || row.Line > reading.Skip && (rows != nil || !row.Blank()) {
			rows, f.width = append(rows, row), max(f.width, len(row.Cells))
		}
	}
	if !slices.ContainsFunc(rows, func(row Row) bool { return !row.Blank() }) {
		return nil, errNoRows(path)
	}
	if records.Names == nil {
		f.margin = emptyMargin(rows)
	}
	for i := range rows {
		rows[i] = f.align(rows[i])
	}
	t.nextRow = f.nextAligned
	return t, t.settle(rows, reading, expected)
}

// emptyMargin counts the empty columns to the left of a table.
func emptyMargin(rows []Row) int {
	margin := source.MaxColumns
	for _, row := range rows {
		if first := slices.IndexFunc(row.Cells, func(text string) bool { return text != "" }); first >= 0 {
			margin = min(margin, first)
		}
	}
	return margin
}

// feed holds records to the limits of text, and lines them up.
type feed struct {
	path          string
	records       Records
	width, margin int
	rows          int
	bytes         int64
}

func (f *feed) next(cells []string) (Row, error) {
	row, err := f.records.Next(cells[:0])
	if err != nil {
		return row, err
	}
	length := 0
	for i, text := range row.Cells {
		row.Cells[i], length = trim(text), length+len(text)
	}
	row.quoted = f.records.Names != nil
	f.rows, f.bytes = f.rows+1, f.bytes+int64(length)
	err = source.CheckSize(f.rows, max(f.width, len(row.Cells))-1)
	if length > source.MaxLine {
		err = fmt.Errorf("the row is longer than the limit of %d MiB; remove its longest cells", source.MaxLine>>20)
	} else if f.bytes > source.MaxBytes {
		err = source.ErrTooLarge
	}
	if err != nil {
		return row, fmt.Errorf("%s:%d: %w", f.path, row.Line, err)
	}
	return row, nil
}

func (f *feed) align(row Row) Row {
	for len(row.Cells) < f.width {
		row.Cells = append(row.Cells, "")
	}
	row.Cells = slices.Delete(row.Cells, 0, f.margin)
	return row
}

func (f *feed) nextAligned(cells []string) (Row, error) {
	row, err := f.next(cells)
	if err != nil {
		return row, err
	}
	if row.filled() > f.width || !(Row{Cells: row.Cells[:min(f.margin, len(row.Cells))]}).Blank() {
		return row, fmt.Errorf("%s:%d: the row has a cell beside the table; clear that cell, or give its column a name", f.path, row.Line)
	}
	return f.align(row), nil
}
