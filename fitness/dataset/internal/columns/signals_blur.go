package columns

import (
	"fmt"
	"math"

	"github.com/coppice/coppice/fitness/dataset/internal/signal"
)

// blurring finds the channels that vary only in digits which a float32 lacks.
type blurring []struct {
	least, most float64
	rounded     bool
}

func (b *blurring) add(series signal.Series) {
	for len(*b) < series.Channels {
		*b = append(*b, make(blurring, 1)...)
		(*b)[len(*b)-1].least, (*b)[len(*b)-1].most = math.Inf(1), math.Inf(-1)
	}
	for i, value := range series.Values {
		if channel := &(*b)[i%series.Channels]; !math.IsNaN(value) {
			channel.least, channel.most = min(channel.least, value), max(channel.most, value)
			channel.rounded = channel.rounded || float64(float32(value)) != value
		}
	}
}

func (b blurring) check(path string, names []string) error {
	// That leaves about 64 of a float32's steps.
	const finest = 0x1p-17
	for i, channel := range b {
		if span := channel.most - channel.least; channel.rounded && span > 0 && span < finest*math.Abs(channel.least) {
			name := fmt.Sprint("channel ", i+1)
			if i < len(names) {
				name = fmt.Sprintf("the channel %q", names[i])
			}
			return fmt.Errorf("%s: %s varies by only %.2g around %v, which the seven digits of a sample would blur; subtract that from it, or leave it out", path, name, span, channel.least)
		}
	}
	return nil
}
