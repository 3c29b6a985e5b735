package chart

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/mattn/go-runewidth"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/coppice/coppice/cmd/internal/words"
)

// The sizes of text, in points.
const (
	NormalText = 11
	SmallText  = 10
)

// middle centres the digits and capitals of a line, which text.YCenter leaves low.
const middle text.YAlignment = -0.35

// Style returns the style of text that is centred on its point.
func Style(size vg.Length, colour color.Color) text.Style {
	return text.Style{
		Color: colour, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: text.XCenter, YAlign: middle, Handler: plot.DefaultTextHandler,
	}
}

// Abbreviation is a name that had no room in a figure.
type Abbreviation struct{ Short, Full string }

// Abbreviations are those of one figure, for the page to spell out.
type Abbreviations []Abbreviation

// Fit makes a user's text one printable line of about that many letters' width. It cuts
// from the middle, since long names often share a start, and keeps different names different.
func (a *Abbreviations) Fit(name string, letters int) string {
	full := words.Printable(name)
	width := runewidth.StringWidth(full)
	if width <= letters {
		return full
	}
	tail := (letters - 1) / 2
	cut := runewidth.Truncate(full, letters-tail, "…") + runewidth.TruncateLeft(full, width-tail, "")
	for short, copies := cut, 2; ; short, copies = fmt.Sprintf("%s (%d)", cut, copies), copies+1 {
		taken := slices.IndexFunc(*a, func(other Abbreviation) bool { return other.Short == short })
		if taken < 0 {
			*a = append(*a, Abbreviation{short, full})
		}
		if taken < 0 || (*a)[taken].Full == full {
			return short
		}
	}
}
