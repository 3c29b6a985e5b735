package cell

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// value is a cell as read under each of two conventions: a decimal point or a
// decimal comma, the day or the month first. It is NaN under one that cannot apply.
type value struct {
	under [2]float64
	unit  string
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

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parsePlain reads a number as programs write it. Nearly every cell of a large
// table is one, so this takes a single pass and does not allocate.
func parsePlain(text string) (value, bool) {
	start, sign := 0, 1.0
	if text != "" && (text[0] == '-' || text[0] == '+') {
		if start = 1; text[0] == '-' {
			sign = -1
		}
	}
	var mantissa uint64
	digits, mark, end := 0, -1, start
	for ; end < len(text); end++ {
		if c := text[end]; c-'0' <= 9 {
			mantissa = mantissa*10 + uint64(c-'0')
			digits++
		} else if mark < 0 && (c == '.' || c == ',') {
			mark = end
		} else {
			break
		}
	}
	decimals := 0
	if mark >= 0 {
		decimals = end - mark - 1
	}
	comma := mark >= 0 && text[mark] == ','
	var number float64
	switch {
	case digits == 0, comma && decimals == 0, end < len(text) && text[end]|0x20 != 'e':
		return value{}, false
	case end == len(text) && digits <= exactDigits:
		number = sign * float64(mantissa) / powersOfTen[decimals]
	default:
		if comma {
			text = text[:mark] + "." + text[mark+1:]
		}
		var err error
		if number, err = strconv.ParseFloat(text, 64); err != nil && !math.IsInf(number, 0) {
			return value{}, false
		}
	}
	other := nan
	if mark < 0 {
		other = number
	} else if decimals == 3 && end == len(text) && mark > start && mark-start <= 3 && text[start] != '0' {
		other = sign * float64(mantissa)
	}
	if comma {
		return value{under: [2]float64{other, number}}, true
	}
	return value{under: [2]float64{number, other}}, true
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
		return value{}, false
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
		if v.under[convention] = number; v.unit == "%" {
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
	case math.IsNaN(v.under[1]):
		return first
	case math.IsNaN(v.under[0]):
		return second
	}
	return unknown
}
