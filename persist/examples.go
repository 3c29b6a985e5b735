package persist

import (
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// Example is the outline of a test signal, for a report to draw without the data.
type Example struct {
	// Target is a class, or a value as the schema standardises it.
	Target float32 `cbor:"target"`
	// Length is the share of the model's steps that it fills.
	Length float32 `cbor:"length"`
	// Channels holds the first few, as scaled samples. Those of a long signal are each stretch's least and greatest in turn.
	Channels [][]int16 `cbor:"channels"`
}

// ExamplesOf outlines a few test signals of each of the first classes, or of a regression. Other data has none.
func ExamplesOf(data *dataset.Data) (examples []Example) {
	const mostClasses, eachClass, mostValues, mostChannels = 12, 3, 12, 3
	schema, counts := &data.Schema, map[float32]int{}
	for _, tile := range data.Test.Tiles {
		for row := range tile.Spans {
			target, samples := tile.Targets[row], tile.Signal(row)
			if schema.Task == network.Classify && (target >= mostClasses || counts[target] == eachClass) || schema.Task == network.Regress && len(examples) == mostValues {
				continue
			}
			counts[target]++
			example := Example{Target: target, Length: float32(len(samples)) / float32(schema.RawWidth())}
			for channel := range min(len(schema.Channels), mostChannels) {
				example.Channels = append(example.Channels, outline(samples, channel, len(schema.Channels)))
			}
			examples = append(examples, example)
		}
	}
	return examples
}

func outline(samples []int16, channel, channels int) (points []int16) {
	const stretches = 80
	var all []int16
	for i := channel; i < len(samples); i += channels {
		all = append(all, samples[i])
	}
	if len(all) <= 2*stretches {
		return all
	}
	for i := range stretches {
		stretch := all[i*len(all)/stretches : (i+1)*len(all)/stretches]
		pair := []int16{slices.Min(stretch), slices.Max(stretch)}
		if slices.Index(stretch, pair[0]) > slices.Index(stretch, pair[1]) {
			slices.Reverse(pair)
		}
		points = append(points, pair...)
	}
	return points
}
