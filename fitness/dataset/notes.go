package dataset

import (
	"fmt"
	"strings"
)

// notes are lines that tell the user what was left out, dropped or assumed.
type notes []string

func (n *notes) addf(format string, args ...any) { *n = append(*n, fmt.Sprintf(format, args...)) }

func (n *notes) leaveOut(column, reason string) {
	if place, isNumbered := strings.CutPrefix(column, "column "); isNumbered && isPlace(place) {
		n.addf("%s is left out: it is %s", column, reason)
	} else {
		n.addf("column %q is left out: it is %s", column, reason)
	}
}

// shortened keeps a very wide table from burying the other lines.
func (n notes) shortened() (kept notes) {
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
		kept.addf("%d more such lines on columns are not shown; coppice data lists every column", columns-mostColumns)
	}
	return kept
}

func (n *notes) dropped(rows int) {
	if rows > 0 {
		n.addf("rows dropped for having no target: %d", rows)
	}
}
