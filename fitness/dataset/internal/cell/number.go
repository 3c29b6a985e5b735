package cell

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/coppice/coppice/network"
)

// value is a cell as read under each of two conventions: a decimal point or a
// decimal comma, the day or the month first. It is NaN under one that cannot apply.
type value struct {
	under [2]float64
	unit  string
	// shortYear is a date's year, if that has two digits.
	shortYear string
	// mayStartWithYear marks a date such as 24-01-05, which has a third reading.
	mayStartWithYear bool
}

var nan = math.NaN()

// IsNumber reports whether text is a number with nothing beside it.
func IsNumber(text string) bool {
	v, ok := parseNumber(text)
	return ok && v.unit == ""
}

// IsMeasure reports whether text is a number, with or without a unit.
func IsMeasure(text string) bool {
	_, ok := parseNumber(text)
	return ok
}

func parseNumber(text string) (value, bool) {
	if v, ok := parsePlain(text); ok {
		return v, true
	}
	return parseFormatted(text)
}

var (
	typography = strings.NewReplacer("\u2212", "-", "\u2013", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")
	infinity   = regexp.MustCompile(`(?i)^[+-]?(inf|infinity|∞|1\.#INF)$`)
	// The parts are a sign, a currency, a sign, digits, an exponent, a sign and a unit.
	formatted = regexp.MustCompile(`^([+-]?)(?:(\p{Sc}) ?)?([+-]?)((?:[\d.,][\d.,' ]*)?\d)([eE][+-]?\d+)?(-?) ?([\pL\p{Sc}%°℃℉][\pL/²³]{0,11})?$`)
	// wholePart is what may stand before a decimal point, and before a decimal comma.
	wholePart = [2]*regexp.Regexp{
		regexp.MustCompile(`^(\d*|[1-9]\d{0,2}((,\d{3})+|( \d{3})+|('\d{3})+)|[1-9]\d?(,\d\d)+,\d{3})$`),
		regexp.MustCompile(`^(\d*|[1-9]\d{0,2}((\.\d{3})+|( \d{3})+|('\d{3})+))$`),
	}
)

// parseFormatted reads a number as people and spreadsheets write it: with
// thousands marks, a currency or a unit, or negative by brackets.
func parseFormatted(text string) (value, bool) {
	text = typography.Replace(width.Fold.String(text))
	if infinity.MatchString(text) {
		return value{under: [2]float64{math.Inf(1), math.Inf(1)}}, true
	}
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		text = "-" + text[1:len(text)-1]
	}
	parts := formatted.FindStringSubmatch(text)
	if parts == nil {
		return parseClock(text)
	}
	sign, digits, exponent := parts[1]+parts[3]+parts[6], parts[4], parts[5]
	v := value{under: [2]float64{nan, nan}, unit: parts[2] + parts[7]}
	for convention, mark := range []string{".", ","} {
		whole, fraction, _ := strings.Cut(digits, mark)
		if !wholePart[convention].MatchString(whole) {
			continue
		}
		number, err := strconv.ParseFloat(sign+strings.Map(onlyDigits, whole)+"."+fraction+exponent, 64)
		if err != nil && !math.IsInf(number, 0) {
			continue
		}
		v.under[convention] = number
		if v.unit == network.Percent {
			v.under[convention] /= 100
		}
	}
	return v, v.possible()
}

func onlyDigits(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

func (v value) possible() bool { return !math.IsNaN(v.under[0]) || !math.IsNaN(v.under[1]) }

// proves returns the convention that alone can read the cell, if there is one.
func (v value) proves() convention {
	switch {
	case v.mayStartWithYear:
	case math.IsNaN(v.under[1]):
		return first
	case math.IsNaN(v.under[0]):
		return second
	}
	return unknown
}
