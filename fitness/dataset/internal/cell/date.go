package cell

import (
	"math"
	"regexp"
	"strings"
	"time"
)

// IsDate reports whether text is a date of three fields, with or without a time
// of day. The other forms, such as 2020-01, are as often the names of columns.
func IsDate(text string) bool {
	_, ok := calendar{plainOnly: true}.parse(text)
	return ok
}

// calendar is what a column's dates leave unsaid.
type calendar struct {
	// plainOnly passes over the forms that the first release did not read.
	plainOnly bool
	// yearFirst reads 24-01-05 as a day of 2024.
	yearFirst bool
	// firstYear starts the century of two-digit years. Zero is usualFirstYear.
	firstYear int
}

// dateAndTime has the parts: three fields with what separates them, and a time.
var dateAndTime = regexp.MustCompile(`^(\d{1,4}|[A-Za-z]{3,9})([-/. ]) ?(\d{1,2}|[A-Za-z]{3,9})[-/., ] ?(\d{1,4})(?:(?:T|,? +)(\d{1,2}:\d\d.*))?$`)

var clockLayouts = []string{
	"15:04:05", "15:04", "15:04:05Z07:00", "15:04Z07:00", "15:04:05Z0700", "15:04:05Z07",
	"15:04:05UTC", "15:04:05GMT", "3:04:05PM", "3:04PM",
}

const secondsPerDay = 24 * 60 * 60

// parse returns days since 1970. A time with no zone is taken as UTC, so that
// the result is the same on every machine.
func (c calendar) parse(text string) (value, bool) {
	if days, ok := parseISO(text); ok {
		return value{under: [2]float64{days, days}}, true
	}
	v, ok := c.parseFields(text)
	if ok || c.plainOnly {
		return v, ok
	}
	return c.parseFields(plainDate(text))
}

func (c calendar) parseFields(text string) (value, bool) {
	parts := dateAndTime.FindStringSubmatch(text)
	if parts == nil {
		return value{}, false
	}
	left, separator, middle, right := parts[1], parts[2], parts[3], parts[4]
	var v value
	switch short := len(right) == 2; {
	case left[0] > '9':
		v = c.oneWay(right, left, middle)
	case len(left) == 4:
		v = c.oneWay(left, middle, right)
	case middle[0] > '9':
		v = c.oneWay(right, middle, left)
	case separator == " ", short && separator == "-" && c.plainOnly, short && separator == "." && len(left)+len(middle) < 4:
		// 1.2.10 is a version.
		return value{}, false
	case short && c.yearFirst:
		v = c.oneWay(left, middle, right)
	default:
		v = value{under: [2]float64{c.days(right, middle, left), c.days(right, left, middle)}, shortYear: shortYear(right)}
		v.mayStartWithYear = short && separator == "-" && c.oneWay(left, middle, right).possible()
	}
	if clock := parts[5]; clock != "" {
		fraction := partOfDay(clock)
		v.under[0] += fraction
		v.under[1] += fraction
		v.mayStartWithYear = v.mayStartWithYear && !math.IsNaN(fraction)
	}
	return v, v.possible() || v.mayStartWithYear
}

func (c calendar) oneWay(year, month, day string) value {
	days := c.days(year, month, day)
	return value{under: [2]float64{days, days}, shortYear: shortYear(year)}
}

func (c calendar) days(year, month, day string) float64 {
	monthLayout := "1"
	switch {
	case month[0] <= '9':
	case len(month) == 3 || strings.EqualFold(month, "Sept"):
		month, monthLayout = month[:3], "Jan"
	default:
		monthLayout = "January"
	}
	date, err := time.Parse("2006 "+monthLayout+" 2", c.fullYear(year)+" "+month+" "+day)
	if err != nil {
		return nan
	}
	return float64(date.Unix() / secondsPerDay)
}

func partOfDay(clock string) float64 {
	clock = strings.ToUpper(strings.Join(strings.Fields(clock), ""))
	for _, layout := range clockLayouts {
		if moment, err := time.ParseInLocation(layout, clock, time.UTC); err == nil {
			return moment.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)).Seconds() / secondsPerDay
		}
	}
	return nan
}
