package cell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/coppice/coppice/network"
)

// convention picks one of the two readings of a value.
type convention int

const (
	unknown convention = iota
	first
	second
)

// question is a choice between two conventions, for a whole file.
type question struct {
	flag    string
	answers [3]string
	// given is the user's answer, and usual that of an earlier file.
	given, usual convention
	proven       [3]bool
}

func (q *question) lookUp(answer string) convention {
	return convention(max(slices.Index(q.answers[:], answer), 0))
}

// likely is the convention for a column that shows none itself.
func (q *question) likely() convention {
	switch {
	case q.proven[first] && q.proven[second]:
		return unknown
	case q.proven[first]:
		return first
	case q.proven[second]:
		return second
	}
	return q.usual
}

// yearFirst is the third answer on dates. It leaves no cell with two readings.
const yearFirst = "ymd"

// Style is how one file writes its numbers, dates and missing cells.
type Style struct {
	literal        bool
	missing        []string
	decimal, dates question
	delimiter      string
	calendar       calendar
	markers        Markers
	// markerDecimal is the decimal mark under which a cell is compared with the markers.
	markerDecimal convention
}

// NewStyle starts from the user's answers. The layout of an earlier file, if it
// had the same delimiter, answers what this one leaves open.
func NewStyle(reading network.Reading, delimiter string, earlier network.Layout) (*Style, error) {
	s := &Style{
		decimal:   question{flag: "--decimal", answers: [3]string{first: "point", second: "comma"}},
		dates:     question{flag: "--dates", answers: [3]string{first: "dmy", second: "mdy"}},
		delimiter: delimiter,
		markers:   NewMarkers(reading),
		calendar:  calendar{plainOnly: reading.FirstRelease, yearFirst: cmp.Or(reading.Dates, earlier.Dates) == yearFirst},
	}
	for _, text := range reading.Missing {
		s.missing = append(s.missing, strings.TrimSpace(text))
	}
	if earlier.Delimiter == delimiter {
		s.decimal.usual, s.dates.usual = s.decimal.lookUp(earlier.Decimal), s.dates.lookUp(earlier.Dates)
	}
	if reading.Dates == yearFirst {
		reading.Dates = ""
	}
	return s, cmp.Or(s.decimal.give(reading.Decimal), s.dates.give(reading.Dates))
}

func (q *question) give(answer string) error {
	q.given = q.lookUp(answer)
	if q.given == unknown && answer != "" {
		return fmt.Errorf("%s %q is not known; use %s or %s", q.flag, answer, q.answers[first], q.answers[second])
	}
	return nil
}

// Literal returns the style for a column in which NA and its like are names.
// Only empty cells and the user's own spellings are missing there.
func (s *Style) Literal() *Style {
	literal := *s
	literal.literal = true
	return &literal
}

// IsMissing reports whether text stands for a missing cell in this file.
func (s *Style) IsMissing(text string) bool {
	return IsMissing(text) && (!s.literal || text == "") || slices.Contains(s.missing, text) || len(s.markers) > 0 && s.isMarker(text)
}

// MayBeName reports whether text is missing only by custom, and could as well
// name something, as NA does North America.
func (s *Style) MayBeName(text string) bool {
	switch text {
	case "NA", "na", "Nan", "NULL", "null", "Null":
		return !slices.Contains(s.missing, text)
	}
	return false
}

// Observe notes the conventions that a column proves, for the sake of others.
func (s *Style) Observe(t *Tally) {
	if numbers := t.survey(parseNumber, t.Unit()); 2*numbers.cells > t.cells {
		s.decimal.proven[numbers.convention()] = true
	} else if dates := t.survey(s.calendar.parse, ""); 2*dates.cells > t.cells {
		s.dates.proven[dates.convention()] = true
	}
}

// Layout records the conventions found, for files that come later.
func (s *Style) Layout() network.Layout {
	layout := network.Layout{
		Delimiter: s.delimiter,
		Decimal:   s.decimal.answers[cmp.Or(s.decimal.given, s.decimal.likely())],
		Dates:     s.dates.answers[cmp.Or(s.dates.given, s.dates.likely())],
	}
	if s.calendar.yearFirst {
		layout.Dates = yearFirst
	}
	return layout
}
