package cell

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/coppice/coppice/network"
)

// Tally counts the distinct texts of a column, leaving out missing cells.
type Tally struct {
	// Entries are in the order first seen.
	Entries []Entry
	codes   map[string]int
	cells   int
}

// Entry is one distinct text, with the line on which it first stood.
type Entry struct {
	Text        string
	Count, Line int
}

// Cells counts the cells that were added.
func (t *Tally) Cells() int { return t.cells }

// Add counts a cell and returns the index of its entry.
func (t *Tally) Add(text string, line int) int {
	code, seen := t.codes[text]
	if !seen {
		if t.codes == nil {
			t.codes = map[string]int{}
		}
		// The copy lets go of the line that the cell was cut from.
		code, text = len(t.Entries), strings.Clone(text)
		t.codes[text] = code
		t.Entries = append(t.Entries, Entry{Text: text, Line: line})
	}
	t.Entries[code].Count++
	t.cells++
	return code
}

// survey sums up the cells that can be read as numbers, or as dates.
type survey struct {
	cells, distinct int
	proofs          [3]int
	fractions       bool
	// hundreds is set by a bare 100 to 999, beside which 1.234 may well be thousands.
	hundreds bool
	// mayStartWithYear counts the dates such as 24-01-05.
	mayStartWithYear int
}

func (t *Tally) survey(parse func(string) (value, bool), unit string) survey {
	var s survey
	for _, entry := range t.Entries {
		v, ok := parse(entry.Text)
		if !ok || !sameUnit(v.unit, unit) {
			continue
		}
		s.cells += entry.Count
		s.distinct++
		if v.mayStartWithYear {
			s.mayStartWithYear += entry.Count
		}
		s.proofs[v.proves()] += entry.Count
		s.fractions = s.fractions || v.under[0] != v.under[1] || !isWhole(v.under[0])
		size := math.Abs(v.under[0])
		s.hundreds = s.hundreds || v.under[0] == v.under[1] && size >= 100 && size < 1000
	}
	return s
}

// convention is the one that most cells prove.
func (s survey) convention() convention {
	switch {
	case s.proofs[second] > s.proofs[first]:
		return second
	case s.proofs[first] > 0:
		return first
	}
	return unknown
}

// Unit finds what stands beside most of the column's numbers. Letters beside
// only a few distinct numbers are codes, as in 1st, 2nd and 3rd.
func (t *Tally) Unit() string {
	cells, distinct, commonest := map[string]int{}, map[string]int{}, ""
	for _, entry := range t.Entries {
		if v, ok := parseNumber(entry.Text); ok {
			distinct[v.unit]++
			cells[v.unit] += entry.Count
			if cells[v.unit] > cells[commonest] {
				commonest = v.unit
			}
		}
	}
	if distinct[commonest] > few || cells[commonest] == t.cells || network.Conversion(commonest) != "" || isCurrency(commonest) {
		return commonest
	}
	return ""
}

// sameUnit lets a currency sign be left off, which changes no value.
func sameUnit(a, b string) bool {
	return a == b || (a == "" || b == "") && isCurrency(a+b)
}

func isCurrency(unit string) bool {
	r, size := utf8.DecodeRuneInString(unit)
	return size == len(unit) && unicode.Is(unicode.Sc, r)
}
