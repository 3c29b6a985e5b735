package encode

import (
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
	}
	return schema, notes, err
}
