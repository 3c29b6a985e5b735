package program

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

const (
	// maxFrontEndOperations keeps one prediction to about a second.
	maxFrontEndOperations = 1 << 28
	maxSamples            = 1 << 20
	maxBandWidth          = 255
)

// Validate reports the first fault that would make a front end unsafe or meaningless to compute.
func (f *FrontEnd) Validate() error {
	bins := 0
	for _, width := range f.Bands {
		bins += min(max(width, 0), MostFrame)
	}
	ordered := slices.DeleteFunc(slices.Clone(Statistics), func(s Statistic) bool { return !f.Has(s) })
	switch {
	case min(f.Steps, f.Channels) < 1 || f.Steps > maxSamples/f.Channels:
		return fmt.Errorf("a signal must have from 1 to %d samples", maxSamples)
	case f.Stride < 1 || f.Stride > f.Frame || f.Frame > min(f.Steps, MostFrame):
		return fmt.Errorf("frames of %d steps at a stride of %d leave gaps, or are longer than the signal or than %d", f.Frame, f.Stride, MostFrame)
	case !slices.Equal(ordered, f.Statistics):
		return fmt.Errorf("its statistics must be some of %v, in that order", Statistics)
	case f.Frame == 1 && !slices.Equal(f.Statistics, []Statistic{Mean}):
		return errors.New("a frame of one step has only a mean")
	case (f.Spectrum == "") != (len(f.Bands) == 0), f.Spectrum != "" && f.Spectrum != Fourier && f.Spectrum != Hadamard:
		return fmt.Errorf("bands go with a spectrum, which is %s or %s", Fourier, Hadamard)
	case f.Spectrum != "" && (f.Frame < LeastTransform || bits.OnesCount(uint(f.Frame)) != 1):
		return fmt.Errorf("a spectrum needs a frame that is a power of two from %d", LeastTransform)
	case f.Spectrum != "" && (slices.Min(f.Bands) < 1 || slices.Max(f.Bands) > maxBandWidth || bins >= f.Frame/2):
		return fmt.Errorf("a band takes from 1 to %d bins, and all together under %d", maxBandWidth, f.Frame/2)
	case f.Scaled && f.Frames() > MostScaledFrames, f.Operations() > maxFrontEndOperations:
		return fmt.Errorf("its %d frames are too many", f.Frames())
	}
	return nil
}
