package cell

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/coppice/coppice/network"
)

// few is how many distinct values can pass for a set of codes.
const few = 10

// Infer decides what a column holds. A column of numbers or dates with some
// words among them is still one of numbers or dates, so that parsing it fails
// at the first word.
func Infer(t *Tally) (kind network.Kind, unit string) { return new(Style).Infer(t) }

// Infer is the function Infer, under a file's own rules for dates.
func (s *Style) Infer(t *Tally) (kind network.Kind, unit string) {
	unit = t.Unit()
	switch {
	case t.cells == 0:
		return network.Unused, ""
	case t.holds(t.survey(parseNumber, unit)):
		return network.Number, unit
	case t.holds(t.survey(s.calendar.parse, "")) && !t.holdsSeasons():
		return network.Date, ""
	case t.holdsFlags():
		return network.Flag, ""
	}
	return network.Category, ""
}

// holds reports whether the cells outside the survey are strays, as opposed to
// the rest of a set of codes, such as 2, 4 and "more", or ticket numbers.
func (t *Tally) holds(s survey) bool {
	words, distinctWords := t.cells-s.cells, len(t.Entries)-s.distinct
	switch {
	case words == 0, words == 1 && s.cells > 1, words*10 < t.cells:
		return true
	case distinctWords >= s.distinct:
		return false
	case s.distinct <= few:
		return s.fractions || s.cells < 2*s.distinct
	}
	return distinctWords <= few || distinctWords*10 < s.distinct
}

func (t *Tally) holdsFlags() bool {
	var seen [2]bool
	families, abbreviated := map[byte]bool{}, false
	for _, entry := range t.Entries {
		word := strings.ToLower(key(entry.Text))
		flag, ok := flags[word]
		if !ok {
			return false
		}
		seen[int(flag.value)], families[flag.family] = true, true
		abbreviated = abbreviated || len(word) == 1
	}
	return seen[0] && seen[1] && (len(families) == 1 || !abbreviated)
}

// Useless reports whether a column of text can teach nothing, because most of
// its cells occur only once.
func (t *Tally) Useless() bool {
	distinct := len(t.Entries)
	return distinct == t.cells && distinct > 4 || distinct > 2*few && 2*distinct > t.cells
}

var dateLike = regexp.MustCompile(`^\d\d?-\d\d?-\d\d$|^(19|20)\d\d-\d\d$|^.{0,30}\b((19|20)\d\d\b.{0,10}\d:\d\d|\pL{3,9},? (19|20)\d\d$)`)

// Likeness says what a useless column seems to hold.
func (t *Tally) Likeness() string {
	distinct, spaces, dates := len(t.Entries), 0, 0
	for _, entry := range t.Entries {
		spaces += strings.Count(entry.Text, " ")
		if dateLike.MatchString(entry.Text) {
			dates++
		}
	}
	switch {
	case 2*dates > distinct:
		return "dates in a form that is not read (2024-01-31 13:30 is)"
	case spaces >= 3*distinct:
		return "free text"
	}
	return "an identifier"
}

// Categories lists the column's categories in order, each in its commonest
// spelling. The remarks tell of spellings merged and of numbers among words.
func (t *Tally) Categories() (categories, remarks []string) {
	entries := slices.Clone(t.Entries)
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Text, b.Text)) })
	spelled := map[string]string{}
	for _, entry := range entries {
		own := spelling(entry.Text)
		if usual, seen := spelled[key(own)]; !seen {
			spelled[key(own)] = own
			categories = append(categories, own)
		} else if usual != own && remarks == nil {
			remarks = append(remarks, fmt.Sprintf("has several spellings of one value: %s is read as %s", Quote(own), Quote(usual)))
		}
	}
	slices.Sort(categories)
	word := slices.IndexFunc(categories, func(text string) bool { _, ok := parsePlain(text); return !ok })
	if word < 0 {
		slices.SortStableFunc(categories, func(a, b string) int { return cmp.Compare(size(a), size(b)) })
	} else if t.survey(parsePlain, "").cells > 0 {
		remarks = append(remarks, fmt.Sprintf("mixes numbers with words such as %s, and is read as categories", Quote(categories[word])))
	}
	return categories, remarks
}

// size orders plain numbers, whichever their decimal mark.
func size(text string) float64 {
	v, _ := parsePlain(strings.Replace(text, ",", ".", 1))
	return v.under[0]
}
