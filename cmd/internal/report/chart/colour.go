package chart

import (
	"image/color"
	"math"
)

// The colours of text, rules and backgrounds.
var (
	Ink   = rgb(0x1d2622)
	Muted = rgb(0x66716b)
	Rule  = rgb(0xe3e7e4)
	Blank = rgb(0xf3f5f3)
	Paper = rgb(0xffffff)
)

// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
var (
	Blue       = rgb(0x0072b2)
	Vermillion = rgb(0xd55e00)
	Green      = rgb(0x009e73)
	distinct   = []color.NRGBA{Blue, Vermillion, Green, rgb(0xcc79a7), rgb(0xe69f00), rgb(0x56b4e9), Ink, rgb(0x999999)}
)

// Distinct returns the colour of the i-th of some unordered things.
func Distinct(i int) color.NRGBA { return distinct[i%len(distinct)] }

// ramp darkens steadily, so its order shows in grey too.
var ramp = []color.NRGBA{rgb(0xe9b400), rgb(0x5ec962), rgb(0x21918c), rgb(0x3b528b), rgb(0x440154)}

// Ordered returns the colour of the i-th of count things that have an order.
func Ordered(i, count int) color.NRGBA {
	place := float64(len(ramp)-1) * float64(i+1) / float64(count+1)
	if count > 1 {
		place = float64(len(ramp)-1) * float64(i) / float64(count-1)
	}
	below := min(int(place), len(ramp)-2)
	return blend(ramp[below], ramp[below+1], place-float64(below))
}

// Faded returns a colour with an opacity from 0 to 1.
func Faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

// tints is the number of strengths of each sign.
const tints = 32

// signedPalette runs from the most negative colour through Blank to the most positive.
func signedPalette() (palette color.Palette) {
	for tint := -tints; tint <= tints; tint++ {
		full := Blue
		if tint < 0 {
			full = Vermillion
		}
		palette = append(palette, blend(Blank, full, math.Abs(float64(tint))/tints))
	}
	return palette
}

// tintOf places a value in signedPalette. The root lets small values show beside large ones.
func tintOf(value, limit float64) uint8 {
	if math.IsNaN(value / limit) {
		return tints
	}
	return uint8(tints + math.Copysign(math.Round(tints*math.Sqrt(min(math.Abs(value)/limit, 1))), value))
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

func blend(from, to color.NRGBA, share float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + share*(float64(b)-float64(a)))) }
	return color.NRGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}
