package cell

import (
	"regexp"
	"strings"
	"time"
)

// IsDate reports whether text is a date, with or without a time of day.
func IsDate(text string) bool {
	_, ok := parseDate(text)
	return ok
}

// dateAndTime has the parts: three fields with what separates them, and a time.
var dateAndTime = regexp.MustCompile(`^(\d{1,4}|[A-Za-z]{3,9})([-/. ]) ?(\d{1,2}|[A-Za-z]{3,9})[-/., ] ?(\d{1,4})(?:(?:T|,? +)(\d{1,2}:\d\d.*))?$`)

var clockLayouts = []string{
	"15:04:05", "15:04", "15:04:05Z07:00", "15:04Z07:00", "15:04:05Z0700", "15:04:05Z07",
	"15:04:05UTC", "15:04:05GMT", "3:04:05PM", "3:04PM",
}

const secondsPerDay = 24 * 60 * 60

// parseDate returns days since 1970. A time with no zone is taken as UTC, so
// that the result is the same on every machine.
func parseDate(text string) (value, bool) {
	parts := dateAndTime.FindStringSubmatch(text)
	if parts == nil {
		return value{}, false
	}
	a, separator, b, c := parts[1], parts[2], parts[3], parts[4]
	var v value
	switch {
	case a[0] > '9':
		v.under[0] = days(c, a, b)
		v.under[1] = v.under[0]
	case len(a) == 4:
		v.under[0] = days(a, b, c)
		v.under[1] = v.under[0]
	case b[0] > '9':
		v.under[0] = days(c, b, a)
		v.under[1] = v.under[0]
	case separator == " ", len(c) == 2 && (separator == "-" || separator == "." && len(a)+len(b) < 4):
		// 24-01-05 may have the year first, and 1.2.10 is a version.
		return value{}, false
	default:
		v.under = [2]float64{days(c, b, a), days(c, a, b)}
	}
	if clock := parts[5]; clock != "" {
		fraction := partOfDay(clock)
		v.under[0] += fraction
		v.under[1] += fraction
	}
	return v, v.possible()
}

func days(year, month, day string) float64 {
	// Package time would take 55 for 2055, but tables hold more birthdays than such futures.
	const firstShortYear = "40"
	if len(year) == 2 && year < firstShortYear {
		year = "20" + year
	} else if len(year) == 2 {
		year = "19" + year
	}
	monthLayout := "1"
	if month[0] > '9' {
		if monthLayout = "January"; len(month) == 3 || strings.EqualFold(month, "Sept") {
			month, monthLayout = month[:3], "Jan"
		}
	}
	date, err := time.Parse("2006 "+monthLayout+" 2", year+" "+month+" "+day)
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
