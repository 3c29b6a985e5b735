package columns

import (
	"math"
	"regexp"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/internal/radix"
	"github.com/coppice/coppice/network"
)

var identifierName = regexp.MustCompile(`(?i:(^|[ _.-])(id|uid|idx|key)$|^id[ _.-]|^(index|row|no\.?|nr\.?|#|rownames|row.?(number|num)|unnamed: \d+)$)|[a-z](Id|ID)$`)

// seriesName matches what a table may have one row for each of, and still measures something.
var seriesName = regexp.MustCompile(`(?i)^([xt]\d*|n|step|level|size)$|(^|[ _.-])(time|second|minute|hour|day|week|month|year|age)s?($|[ _.-])`)

// leaveOutRowNumbers finds the columns of numbers that only identify a row.
// They would hide duplicates and, in a sorted file, give the target away.
// The last column left is kept, since then it is what the user means to learn from.
func (t *Table) leaveOutRowNumbers(hasHeader bool) {
	used := 0
	for _, column := range t.Schema.Columns {
		if column.Kind != network.Unused {
			used++
		}
	}
	for i := range t.Schema.Columns {
		column := &t.Schema.Columns[i]
		if used == 1 || column.Kind != network.Number || column.Unit != "" || t.roles.forced[t.roles.kept[i]] != "" || !t.identifies(i, hasHeader) {
			continue
		}
		used--
		t.leaveOut(i, "an identifier or a row number (--numbers keeps it)")
	}
}

// identifies reports whether a column's whole numbers are mostly distinct under
// a name such as id, or else number the rows with few gaps and are not years.
func (t *Table) identifies(column int, hasHeader bool) bool {
	const (
		// Among fewer rows than this, a measurement can look so by chance.
		fewestNumbered = 20
		// exact is where a float32 starts to merge neighbouring whole numbers.
		exact = 1 << 24
	)
	name := t.Schema.Columns[column].Name
	// pandas and R save a table's row numbers first, as its one column with no name.
	named := identifierName.MatchString(name) || name == input.Numbered(0) && hasHeader
	if !named && seriesName.MatchString(name) {
		return false
	}
	rows := t.Len()
	var values []float32
	for row, raw := range t.Floats {
		value := raw[column]
		if IsMissing(value) && named {
			continue
		}
		// Most columns end here, within a few rows.
		if float64(value) != math.Trunc(float64(value)) || !named && row > 0 && value == values[row/2] {
			return false
		}
		values = append(values, value)
	}
	radix.Sort(values)
	values = slices.Compact(values)
	if len(values) < 2 {
		return false
	}
	low, high := values[0], values[len(values)-1]
	if named {
		return 2*len(values) > rows || high >= exact
	}
	// Rows that were taken out leave gaps, but no measurement fills two thirds of its range without a repeat.
	dense := len(values) == rows && 2*float64(high-low) < 3*float64(rows+t.dropped)
	return dense && rows >= fewestNumbered && (low < 1500 || high > 2200)
}
