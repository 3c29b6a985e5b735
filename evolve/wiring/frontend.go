package wiring

import (
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/network"
)

// Style is a sort of front end.
type Style int

// The styles.
const (
	// Samples keeps the wave, at its own rate or a lower one.
	Samples Style = iota
	// Summaries gives the mean and the spread of each frame.
	Summaries
	// Bands gives a spectrum of each frame.
	Bands
)

// UsualStyle is Bands for a sound, whose wave tells a small network nothing.
func UsualStyle(schema *network.Schema) Style {
	if schema.Rate > 0 {
		return Bands
	}
	return Samples
}

// FrontEnd returns one of a style with about so many frames. A signal that is too
// short for a spectrum gets summaries, and one too short for those its samples.
func FrontEnd(schema *network.Schema, style Style, frames int) *network.FrontEnd {
	const usualBands = 12
	steps := schema.Steps()
	f := &network.FrontEnd{Steps: steps, Channels: len(schema.Channels), Statistics: []network.Statistic{network.Mean}}
	f.Stride = strideNear(schema, float64(steps)/float64(frames))
	f.Frame = f.Stride
	switch {
	case style == Bands && steps >= 2*network.LeastTransform:
		// Frames overlap, since each is tapered.
		for f.Frame = network.LeastTransform; 2*f.Frame < 3*f.Stride && 2*f.Frame <= min(steps, network.MostFrame); {
			f.Frame *= 2
		}
		f.Spectrum, f.Scaled = network.Fourier, schema.Rate > 0
		if schema.Rate > 0 {
			f.Statistics = nil
		}
		SetBands(f, usualBands)
	case style != Samples && steps > 1:
		f.Frame, f.Statistics = max(f.Stride, min(4, steps)), []network.Statistic{network.Mean, network.Spread}
	}
	return f
}

// strideNear returns a stride that divides the hop, so that a stream's windows share their frames.
func strideNear(schema *network.Schema, wanted float64) int {
	best := 1
	miss := func(stride int) float64 { return max(float64(stride)/wanted, wanted/float64(stride)) }
	for stride := 2; stride <= min(schema.Steps()/2, network.MostFrame); stride++ {
		if schema.Hop%stride == 0 && miss(stride) < miss(best) {
			best = stride
		}
	}
	return best
}

// SetBands cuts a spectrum into up to so many bands, which widen with frequency as those of hearing do.
func SetBands(f *network.FrontEnd, bands int) {
	const widest, growth = 255, 6
	end, edge := f.Frame/2, 1
	bands, f.Bands = min(bands, end/2), nil
	for band := 1; band <= bands; band++ {
		next := int(math.Round(float64(end) * (math.Pow(growth, float64(band)/float64(bands)) - 1) / (growth - 1)))
		next = min(max(next, edge+1), edge+widest, end-(bands-band))
		f.Bands, edge = append(f.Bands, next-edge), next
	}
}

// LeastFrontEnd returns the one that needs about the least RAM: a frame takes two bytes a sample, and a feature one.
func LeastFrontEnd(schema *network.Schema) *network.FrontEnd {
	return FrontEnd(schema, Samples, int(math.Sqrt(float64(2*schema.Steps()))))
}

// UsualFrontEnd returns the one that a designer would try first under a stack.
func UsualFrontEnd(schema *network.Schema) *network.FrontEnd {
	return FrontEnd(schema, UsualStyle(schema), map[Style]int{Samples: 256, Bands: 32}[UsualStyle(schema)])
}

// DrawFrontEnd draws one for a stack, from one rule for any signal.
func DrawFrontEnd(schema *network.Schema, random *rand.Rand) *network.FrontEnd {
	// From longSignal steps on, what matters is as likely to be a vibration as a shape.
	const longSignal = 1000
	styles := []Style{Samples, Samples, Samples, Samples, Samples, Samples, Summaries, Bands}
	if schema.Rate > 0 {
		styles = []Style{Samples, Summaries, Bands, Bands, Bands, Bands, Bands, Bands, Bands, Bands, Bands, Bands}
	} else if schema.Steps() >= longSignal {
		styles = append(styles, Summaries, Bands, Bands, Bands)
	}
	style := oneOf(random, styles...)
	frames := oneOf(random, 16, 24, 32, 32, 32, 48)
	if style == Samples {
		frames = oneOf(random, 64, 128, 128, 192, 256, 256, 384)
	}
	f := FrontEnd(schema, style, frames)
	if varied := VaryFrontEnd(schema, f, random); random.IntN(2) == 0 && varied.Validate() == nil {
		return varied
	}
	return f
}

// Leaner returns a spectrum that needs less RAM than another, or nil if there is none worth having. A frame
// takes two bytes a sample, twice over while it is transformed, and a feature up to two.
func Leaner(schema *network.Schema, from *network.FrontEnd) *network.FrontEnd {
	const leastBands = 6
	f, bands := *from, len(from.Bands)
	switch {
	case f.Spectrum == "":
		return nil
	case f.Frame > network.LeastTransform && 2*f.Frame*f.Channels > f.Out().Len():
		f.Frame /= 2
		for f.Stride = min(f.Stride, f.Frame); schema.Hop%f.Stride != 0; {
			f.Stride--
		}
	case bands > leastBands:
		bands = max(bands*3/4, leastBands)
	default:
		return nil
	}
	SetBands(&f, bands)
	return &f
}

// VaryFrontEnd returns a front end that differs from another in one way. It may be an invalid one.
func VaryFrontEnd(schema *network.Schema, from *network.FrontEnd, random *rand.Rand) *network.FrontEnd {
	f := *from
	factor := oneOf(random, 0.5, 0.7, 1.4, 2)
	switch choice := random.IntN(10); {
	case choice < 2:
		f.Scaled = !f.Scaled
	case choice < 4 && f.Spectrum == "":
		f.Stride = strideNear(schema, factor*float64(f.Stride))
		f.Frame = max(f.Stride, (from.Frame*f.Stride+from.Stride-1)/from.Stride)
	case choice < 4:
		f.Stride = min(strideNear(schema, factor*float64(f.Stride)), strideNear(schema, float64(f.Frame)))
	case f.Spectrum == "":
		f.Frame = max(f.Stride*(1+random.IntN(2)), 2)
		f.Statistics = oneOf(random, statisticSets...)
	case choice < 6:
		f.Frame = oneOf(random, f.Frame/2, f.Frame*2, f.Frame*2)
		SetBands(&f, len(f.Bands))
	case choice < 9:
		SetBands(&f, max(int(factor*float64(len(f.Bands))), 2))
	default:
		f.Spectrum = oneOf(random, network.Fourier, network.Hadamard)
	}
	return &f
}

var statisticSets = [][]network.Statistic{
	{network.Mean}, {network.Difference}, {network.Mean, network.Difference}, {network.Mean, network.Spread},
	{network.Mean, network.Difference, network.Spread}, {network.Least, network.Greatest}, {network.Mean, network.Least, network.Greatest, network.Spread},
}
