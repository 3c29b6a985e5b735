package export

import (
	"strconv"
	"strings"
	"unicode"
)

// Colours that colour-blind readers can tell apart, from Okabe and Ito's palette.
const positiveColour, negativeColour = "#0072B2", "#D55E00"

// caption shortens a user's text for a drawing, and spells out what has no glyph.
func caption(text string) string {
	const longest = 60
	var shown strings.Builder
	for i, r := range []rune(text) {
		switch {
		case i == longest:
			return shown.String() + "…"
		case unicode.IsPrint(r):
			shown.WriteRune(r)
		default:
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return shown.String()
}
