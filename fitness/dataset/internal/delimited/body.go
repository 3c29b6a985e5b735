package delimited

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

// mostNotes keeps a file joined from many parts from filling the screen.
const mostNotes = 5

// Each visits the rows of data, each with Width cells that are valid until
// visit returns. Blank rows are visited too, unless they end the table.
func (t *Table) Each(visit func(Row) error) error {
	var row Row
	below := newFooter(t.categories)
	for i := 0; ; i++ {
		above := row.Line
		var err error
		row, err = t.row(i, row.Cells)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		switch {
		case len(below.rows) > source.MaxRows:
			return fmt.Errorf("%s: %w", t.Path, source.CheckSize(len(below.rows), 0))
		case row.Blank():
			below.rows = append(below.rows, Row{Line: row.Line})
		case row.isComment() && !t.fits(row):
		case t.Filled > 1 && slices.Equal(row.Cells, t.header):
			if len(t.Notes) < mostNotes {
				t.notef("line %d is skipped: it repeats the header", row.Line)
			}
		case t.comments.takes(row):
		case t.delimiter != 0 && t.comments.doubts(row):
			return fmt.Errorf("%s:%d: the row starts with %s, which may be a comment or data; remove the line, or put that cell in quotes",
				t.Path, row.Line, cell.Quote(row.Cells[0]))
		case below.takes(row, t.Filled, i > 0 && row.Line > above+1):
		default:
			below.rows = append(below.rows, row)
			for _, row := range below.rows {
				if !row.Blank() && !t.fits(row) {
					return t.ragged(row)
				}
				if err := visit(t.padded(row)); err != nil {
					return err
				}
			}
			below.rows = below.rows[:0]
		}
	}
	if t.comments != nil && t.comments.taken > 0 {
		t.notef("rows that are commented out with #, skipped: %d", t.comments.taken)
	}
	if first := slices.IndexFunc(below.rows, func(row Row) bool { return !row.Blank() }); first >= 0 {
		t.notef("the table ends above line %d; the totals or remarks from there on are skipped", below.rows[first].Line)
	}
	return nil
}

// row returns the rows of the head and then the others, in turn, reusing cells.
func (t *Table) row(i int, cells []string) (Row, error) {
	if i < len(t.Head) {
		row := t.Head[i]
		row.Cells = append(cells[:0], row.Cells...)
		return row, nil
	}
	row, err := t.nextRow(cells)
	t.labels.strip(row)
	return row, err
}

func (t *Table) fits(row Row) bool { return len(row.Cells) >= t.Filled && row.filled() <= t.Width }

func (t *Table) padded(row Row) Row {
	for len(row.Cells) < t.Width {
		row.Cells = append(row.Cells, "")
	}
	row.Cells = row.Cells[:t.Width]
	return row
}

func (t *Table) ragged(row Row) error {
	cells := "cells"
	if len(row.Cells) == 1 {
		cells = "cell"
	}
	return fmt.Errorf("%s:%d: the row has %d %s, but the table has %d columns; correct or remove the line, or pass the right --delimiter",
		t.Path, row.Line, len(row.Cells), cells, t.Filled)
}
