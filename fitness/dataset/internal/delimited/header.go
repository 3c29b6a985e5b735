package delimited

import (
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
)

// profile is what the first rows of a file show about its columns.
type profile struct {
	// body is the rows of the usual width.
	body  []Row
	width int
	// typed marks the columns that mostly hold numbers or dates.
	typed []bool
	// used counts the columns that hold anything.
	used int
	// filled is the width without the empty columns that trailing delimiters make.
	filled int
}

func isTyped(text string) bool { return cell.IsMeasure(text) || cell.IsDate(text) }

func newProfile(rows []Row) profile {
	p := profile{width: usualWidth(rows)}
	for _, row := range rows {
		if len(row.Cells) == p.width && !row.Blank() {
			p.body = append(p.body, row)
			p.filled = max(p.filled, row.filled())
		}
	}
	// The last rows are the least likely to be titles or headers.
	const enoughRows = 30
	sample := p.body[max(len(p.body)/2, len(p.body)-enoughRows):]
	p.typed = make([]bool, p.width)
	for column := range p.width {
		typed, words := 0, 0
		for _, row := range sample {
			if text := row.Cells[column]; isTyped(text) {
				typed++
			} else if !cell.IsMissing(text) {
				words++
			}
		}
		p.typed[column] = typed > words
		if typed+words > 0 {
			p.used++
		}
	}
	return p
}

func distinctCells(row Row) int {
	cells := slices.Compact(slices.Sorted(slices.Values(row.Cells)))
	return len(slices.DeleteFunc(cells, func(text string) bool { return text == "" }))
}

// fits reports whether a row has the table's width, but for empty cells at its end.
func (p profile) fits(row Row) bool {
	return row.filled() <= p.width && len(row.Cells) >= p.filled
}

// mayBeTitle reports whether a row could stand above the table: it starts with
// no number, and is of another width or mostly empty.
func (p profile) mayBeTitle(row Row) bool {
	cells := slices.DeleteFunc(slices.Clone(row.Cells), func(text string) bool { return text == "" })
	if len(cells) == 0 {
		return true
	}
	sparse := len(cells) == 1 && p.used > 1 || 2*len(cells) <= p.used
	return (sparse || !p.fits(row)) && !cell.IsNumber(cells[0])
}

// inTypedColumns sorts a row's cells in the columns of numbers and dates.
func (p profile) inTypedColumns(row Row) (typed []string, words int) {
	for column, text := range row.Cells[:min(len(row.Cells), p.width)] {
		switch {
		case !p.typed[column] || cell.IsMissing(text):
		case isTyped(text):
			typed = append(typed, text)
		default:
			words++
		}
	}
	return typed, words
}

// isWordy reports whether a row has only words where numbers belong, and at least so many.
func (p profile) isWordy(row Row, least int) bool {
	typed, words := p.inTypedColumns(row)
	return len(typed) == 0 && words >= least
}

// inTextColumns counts a row's cells in the other columns, and those of them that recur below.
func (p profile) inTextColumns(row Row) (cells, recurring int) {
	for column, text := range row.Cells[:min(len(row.Cells), p.width)] {
		if p.typed[column] || cell.IsMissing(text) {
			continue
		}
		cells++
		if slices.ContainsFunc(p.body, func(other Row) bool {
			return other.Line > row.Line && other.Cells[column] == text && (p.width < 2 || !slices.Equal(other.Cells, row.Cells))
		}) {
			recurring++
		}
	}
	return cells, recurring
}

// isHeader reports whether the table's first row names its columns.
func (p profile) isHeader(row Row, expected Expected) bool {
	if expected.namedIn(row) || p.isWordy(row, 1) {
		return true
	}
	typed, words := p.inTypedColumns(row)
	texts, recurring := p.inTextColumns(row)
	switch {
	case len(typed) == 0:
		return 2*recurring < texts && !expected.Headless && !slices.ContainsFunc(row.Cells, isFilledButMissing)
	case recurring > 0 || len(p.body) < 2:
		return false
	case words >= len(typed):
		return true
	}
	return p.numbersAreNames(row, typed, texts > 0) ||
		slices.ContainsFunc(row.Cells, func(text string) bool { return len(text) > 1 && NamesTarget(text) })
}

func isFilledButMissing(text string) bool { return text != "" && cell.IsMissing(text) }

// NamesTarget reports whether a column's name plainly says that it is the target.
func NamesTarget(name string) bool {
	return slices.Contains([]string{"target", "label", "class", "y"}, strings.ToLower(name))
}
