package chart

import (
	"image/color"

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

// Short makes a user's text one printable line of at most that many letters' width.
func Short(name string, letters int) string {
	return runewidth.Truncate(words.Printable(name), letters, "…")
}
