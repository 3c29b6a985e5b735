// Package columns is the second step of loading data. It turns a source into raw rows.
//
// Find works out which column is the target and what each holds. A Reader takes
// that from a model instead, and matches the source's columns to it.
package columns

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/network"
)

// Table is raw rows, with what their columns hold.
type Table struct {
	Rows
	// Path is what errors call the data.
	Path string
	// Schema has nothing fitted, and lists every category that was read. Recipe lacks the seed.
	Schema network.Schema
	Recipe network.Split
	Notes  Notes
	// Missing counts the missing cells of each column.
	Missing []int

	roles roles
	clues clues
	// starts marks the windows that begin a recording, if the rows are windows.
	starts []bool
	// dropped counts the rows that had no target.
	dropped int
	// leftOut lists the columns that are no input, but whose values the split may still read.
	leftOut []int
}

// Find reads all of a source. Its rows are images if it says so, or if shape does.
func Find(src *input.Source, reading network.Reading, shape network.Shape) (t *Table, err error) {
	t = &Table{Path: src.Path}
	t.Recipe.Reading, t.Schema.Shape = reading, cmp.Or(shape, src.Array.Shape)
	if holdsSignals(src, reading) {
		src, err = t.findSignals(src)
		if err != nil {
			return nil, err
		}
		// The flags have done their work on the source's own columns.
		reading = network.Reading{}
	}
	if err := t.assignRoles(src, reading, src.Array.Labelled); err != nil {
		return nil, err
	}
	c, err := newCollector(src, t)
	if err != nil {
		return nil, err
	}
	t.clues = newClues(src, t.roles, c.style)
	if err := src.EachAhead(c.add); err != nil {
		return nil, err
	}
	if err := c.finish(); err != nil {
		return nil, err
	}
	t.Notes = slices.Concat(src.Notes(), t.Notes)
	if err := t.adoptInputs(src, c); err != nil {
		return nil, err
	}
	if src.Named {
		t.noteNumberedTarget(src.Names)
	} else if err := t.questionLastColumn(c.target); err != nil {
		return nil, err
	}
	if err := t.adoptTarget(c.target); err != nil {
		return nil, err
	}
	if holdsPixels(&t.Schema) {
		t.makeImages()
	} else if !t.Schema.IsSignal() {
		t.leaveOutRowNumbers(src.Table != nil && src.Named)
	}
	t.noteOffsets()
	if err := t.clearJunk(); err != nil {
		return nil, err
	}
	t.countMissing()
	return t, nil
}

// adoptInputs records the columns that were collected, and checks them against the shape of an image.
func (t *Table) adoptInputs(src *input.Source, c *collector) error {
	// Trailing delimiters make columns with no name and no content, which do not count.
	inputs, names := c.inputs, src.Names
	for last := len(inputs) - 1; last > 0 && inputs[last].place >= src.Filled && inputs[last].missing == t.Len(); last-- {
		inputs, names = inputs[:last], names[:inputs[last].place]
	}
	for row, raw := range t.Floats {
		t.Floats[row] = raw[:len(inputs)]
	}
	if shape := t.Schema.Shape; t.Schema.IsImage() && len(inputs) != shape.Len() {
		return fmt.Errorf("%s: --shape %s needs %d values in a row, but there are %d besides the target; correct it, or --ignore the columns that are not pixels",
			t.Path, describeShape(shape), shape.Len(), len(inputs))
	}
	if src.Table != nil {
		t.Recipe.Layout = c.style.Layout()
	} else if t.Schema.IsImage() && len(inputs) == len(names) {
		return nil
	}
	t.Recipe.Layout.Columns = names
	for _, column := range inputs {
		if t.Schema.IsImage() && column.Kind != network.Number {
			return fmt.Errorf("%s: column %s does not hold numbers, so it cannot be a pixel; --ignore it or leave out --shape", t.Path, cell.Quote(column.Name))
		}
		t.Schema.Columns, t.Missing = append(t.Schema.Columns, column.Column), append(t.Missing, column.missing)
	}
	return nil
}

func holdsPixels(schema *network.Schema) bool { return schema.IsImage() && !schema.IsSignal() }

// makeImages holds a table's pixels as bytes, if they are.
func (t *Table) makeImages() {
	floats := t.Floats
	t.Floats = nil
	for i, raw := range floats {
		t.add(raw, true)
		floats[i] = nil
	}
}

// countMissing counts the cells that are missing now. Of a column that was never parsed, the collector's count stands.
func (t *Table) countMissing() {
	var parsed []int
	for i, column := range t.Schema.Columns {
		if column.Kind != network.Unused || slices.Contains(t.leftOut, i) {
			parsed, t.Missing[i] = append(parsed, i), 0
		}
	}
	for _, raw := range t.Floats {
		for _, i := range parsed {
			if IsMissing(raw[i]) {
				t.Missing[i]++
			}
		}
	}
}

// Values is the size of the raw rows.
func (t *Table) Values() int { return t.Len() * t.Schema.RawWidth() }

func describeShape(shape network.Shape) string {
	return fmt.Sprintf("%dx%dx%d", shape.Height, shape.Width, shape.Channels)
}
