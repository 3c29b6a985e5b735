package encode

import (
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/columns"
	"github.com/coppice/coppice/fitness/dataset/internal/tails"
	"github.com/coppice/coppice/network"
)

// fitChannels standardises each channel of a signal by itself.
func (f fitter) fitChannels(schema network.Schema, train []int32) (_ network.Schema, notes columns.Notes, err error) {
	const enoughSamples, wildShare = 1 << 18, 1000
	schema.Channels, schema.PixelScale, schema.Clipped = slices.Clone(schema.Channels), 1, true
	err = f.errNothingVaries()
	for c := range schema.Channels {
		var values []float64
		// The training rows are shuffled, so the first of them stand for all.
		for r := 0; r < len(train) && (len(values) < enoughSamples || r < wildShare); r++ {
			for row, i := f.Floats[train[r]], c; i < len(row); i += len(schema.Channels) {
				if !columns.IsMissing(row[i]) {
					values = append(values, float64(row[i]))
				}
			}
		}
		slices.Sort(values)
		// A few wild samples must not press all the others together, unless they are all that there is.
		tame := values
		if tail := 1 + len(values)/wildShare; len(values) > 4*tail && values[tail] < values[len(values)-1-tail] {
			tame = values[tail : len(values)-tail]
		}
		channel, moments := &schema.Channels[c], tails.MomentsOf(tame)
		if moments.Spread() < tails.SmallestSpread {
			notes.Addf("the channel %q is constant in the training rows", channel.Name)
			continue
		}
		channel.Offset, channel.Factor, err = float32(moments.Mean()), float32(moments.BoundedScale()), nil
		if schema.Rate > 0 {
			channel.Offset = 0 // Silence pads a sound.
		} else {
			channel.Decimals = decimalsFor(values, moments.Mean(), moments.Spread())
		}
	}
	return schema, notes, err
}

// decimalsFor leaves whole samples, such as a converter's counts, as they are unless their
// spread has too few or too many steps. Others get enough decimals to lose nothing that matters.
func decimalsFor(samples []float64, mean, spread float64) int {
	const fewestSteps, enoughSteps, mostSteps, mostInteger = 8, 2048, 1 << 18, 1e9
	steps := float64(fewestSteps)
	if slices.ContainsFunc(samples, func(x float64) bool { return x != math.Round(x) }) {
		steps = enoughSteps
	}
	most := min(mostSteps/spread, mostInteger/math.Abs(mean))
	return int(min(max(math.Ceil(math.Log10(steps/spread)), 0), math.Floor(math.Log10(most))))
}
