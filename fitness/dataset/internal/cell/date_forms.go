package cell

import (
	"regexp"
	"strconv"
	"strings"
)

const (
	monthName = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`
	fullYear  = `(?:1[5-9]|2[01])\d\d`
	zoneName  = `(?:[A-Z]{3,4}|[+-]\d\d(?:\d\d)?)`
)

// dateRewrites, applied in turn, bring other ways of writing a date to three
// fields and a time. Each stands under an example of what it takes.
var dateRewrites = []struct {
	from *regexp.Regexp
	to   string
}{
	// Fri, 17 Jan 2020
	{regexp.MustCompile(`(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +`), ""},
	// 17th Jan 2020
	{regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`), "$1"},
	// Jan  7 10:30:00 UTC 2020, from C's ctime and the date command
	{regexp.MustCompile(`^([A-Za-z]{3}) +(\d\d?) (\d\d?:\d\d.*) (\d{4})$`), "$1 $2 $4 $3"},
	// 17Jan2020
	{regexp.MustCompile(`(?i)^(\d\d?)(` + monthName + `)(\d\d)`), "$1 $2 $3"},
	// 17/Jan/2020:10:30:00, from SAS and web servers
	{regexp.MustCompile(`([A-Za-z][ /](?:\d\d){1,2}):(\d\d:\d\d)`), "$1 $2"},
	// 20200117T103000, 2020:01:17 10:30:00 and 2020-01-17_10-30-00
	{regexp.MustCompile(`^(` + fullYear + `)[-:]?(\d\d)[-:]?(\d\d)[T_ -](\d\d)[-:.]?(\d\d)[-:.]?(\d\d)`), "$1-$2-$3 $4:$5:$6"},
	// 10:30:00 +0100 CET m=+0.25 from Go, and 10:30:00 GMT+0100 (CET) from JavaScript
	{regexp.MustCompile(` (?:GMT)?([+-]\d{4}) (?:` + zoneName + `|\(.*\))(?: m=[+-][\d.]+)?$`), " $1"},
	// 10:30:00 CET, whose name alone does not fix an offset
	{regexp.MustCompile(`(:\d\d[\d.]*(?: ?[AP]M)?) [A-Z]{2,3}T$`), "$1"},
	// 2020-01, 2020/1 and 2020M01
	{regexp.MustCompile(`^(` + fullYear + `)(?:-(\d\d)|[/M](\d\d?))$`), "$1-$2$3-01"},
	// 01/2020
	{regexp.MustCompile(`^(\d\d?)[-/](` + fullYear + `)$`), "$2-$1-01"},
	// Jan 2020
	{regexp.MustCompile(`(?i)^(` + monthName + `),?[- /]?(` + fullYear + `)$`), "$2-$1-01"},
	// 2020-Jan
	{regexp.MustCompile(`(?i)^(` + fullYear + `)[- /](` + monthName + `)$`), "$1-$2-01"},
}

func plainDate(text string) string {
	const shortest, longest = len("1/2020"), 100
	if len(text) < shortest || len(text) > longest || !hasTwoDigits(text) {
		return text
	}
	for _, rewrite := range dateRewrites {
		text = rewrite.from.ReplaceAllString(text, rewrite.to)
	}
	return text
}

func hasTwoDigits(text string) bool {
	const digits = "0123456789"
	return strings.IndexAny(text, digits) != strings.LastIndexAny(text, digits)
}

// holdsSeasons tells 2010-11 and 2011-12 from months.
func (t *Tally) holdsSeasons() bool {
	for _, entry := range t.Entries {
		start, end, _ := strings.Cut(strings.Replace(entry.Text, "/", "-", 1), "-")
		year, err := strconv.Atoi(start)
		if err != nil || len(start) != 4 || end != strconv.Itoa(10000 + year + 1)[3:] {
			return false
		}
	}
	return true
}
