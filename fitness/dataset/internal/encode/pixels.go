package encode

import (
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/columns"
	"github.com/coppice/coppice/fitness/dataset/internal/tails"
	"github.com/coppice/coppice/network"
)

// fitPixels scales the brightest pixel that is not wild to 1.
func (f fitter) fitPixels(schema network.Schema, train []int32) (_ network.Schema, notes columns.Notes, err error) {
	peaks := make([]float32, len(train))
	for i, row := range train {
		peaks[i] = f.Peak(int(row))
	}
	brightest, released := slices.Max(peaks), f.Recipe.Reading.FirstRelease
	if tame := tamePeak(peaks); tame < brightest && f.Bytes == nil && !released {
		notes.Addf("a pixel %s has the size %g, far beyond those of other images (%g); such pixels are clipped",
			f.Place(int(train[slices.Index(peaks, brightest)])), brightest, tame)
		brightest, schema.Clipped = tame, true
	}
	if brightest < tails.SmallestSpread {
		return schema, nil, f.errNothingVaries()
	}
	// Only pixels on the scale of 255 reach the integer C as bytes, and a camera need never saturate.
	if f.Bytes != nil && brightest > math.MaxInt8 && !released {
		brightest = math.MaxUint8
	}
	schema.PixelScale = 1 / brightest
	if released {
		return schema, notes, nil
	}
	for row := range f.Len() {
		schema.DimImages = schema.DimImages || columns.IsDim(f.Peak(row), brightest)
	}
	return schema, notes, nil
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
