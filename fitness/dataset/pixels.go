package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/fitness/dataset/internal/tails"
	"github.com/coppice/coppice/network"
)

// fitPixels scales the brightest pixel that is not wild to 1.
func (s *Set) fitPixels(schema network.Schema, train []int32) (_ network.Schema, notes notes, err error) {
	peaks := make([]float32, len(train))
	for i, row := range train {
		peaks[i] = s.main.peak(int(row))
	}
	brightest, released := slices.Max(peaks), s.recipe.Reading.FirstRelease
	if tame := tamePeak(peaks); tame < brightest && s.main.bytes == nil && !released {
		notes.addf("a pixel %s has the size %g, far beyond those of other images (%g); such pixels are clipped",
			s.place(int(train[slices.Index(peaks, brightest)])), brightest, tame)
		brightest, schema.Clipped = tame, true
	}
	if brightest < tails.SmallestSpread {
		return schema, nil, s.errNothingVaries()
	}
	schema.PixelScale = 1 / brightest
	if released {
		return schema, notes, nil
	}
	for row := range s.main.len() {
		schema.DimImages = schema.DimImages || isDim(s.main.peak(row), brightest)
	}
	for side, r := range s.apart {
		exposure := exposure{schema: &schema}
		for row := 0; row < r.len() && !exposure.suits; row++ {
			if r.bytes != nil {
				exposure.add(widen(r.bytes[row]))
			} else {
				exposure.add(r.floats[row])
			}
		}
		err = cmp.Or(err, exposure.check(fmt.Sprintf("%s's %s set", s.path, split.Side(side))))
	}
	return schema, notes, err
}

// tamePeak is the highest of the images' peaks, but for a few that clipping would not hold.
func tamePeak(peaks []float32) float32 {
	const wildShare = 50
	sorted := slices.Sorted(slices.Values(peaks))
	for last := max(len(sorted)-1-max(len(sorted)/wildShare, 1), 0); last < len(sorted)-1; last++ {
		if sorted[last] > 0 && sorted[last+1] > network.InputBound*sorted[last] {
			return sorted[last]
		}
	}
	return sorted[len(sorted)-1]
}

// peak is the greatest magnitude in a row.
func (r *rows) peak(row int) float32 {
	if r.bytes != nil {
		return float32(slices.Max(r.bytes[row]))
	}
	return peakOf(r.floats[row])
}

func peakOf(pixels []float32) (peak float32) {
	for _, value := range pixels {
		if !isMissing(value) {
			peak = max(peak, value, -value)
		}
	}
	return peak
}

// isDim reports whether an image looks as if it was on a smaller one of the usual scales: 1, 255 or 65,535.
func isDim(peak, brightest float32) bool {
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
	dim := isDim(peak, brightest) && !e.schema.DimImages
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

// guardExposure wraps a visitor, and holds images back from it until one shows that they are on
// the model's scale. finish lets through or refuses those that are still held.
func guardExposure(path string, schema *network.Schema, visit func(Row) error) (guarded func(Row) error, finish func() error) {
	const mostHeldPixels = 16 << 20
	e := exposure{schema: schema, suits: schema.PixelScale == 0}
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
