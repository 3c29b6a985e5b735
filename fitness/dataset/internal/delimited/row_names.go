package delimited

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
)

// startsWithRowNames reports whether the first column could be R's names of
// rows. Before a comma, a bare number may instead be cut from its decimals.
func (p profile) startsWithRowNames(delimiter byte) bool {
	seen := map[string]bool{}
	for i, row := range p.body {
		name := row.Cells[0]
		if seen[name] || delimiter == ',' && !row.quoted && cell.IsNumber(name) && name != strconv.Itoa(i+1) {
			return false
		}
		seen[name] = true
	}
	return true
}

var rowNumberName = regexp.MustCompile(`(?i)id$|^(n|i|no|nr|num|number|idx|index|row|obs|case|sample|#)\b`)

// alignHeader deals with R's header once a trailing delimiter makes it look
// whole, with a last column that has no name.
func (t *Table) alignHeader(p profile, header *Row) error {
	p.body = slices.DeleteFunc(slices.Clone(p.body), func(row Row) bool { return row.Line <= header.Line })
	if header.filled() != p.filled-1 || header.Cells[0] == "" || len(p.body) < 2 || !p.startsWithRowNames(t.delimiter) {
		return nil
	}
	if len(header.Cells) < p.width {
		header.Cells = slices.Insert(header.Cells, 0, "")
		return nil
	}
	for i, row := range p.body {
		if row.Cells[0] != strconv.Itoa(i+1) || row.filled() < p.filled {
			return nil
		}
	}
	if rowNumberName.MatchString(header.Cells[0]) {
		return nil
	}
	return fmt.Errorf("%s:%d: the first column counts the rows and the last has no name, so the names may stand one cell too far left, as R writes them; move them right, or name the last column",
		t.Path, header.Line)
}
