package dataset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/network"
)

func (s *Set) readTable(t *delimited.Table, reading Reading) error {
	s.path, s.hasHeader = t.Path, t.Names != nil
	if !slices.ContainsFunc(t.Head, func(row delimited.Row) bool { return !row.Blank() }) {
		return errNoRows(t.Path)
	}
	if t.Filled < 2 {
		return fmt.Errorf("%s: there is only one column, and a target needs others to be predicted from; add them, or pass the right --delimiter", t.Path)
	}
	names := nameColumns(t.Names, t.Width)
	r, err := assignRoles(newIndex(t.Path, names), reading, func(candidates []int) (int, error) {
		return s.defaultTarget(t, names, slices.DeleteFunc(slices.Clone(candidates), func(place int) bool { return place >= t.Filled }))
	})
	if err != nil {
		return err
	}
	style, err := cell.NewStyle(reading, t.Delimiter(), network.Layout{})
	if err != nil {
		return err
	}
	style.Preview(t.Width, func(place int) *cell.Tally { return sampleColumn(t, place, style.IsMissing) })
	if t.Nominal != nil && t.Nominal[r.target] && r.forced[r.target] == "" {
		reading.Task = cmp.Or(reading.Task, network.Classify)
	}
	c := newCollector(t.Path, style, reading, names, r)
	c.images, c.named = s.schema.IsImage(), t.Names != nil
	if r.forced[r.target] == network.Category {
		// Among numeric codes, NA is still a gap.
		if kind, _ := cell.Infer(sampleColumn(t, r.target, style.IsMissing)); kind == network.Category || kind == network.Unused {
			c.target().style = style.Literal()
		}
	}
	s.roles, s.clues = r, newTextClues(names, r, style, func(place int) *cell.Tally { return sampleColumn(t, place, style.IsMissing) })
	err = t.Each(func(row delimited.Row) error {
		if row.Blank() {
			return nil
		}
		kept := len(c.rows)
		if err := c.add(row.Cells, row.Line); err != nil || len(c.rows) == kept {
			return err
		}
		s.clues.addCells(row.Cells, style)
		return nil
	})
	if err != nil {
		return err
	}
	if s.main, err = c.finish(); err != nil {
		return err
	}
	s.notes = slices.Concat(t.Notes, s.notes, c.notes)
	s.recipe.Layout, s.dropped = style.Layout(), c.dropped

	// Trailing delimiters make columns with no name and no content, which do not count.
	inputs := c.columns[:len(c.columns)-1]
	for len(inputs) > 1 {
		last := inputs[len(inputs)-1]
		if last.place < t.Filled || last.missing < s.main.len() {
			break
		}
		inputs, names = inputs[:len(inputs)-1], names[:last.place]
	}
	for row, raw := range s.main.floats {
		s.main.floats[row] = raw[:len(inputs)]
	}
	s.recipe.Layout.Columns = names
	for _, column := range inputs {
		s.schema.Columns, s.missing = append(s.schema.Columns, column.Column), append(s.missing, column.missing)
	}
	if t.Names != nil {
		s.noteNumberedTarget(names, r.target)
	} else if err := s.questionLastColumn(c.target(), r); err != nil {
		return err
	}
	if err := s.adoptTarget(c.target()); err != nil {
		return err
	}
	if s.schema.IsImage() {
		return s.makeImages()
	}
	s.leaveOutRowNumbers(r)
	return nil
}

// sampleColumn tallies a column in the head of a table.
func sampleColumn(t *delimited.Table, place int, isMissing func(string) bool) *cell.Tally {
	var sample cell.Tally
	for _, row := range t.Head {
		if place < len(row.Cells) && !isMissing(row.Cells[place]) {
			sample.Add(row.Cells[place], row.Line)
		}
	}
	return &sample
}

// makeImages turns a table's columns into pixels.
func (s *Set) makeImages() error {
	if columns, shape := len(s.schema.Columns), s.schema.Shape; columns != shape.Len() {
		return errShape(s.path, shape, columns)
	}
	for _, column := range s.schema.Columns {
		if column.Kind != network.Number {
			return fmt.Errorf("%s: column %s does not hold numbers, so it cannot be a pixel; --ignore it or leave out --shape", s.path, cell.Quote(column.Name))
		}
	}
	images := rows{targets: s.main.targets, lines: s.main.lines}
	for i, raw := range s.main.floats {
		images.add(raw, true)
		s.main.floats[i] = nil
	}
	s.main = images
	return nil
}

func errShape(path string, shape network.Shape, values int) error {
	return fmt.Errorf("%s: --shape %s needs %d values in a row, but there are %d besides the target; correct it, or --ignore the columns that are not pixels",
		path, describeShape(shape), shape.Len(), values)
}
