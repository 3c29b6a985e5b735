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
// Standardised pixels reach a little past 1, but unlike a dark frame's are not whole.
func IsDim(peak, brightest float32) bool {
	standardised := peak < network.InputBound && peak != float32(int(peak)) && brightest > math.MaxInt8
	return peak > 0 && (standardised || peak <= 1 && brightest >= network.InputBound || peak <= math.MaxUint8 && brightest > 100*math.MaxUint8)
}

// flatBrightest is the peak of a table that seems to be images with no --shape, and otherwise 0:
// many numbers, of which most use the same scale, to 1 or to 255.
func (t *Table) flatBrightest() (brightest float32) {
	const fewestPixels = 16
	if t.Schema.IsImage() || len(t.Schema.Columns) < fewestPixels {
		return 0
	}
	peaks := make([]float32, len(t.Schema.Columns))
	for _, raw := range t.Floats {
		for i, value := range raw {
			if kind := t.Schema.Columns[i].Kind; kind == network.Unused || IsMissing(value) {
				continue
			} else if kind != network.Number || value < 0 {
				return 0
			}
			peaks[i] = max(peaks[i], value)
		}
	}
	slices.Sort(peaks)
	brightest = peaks[len(peaks)-1]
	onScale := brightest > 0.5 && brightest <= 1 || brightest > math.MaxInt8 && brightest <= math.MaxUint8
	if !onScale || peaks[len(peaks)/2] < brightest/2 || slices.ContainsFunc(t.Floats, func(raw []float32) bool { return IsDim(peakOf(raw), brightest) }) {
		return 0
	}
	return brightest
}

// exposure tells whether images are on a model's scale. One that is settles it,
// since a dark frame or a wild pixel says nothing of the others.
type exposure struct {
	brightest        float32
	dimImages, suits bool
	// peak is that of all the images so far.
	peak float32
}

func newExposure(schema *network.Schema, layout *network.Layout) exposure {
	brightest := layout.Brightest
	// A test set is first read before any scale is fitted. CheckExposure judges it later.
	if holdsPixels(schema) && schema.PixelScale != 0 {
		brightest = 1 / schema.PixelScale
	}
	return exposure{brightest: brightest, dimImages: schema.DimImages, suits: brightest == 0}
}

func (e *exposure) add(pixels []float32) {
	brightest, peak, glaring := e.brightest, peakOf(pixels), 0
	for _, value := range pixels {
		if value > network.InputBound*brightest {
			glaring++
		}
	}
	const wildShare = 100
	dim := IsDim(peak, brightest) && !e.dimImages
	e.suits = e.suits || peak > 0 && !dim && glaring <= 1+len(pixels)/wildShare
	e.peak = max(e.peak, peak)
}

func (e *exposure) check(source string) error {
	if e.suits || e.peak == 0 {
		return nil
	}
	return fmt.Errorf("%s: its pixels run up to %.5g, but those that the model was trained on run up to %.5g; put them on that scale",
		source, e.peak, e.brightest)
}

// CheckExposure refuses images that are not on a model's scale.
func (t *Table) CheckExposure(source string, schema *network.Schema) error {
	r, e := &t.Rows, newExposure(schema, &t.Recipe.Layout)
	e.suits = e.suits || t.Recipe.Reading.FirstRelease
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
func guardExposure(path string, e exposure, visit func(Row) error) (guarded func(Row) error, finish func() error) {
	const mostHeldPixels = 16 << 20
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
