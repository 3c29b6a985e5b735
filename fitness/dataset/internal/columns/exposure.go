package columns

import (
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

// Peak is the greatest magnitude in a row.
func (r *Rows) Peak(row int) float32 {
	if r.Bytes != nil {
		return float32(slices.Max(r.Bytes[row]))
	}
	return peakOf(r.Floats[row])
}

func peakOf(pixels []float32) (peak float32) {
	for _, value := range pixels {
		if !IsMissing(value) {
			peak = max(peak, value, -value)
		}
	}
	return peak
}

// IsDim reports whether an image looks as if it was on a smaller one of the usual scales: 1, 255 or 65,535.
func IsDim(peak, brightest float32) bool {
	return peak > 0 && (peak <= 1 && brightest >= network.InputBound || peak <= math.MaxUint8 && brightest > 100*math.MaxUint8)
}

// exposure tells whether images are on a model's scale. One that is settles it,
// since a dark frame or a wild pixel says nothing of the others.
type exposure struct {
	schema *network.Schema
	suits  bool
	// peak is that of all the images so far.
	peak float32
}

func (e *exposure) add(pixels []float32) {
	brightest, peak, glaring := 1/e.schema.PixelScale, peakOf(pixels), 0
	for _, value := range pixels {
		if value > network.InputBound*brightest {
			glaring++
		}
	}
	const wildShare = 100
	dim := IsDim(peak, brightest) && !e.schema.DimImages
	e.suits = e.suits || peak > 0 && !dim && glaring <= 1+len(pixels)/wildShare
	e.peak = max(e.peak, peak)
}

func (e *exposure) check(source string) error {
	if e.suits || e.peak == 0 {
		return nil
	}
	return fmt.Errorf("%s: its pixels run up to %.5g, but those that the model was trained on run up to %.5g; put them on that scale",
		source, e.peak, 1/e.schema.PixelScale)
}

// CheckExposure refuses images that are not on a model's scale.
func (t *Table) CheckExposure(source string, schema *network.Schema) error {
	r, e := &t.Rows, exposure{schema: schema, suits: !holdsPixels(schema) || t.Recipe.Reading.FirstRelease}
	for row := 0; row < r.Len() && !e.suits; row++ {
		if r.Bytes != nil {
			e.add(widen(r.Bytes[row]))
		} else {
			e.add(r.Floats[row])
		}
	}
	return e.check(source)
}

// guardExposure wraps a visitor, and holds images back from it until one shows that they are on
// the model's scale. finish lets through or refuses those that are still held.
func guardExposure(path string, schema *network.Schema, visit func(Row) error) (guarded func(Row) error, finish func() error) {
	const mostHeldPixels = 16 << 20
	// A test set is first read before any scale is fitted. CheckExposure judges it later.
	e := exposure{schema: schema, suits: !holdsPixels(schema) || schema.PixelScale == 0}
	var held []Row
	finish = func() error {
		err := e.check(path)
		for ; err == nil && len(held) > 0; held = held[1:] {
			err = visit(held[0])
		}
		return err
	}
	guarded = func(row Row) error {
		if e.suits {
			return visit(row)
		}
		e.add(row.Raw)
		row.Raw, row.Kept = slices.Clone(row.Raw), slices.Clone(row.Kept)
		held = append(held, row)
		if e.suits || e.peak == 0 || len(held)*len(row.Raw) > mostHeldPixels {
			return finish()
		}
		return nil
	}
	return guarded, finish
}
