package cell

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/coppice/coppice/network"
)

var clock = regexp.MustCompile(`^(\d{1,3}):([0-5]\d)(?::([0-5]\d))?(\.\d+)? ?([AaPp][Mm])?$`)

// parseClock reads a time of day or a duration as a number of what its first
// field counts. Its form is its unit, since 59:30 beside 1:02:10 is not in hours.
func parseClock(text string) (value, bool) {
	parts := clock.FindStringSubmatch(text)
	if parts == nil {
		return value{}, false
	}
	number := func(digits string) float64 {
		n, _ := strconv.ParseFloat(digits, 64)
		return n
	}
	whole, sixtieths, unit := number(parts[1]), number(parts[2]+parts[4]), network.ShortClock
	if parts[3] != "" {
		sixtieths, unit = number(parts[2])+number(parts[3]+parts[4])/60, network.LongClock
	}
	switch half := strings.ToLower(parts[5]); {
	case half != "" && whole > 12:
		return value{}, false
	case half == "am" && whole == 12:
		whole = 0
	case half == "pm" && whole < 12:
		whole += 12
	}
	total := whole + sixtieths/60
	return value{under: [2]float64{total, total}, unit: unit}, true
}
