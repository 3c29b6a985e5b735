package cell

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/coppice/coppice/network"
)

// Unseen is the raw value of a category that the column does not list.
const Unseen = -1

// The errors of Parse finish a sentence that begins with the cell.
var (
	ErrNotNumber = errors.New("is not a number")
	ErrNotDate   = errors.New("is not a date such as 2024-01-31")
	errDateOrder = errors.New("can be read in several ways; pass --dates dmy, --dates mdy or --dates ymd")
	errInfinite  = errors.New("is infinite or too large; correct it, or empty the cell to mark it as missing")
)

// Parser reads the cells of one column.
type Parser struct {
	// BareUnit accepts a number without the column's unit, as people type it.
	BareUnit bool
	// Unknown counts the cells that held a category which the column lacks.
	Unknown int

	column   network.Column
	style    *Style
	question *question
	// settled binds every cell. Until it is known, assumed serves those that need one.
	settled, assumed convention
	// pointIsDecimal reads 1.234 in the usual way when nothing speaks against it.
	pointIsDecimal bool
	// bare says that a simple number needs no more than parsing.
	bare     bool
	calendar calendar
	// orderInDoubt is set while every date could also start with its year.
	orderInDoubt   bool
	century        *century
	centuryFails   bool
	exact, similar map[string]int
}

// Parser prepares to read a column, of which sample holds some or all cells.
func (s *Style) Parser(column network.Column, sample *Tally) *Parser {
	p := &Parser{column: column, style: s}
	switch column.Kind {
	case network.Number:
		numbers := sample.survey(parseNumber, column.Unit)
		p.ask(&s.decimal, numbers)
		p.pointIsDecimal = s.delimiter != ";" && !numbers.hundreds
		p.bare = column.Unit == "" && len(s.missing) == 0
	case network.Date:
		p.calendar = s.calendar
		p.calendar.firstYear = column.FirstYear
		dates := sample.survey(p.calendar.parse, "")
		p.ask(&s.dates, dates)
		p.orderInDoubt = dates.mayStartWithYear == dates.cells && cmp.Or(s.dates.given, s.dates.usual) == unknown
	case network.Category:
		p.exact, p.similar = map[string]int{}, map[string]int{}
		for i, category := range column.Categories {
			p.exact[category], p.similar[key(category)] = i, i
		}
	}
	return p
}

func (p *Parser) ask(q *question, s survey) {
	p.question, p.settled, p.assumed = q, cmp.Or(q.given, s.convention()), q.likely()
}

// Parse returns a cell's raw value, as network.Schema defines it.
func (p *Parser) Parse(text string) (float32, error) {
	number, err := p.Exact(text)
	return float32(number - p.column.Offset), err
}

// Exact returns a cell's value with all its digits, and with no offset taken off.
func (p *Parser) Exact(text string) (float64, error) {
	if p.bare {
		if number, whole, ok := parseSimple(text); ok && (whole || p.settled == first) {
			return number, nil
		}
	}
	if p.column.Kind == network.Unused || p.style.IsMissing(text) {
		return nan, nil
	}
	switch p.column.Kind {
	case network.Category:
		return float64(p.category(text)), nil
	case network.Flag:
		return float64(p.flag(text)), nil
	case network.Date:
		v, ok := p.calendar.parse(text)
		if !ok {
			return 0, ErrNotDate
		}
		if v.mayStartWithYear && (p.orderInDoubt || !v.possible()) {
			return 0, errDateOrder
		}
		if err := p.checkCentury(v); err != nil {
			return 0, err
		}
		return p.choose(v)
	}
	v, ok := parseNumber(text)
	bare := p.BareUnit && v.unit == "" && network.Conversion(p.column.Unit) == ""
	switch {
	case ok && (bare || sameUnit(v.unit, p.column.Unit)):
		return p.choose(v)
	case p.column.Unit != "":
		return 0, fmt.Errorf("%w in %s", ErrNotNumber, p.column.Unit)
	}
	return 0, ErrNotNumber
}

func (p *Parser) choose(v value) (float64, error) {
	number := v.under[0]
	if number != v.under[1] {
		q := p.question
		if p.settled == unknown {
			p.settled = cmp.Or(v.proves(), p.assumed)
		}
		if p.settled == unknown && p.pointIsDecimal && math.Abs(v.under[0]) < math.Abs(v.under[1]) {
			p.settled = first
		}
		if p.settled == unknown {
			return 0, fmt.Errorf("can be read in two ways; pass %s %s or %[1]s %[3]s", q.flag, q.answers[first], q.answers[second])
		}
		number = v.under[p.settled-first]
		if math.IsNaN(number) {
			return 0, fmt.Errorf("does not fit the rest of the column, read with %s %s; write them all one way", q.flag, q.answers[p.settled])
		}
	}
	if math.Abs(number) > math.MaxFloat32 {
		return 0, errInfinite
	}
	return number, nil
}

func (p *Parser) category(text string) float32 {
	index, known := p.exact[text]
	if !known {
		index, known = p.similar[key(text)]
	}
	if !known {
		p.Unknown++
		return Unseen
	}
	return float32(index)
}

func (p *Parser) flag(text string) float32 {
	word := strings.ToLower(key(text))
	if flag, ok := flags[word]; ok {
		return flag.value
	}
	if word == "0" || word == "1" {
		return float32(word[0] - '0')
	}
	p.Unknown++
	return float32(nan)
}
