package cell

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// IsMissing reports whether text is one of the usual spellings of a missing
// cell. "None" is not, since it is as often a category.
func IsMissing(text string) bool {
	switch text {
	case "", "?", "NA", "na", "N/A", "n/a", "N/a", "NaN", "nan", "-nan", "NAN", "Nan", "NULL", "null", "Null", "#N/A", "<NA>", "NaT", `\N`:
		return true
	}
	return false
}

// flag is a spelling of yes or no. Spellings of one family belong together;
// y beside t is more likely a pair of codes.
type flag struct {
	value  float32
	family byte
}

var flags = map[string]flag{
	"yes": {1, 'y'}, "no": {0, 'y'}, "y": {1, 'y'}, "n": {0, 'y'},
	"true": {1, 't'}, "false": {0, 't'}, "t": {1, 't'}, "f": {0, 't'},
	"on": {1, 'o'}, "off": {0, 'o'},
}

var digitsOnly = regexp.MustCompile(`^[+-]?\d+$`)

// spelling is how a category is shown: as written, but 1.0 as 1.
func spelling(text string) string {
	if v, ok := parsePlain(text); ok && !digitsOnly.MatchString(text) {
		number := v.under[0]
		if v.proves() == second {
			number = v.under[1]
		}
		if isWhole(number) {
			return strconv.FormatInt(int64(number), 10)
		}
	}
	return norm.NFC.String(text)
}

func isWhole(number float64) bool {
	return number == math.Trunc(number) && math.Abs(number) < 1e15
}

// key is equal for spellings of one category, such as Red, red and "red.".
// Case is kept in short codes, where Aa and AA differ.
func key(text string) string {
	text = norm.NFKC.String(spelling(text))
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(number, 10)
	}
	folded := strings.ToLower(strings.Join(strings.Fields(strings.TrimSuffix(text, ".")), " "))
	if _, isFlag := flags[folded]; utf8.RuneCountInString(folded) > 2 || isFlag && len(folded) > 1 {
		return folded
	}
	return text
}

// Same reports whether two cells are spellings of one category.
func Same(a, b string) bool { return a == b || key(a) == key(b) }

// Quote shows a user's text in a message: escaped, and cut short if long.
func Quote(text string) string {
	const longest = 60
	if utf8.RuneCountInString(text) > longest {
		text = string([]rune(text)[:longest]) + "…"
	}
	return strconv.Quote(text)
}

var bareArgument = regexp.MustCompile(`^[\pL\d_][\pL\d_.+/-]{0,59}$`)

// Argument shows a user's text as it would be typed after a flag.
func Argument(text string) string {
	if bareArgument.MatchString(text) {
		return text
	}
	return Quote(text)
}
