package delimited

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/network"
)

// Expected is what is known of a table before it is read.
type Expected struct {
	// Names are some of its columns' names.
	Names []string
	// Categories are texts that its cells may hold.
	Categories []string
	// Headless settles it for a first row that could be names or data.
	Headless bool
	// Sheet is the one to take from a workbook that has several.
	Sheet string
}

func (e Expected) namedIn(row Row) bool {
	cells := map[string]bool{}
	for _, text := range row.Cells {
		cells[strings.ToLower(text)] = true
	}
	found, words := 0, 0
	for _, name := range e.Names {
		if cells[strings.ToLower(name)] {
			found++
			if !isTyped(name) {
				words++
			}
		}
	}
	// Names that are numbers could be data, so they count only if all are there.
	return found > 0 && (found == len(e.Names) || 2*words > len(e.Names))
}

// readTop finds the header among the first rows, and returns the rows of data.
func (t *Table) readTop(rows []Row, reading network.Reading, expected Expected) ([]Row, error) {
	p := newProfile(rows)
	start := 0
	if reading.Skip == 0 && reading.Header != "no" {
		start = p.belowDetails(rows)
	}
	for start < len(rows)-1 && p.isAbove(rows[start], rows[start+1], reading, expected) {
		start++
	}
	named := reading.Header == "yes" || reading.Header == "" && p.isHeader(rows[start], expected)
	// Even with --header yes, a first row of data is not the header if R's stands above it.
	shortHeader := !reading.FirstRelease && start > 0 && len(rows[start-1].Cells) == p.width-1 && p.startsWithRowNames(t.delimiter)
	if !named && reading.Header == "" || reading.Header == "yes" && shortHeader && !p.isHeader(rows[start], expected) {
		var err error
		start, named, err = t.lookAbove(p, rows, start)
		if err != nil {
			return nil, err
		}
	}
	t.Width, t.Filled = p.width, p.filled
	if slices.ContainsFunc(rows[:start], func(row Row) bool { return !row.Blank() }) {
		t.notef("the table starts on line %d; what stands above it is skipped", rows[start].Line)
	}
	if !named {
		return rows[start:], nil
	}
	if !reading.FirstRelease {
		if err := t.alignHeader(p, &rows[start]); err != nil {
			return nil, err
		}
	}
	t.header = rows[start].Cells
	t.Filled = max(t.Filled, rows[start].filled())
	t.Width = max(t.Width, t.Filled)
	if len(t.header) < t.Filled {
		return nil, t.ragged(rows[start])
	}
	t.Names = append(slices.Clone(t.header), make([]string, t.Width)...)[:t.Width]
	// NumPy writes its header as a comment.
	t.Names[0] = strings.TrimPrefix(t.Names[0], "# ")
	// A logger may add a second and a third row, of how each column was sampled.
	mostUnitRows, leastWords := 3, 2
	if reading.FirstRelease {
		mostUnitRows = 1
	}
	rows = rows[start+1:]
	for ; mostUnitRows > 0 && len(rows) > 1 && p.isWordy(rows[0], leastWords); mostUnitRows-- {
		t.notef("line %d is skipped: it has units or notes where numbers belong", rows[0].Line)
		rows, leastWords = rows[1:], 1
	}
	return rows, nil
}

// belowDetails finds a header below a block of details such as "Rows,150": a
// gap, and then a row of words that is fuller than any above. It returns 0 if there is none.
func (p profile) belowDetails(rows []Row) int {
	const mostDetails = 30
	fullest := 0
	for i, row := range rows[:min(len(rows)-1, mostDetails)] {
		afterGap := i > 0 && (rows[i-1].Blank() || row.Line > rows[i-1].Line+1)
		if afterGap && distinctCells(row) > fullest && p.fits(row) && p.isWordy(row, 1) && !p.mayBeTitle(row) {
			return i
		}
		if len(row.Cells) > 0 && cell.IsNumber(row.Cells[0]) {
			break
		}
		fullest = max(fullest, distinctCells(row))
	}
	return 0
}

// isAbove reports whether a row is a title, a comment or a row of group names.
func (p profile) isAbove(row, next Row, reading network.Reading, expected Expected) bool {
	switch {
	case row.Blank():
		return true
	case reading.Skip > 0, p.fits(row) && expected.namedIn(row):
		return false
	// Campbell's loggers start with a line on themselves, which may be as wide as the table.
	case row.isComment() && !p.fits(row), p.mayBeTitle(row), row.Cells[0] == "TOA5" && !reading.FirstRelease:
		return true
	case reading.Header == "no" || !p.fits(next):
		return false
	}
	// Of two rows of words, the names are the fuller; units come after them.
	_, words := p.inTypedColumns(row)
	apart := next.Line > row.Line+1 || row.isComment()
	return p.isWordy(next, 1) && (distinctCells(next) > distinctCells(row) && words > 0 || apart && !p.mayBeTitle(next) || expected.namedIn(next))
}

// lookAbove makes sure that a table with no header did not lose its header, or
// its first rows, as a title.
func (t *Table) lookAbove(p profile, rows []Row, start int) (top int, named bool, err error) {
	top = start
	for top > 0 && (rows[top-1].Blank() || p.fits(rows[top-1]) && distinctCells(rows[top-1]) > 1 && !rows[top-1].isComment()) {
		top--
	}
	for top < start && rows[top].Blank() {
		top++
	}
	if top < start {
		return top, p.isWordy(rows[top], 1), nil
	}
	if top == 0 {
		return top, false, nil
	}
	above := &rows[top-1]
	if t.delimiter == spaces && len(above.Cells) == p.width+1 && above.Cells[0] == "#" {
		above.Cells = above.Cells[1:]
		return top - 1, true, nil
	}
	if above.isComment() || distinctCells(*above) < 2 {
		return top, false, nil
	}
	// R names every column but the first, which holds the rows' names.
	if len(above.Cells) == p.width-1 && p.startsWithRowNames(t.delimiter) {
		above.Cells = slices.Insert(above.Cells, 0, "")
		return top - 1, true, nil
	}
	return 0, false, fmt.Errorf("%s:%d: the line has %d cells, but the rows below have %d; correct it, pass the right --delimiter, or pass --skip %[2]d if it is a title",
		t.Path, above.Line, len(above.Cells), p.width)
}
