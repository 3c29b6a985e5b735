package export

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/coppice/coppice/network"
)

// cRows writes bytes, or pairs of them, as the lines of an initialiser.
func cRows(table any) string {
	if pairs, ok := table.([]uint16); ok {
		return rowsOf(pairs, 12, " %5d,")
	}
	return rowsOf(table.([]byte), 18, " %3d,")
}

func rowsOf[T any](numbers []T, each int, format string) string {
	var text strings.Builder
	for row := range slices.Chunk(numbers, each) {
		text.WriteString("\n   ")
		for _, number := range row {
			fmt.Fprintf(&text, format, number)
		}
	}
	return text.String()
}

// cDouble writes a constant that is an integer if it can be, since some chips' doubles have only 32 bits.
func cDouble(x float64) string {
	if math.Abs(x) >= 1<<63 {
		return fmt.Sprintf("(%g)", x)
	}
	return "(" + strconv.FormatFloat(x, 'f', -1, 64) + ")"
}

// cUnit goes after a column's name, to say what its number counts.
func cUnit(unit string) string {
	switch example := network.Conversion(unit); {
	case example != "":
		return " (" + example + ")"
	case unit != "":
		return ", in " + cComment(unit)
	}
	return ""
}

// cComment quotes a user's text so that it cannot end a comment, start one or
// form a trigraph. Inserting a backslash never makes a new such pair.
func cComment(text string) string {
	quoted := strconv.Quote(text)
	for _, pair := range []string{"*/", "/*", "??", "??"} {
		quoted = strings.ReplaceAll(quoted, pair, pair[:1]+`\`+pair[1:])
	}
	return quoted
}

// cString writes a user's text as a string literal, in ASCII.
func cString(text string) string {
	const longestLiteral = 4095 // that C99 promises to compile
	var literal strings.Builder
	for _, b := range []byte(text[:min(len(text), longestLiteral)]) {
		if b < ' ' || b > '~' || strings.IndexByte(`"\?`, b) >= 0 {
			fmt.Fprintf(&literal, `\%03o`, b)
		} else {
			literal.WriteByte(b)
		}
	}
	return `"` + literal.String() + `"`
}
