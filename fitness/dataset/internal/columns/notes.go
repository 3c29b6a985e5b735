package columns

import (
	"fmt"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/input"
)

// Notes are lines that tell the user what was left out, dropped or assumed.
type Notes []string

// Addf adds a line.
func (n *Notes) Addf(format string, args ...any) { *n = append(*n, fmt.Sprintf(format, args...)) }

// LeaveOut says why a column is no input.
func (n *Notes) LeaveOut(column, reason string) {
	if place, isNumbered := strings.CutPrefix(column, "column "); isNumbered && input.IsPlace(place) {
		n.Addf("%s is left out: it is %s", column, reason)
	} else {
		n.Addf("column %q is left out: it is %s", column, reason)
	}
}

// Shortened keeps a very wide table from burying the other lines.
func (n Notes) Shortened() (kept Notes) {
	const mostColumns = 30
	columns := 0
	for _, note := range n {
		if strings.HasPrefix(note, "column ") {
			columns++
			if columns > mostColumns {
				continue
			}
		}
		kept = append(kept, note)
	}
	if columns > mostColumns {
		kept.Addf("%d more such lines on columns are not shown; coppice data lists every column", columns-mostColumns)
	}
	return kept
}

func (n *Notes) dropped(rows int) {
	if rows > 0 {
		n.Addf("rows dropped for having no target: %d", rows)
	}
}
