package dataset

import (
	"math"
	"regexp"
	"slices"

	"github.com/coppice/coppice/network"
)

var identifierName = regexp.MustCompile(`(?i:(^|[ _.-])(id|uid|idx|key)$|^id[ _.-]|^(index|row|no\.?|nr\.?|#|rownames|row.?(number|num)|unnamed: \d+)$)|[a-z](Id|ID)$`)

// seriesName matches what a table may have one row for each of, and still measures something.
var seriesName = regexp.MustCompile(`(?i)^([xt]\d*|n|step|level|size)$|(^|[ _.-])(time|second|minute|hour|day|week|month|year|age)s?($|[ _.-])`)

// leaveOutRowNumbers finds the columns of numbers that only identify a row.
// They would hide duplicates and, in a sorted file, give the target away.
// The last column left is kept, since then it is what the user means to learn from.
func (s *Set) leaveOutRowNumbers(r roles) {
	used := 0
	for _, column := range s.schema.Columns {
		if column.Kind != network.Unused {
			used++
		}
	}
	for i := range s.schema.Columns {
		column := &s.schema.Columns[i]
		if used == 1 || column.Kind != network.Number || column.Unit != "" || r.forced[r.kept[i]] != "" || !s.identifies(i) {
			continue
		}
		used--
		s.leaveOut(i, "an identifier or a row number (--numbers keeps it)")
	}
}

// identifies reports whether a column's whole numbers are mostly distinct under
// a name such as id, or else number the rows with few gaps and are not years.
func (s *Set) identifies(column int) bool {
	const (
		// Among fewer rows than this, a measurement can look so by chance.
		fewestNumbered = 20
		// exact is where a float32 starts to merge neighbouring whole numbers.
		exact = 1 << 24
	)
	name := s.schema.Columns[column].Name
	// pandas and R save a table's row numbers first, as its one column with no name.
	named := identifierName.MatchString(name) || name == numbered(0) && s.hasHeader
	if !named && seriesName.MatchString(name) {
		return false
	}
	rows := s.main.len()
	var values []float32
	for row, raw := range s.main.floats {
		value := raw[column]
		if isMissing(value) && named {
			continue
		}
		// Most columns end here, within a few rows.
		if float64(value) != math.Trunc(float64(value)) || !named && row > 0 && value == values[row/2] {
			return false
		}
		values = append(values, value)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	if len(values) < 2 {
		return false
	}
	low, high := values[0], values[len(values)-1]
	if named {
		return 2*len(values) > rows || high >= exact
	}
	// Rows that were taken out leave gaps, but no measurement fills two thirds of its range without a repeat.
	dense := len(values) == rows && 2*float64(high-low) < 3*float64(rows+s.dropped)
	return dense && rows >= fewestNumbered && (low < 1500 || high > 2200)
}
