package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mattn/go-runewidth"
)

// table lays out rows under a heading, with columns of numbers flush right.
type table struct {
	rows [][]string
}

func newTable(heading ...string) *table { return &table{rows: [][]string{heading}} }

// add appends a row, of no more cells than the heading has. Cells are made
// printable, and an int gets its thousands marked.
func (t *table) add(cells ...any) {
	row := make([]string, len(t.rows[0]))
	for i, cell := range cells {
		if n, ok := cell.(int); ok {
			row[i] = thousands(n)
		} else {
			row[i] = printable(fmt.Sprint(cell))
		}
	}
	t.rows = append(t.rows, row)
}

var numberOrBlank = regexp.MustCompile(`^([-+]?[0-9][0-9.,e+-]*( ?[%sx×])?|-|)$`)

// String returns the table's lines, each ending in a newline.
func (t *table) String() string {
	widths, flushLeft := make([]int, len(t.rows[0])), make([]bool, len(t.rows[0]))
	for r, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
			flushLeft[i] = flushLeft[i] || r > 0 && !numberOrBlank.MatchString(cell)
		}
	}
	var text strings.Builder
	for _, row := range t.rows {
		line := ""
		for i, cell := range row {
			if flushLeft[i] {
				line += runewidth.FillRight(cell, widths[i]) + "  "
			} else {
				line += runewidth.FillLeft(cell, widths[i]) + "  "
			}
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// top is String for at most that many rows.
func (t *table) top(rows int) string {
	more := len(t.rows) - 1 - rows
	if more <= 0 {
		return t.String()
	}
	return fmt.Sprintf("%sand %s more; --json lists them all\n", &table{t.rows[:1+rows]}, thousands(more))
}

// orDash is the cell for a number whose zero means that it does not apply.
func orDash(n int) any {
	if n == 0 {
		return "-"
	}
	return n
}
