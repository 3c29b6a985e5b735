package chart

import (
	"image"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Grid is signed values, row by row from the top, shown by colour.
type Grid struct {
	Width  int
	Values []float64
	// Limit is the magnitude that gets the full colour, or zero for the largest.
	Limit float64
}

// NewGrid returns a grid of zeros.
func NewGrid(height, width int) Grid {
	return Grid{Width: width, Values: make([]float64, height*width)}
}

func (g Grid) height() int { return len(g.Values) / g.Width }

// Mark puts a value in a cell, unless the cell holds a stronger one.
func (g Grid) Mark(row, column int, value float64) {
	if cell := &g.Values[row*g.Width+column]; math.Abs(value) > math.Abs(*cell) {
		*cell = value
	}
}

func (g Grid) limit() float64 {
	if g.Limit > 0 {
		return g.Limit
	}
	return floats.Norm(g.Values, math.Inf(1))
}

// draw fills a rectangle with the grid. Each cell becomes a block of pixels,
// since viewers blur an image that they have to enlarge.
func (g Grid) draw(c draw.Canvas, area vg.Rectangle) {
	const pixelsPerPoint = 2.5
	wide := int(math.Ceil(pixelsPerPoint * float64(area.Size().X) / float64(g.Width)))
	tall := int(math.Ceil(pixelsPerPoint * float64(area.Size().Y) / float64(g.height())))
	picture := image.NewPaletted(image.Rect(0, 0, wide*g.Width, tall*g.height()), signedPalette())
	limit := g.limit()
	for row := range g.height() {
		block := picture.Pix[row*tall*picture.Stride:][:tall*picture.Stride]
		for column, value := range g.Values[row*g.Width:][:g.Width] {
			tint := tintOf(value, limit)
			for x := range wide {
				block[column*wide+x] = tint
			}
		}
		for y := 1; y < tall; y++ {
			copy(block[y*picture.Stride:], block[:picture.Stride])
		}
	}
	c.DrawImage(area, picture)
}
