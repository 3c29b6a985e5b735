package program

import (
	"math/bits"
	"slices"
)

// FrontEnd turns a signal into the features that a network reads. It cuts the
// signal into frames, and each channel of a frame gives its Statistics and then
// its Bands. It has no weights, and its arithmetic is in integers for every network.
type FrontEnd struct {
	// Steps and Channels are the signal's.
	Steps    int `json:"steps"`
	Channels int `json:"channels"`
	// A frame has Frame steps, and one starts every Stride steps.
	Frame      int         `json:"frame"`
	Stride     int         `json:"stride"`
	Statistics []Statistic `json:"statistics,omitempty"`
	Spectrum   Spectrum    `json:"spectrum,omitempty"`
	// Bands gives the width of each band in bins, from the lowest frequency above zero.
	Bands []int `json:"bands,omitempty"`
	// Scaled takes each signal's own level and size out of its features.
	Scaled bool `json:"scaled,omitempty"`
}

// Statistic is a number that sums up a frame.
type Statistic string

// The statistics. The mean of a frame of one step is the sample itself.
const (
	Mean Statistic = "mean"
	// Difference is four times the mean of the later half less that of the earlier.
	Difference Statistic = "difference"
	Least      Statistic = "least"
	Greatest   Statistic = "greatest"
	// Spread is the mean distance from the mean. Like a band, it is given as a level.
	Spread Statistic = "spread"
)

// Statistics lists them in the order that a front end must keep.
var Statistics = []Statistic{Mean, Difference, Least, Greatest, Spread}

const (
	// A sample is an int16 in steps of 2^-SamplePoint of its channel's spread.
	SamplePoint, MostSample = 11, 1<<15 - 1
	// A feature is an int8 in steps of 2^-CellPoint.
	MostFeature = 127
	// A statistic is straight up to StraightSize, and gains 1 with each doubling beyond.
	StraightSize = 2 << SamplePoint
	// MostFrame bounds a frame's steps, and MostScaledFrames keeps the sums over frames within 32 bits.
	MostFrame, MostScaledFrames = 1024, 1 << 15
	// Scaling brings a statistic's mean distance from its mean, plus QuietSize, to UsualSize.
	UsualSize, QuietSize = 1638, 32
	// It keeps the LevelRange below the highest level, which is 54 dB.
	LevelRange = 72
)

// Raw returns the front end that passes every sample on.
func Raw(signal Shape) *FrontEnd {
	return &FrontEnd{Steps: signal.Width, Channels: signal.Channels, Frame: 1, Stride: 1, Statistics: []Statistic{Mean}}
}

// Frames is how many whole frames a signal holds.
func (f *FrontEnd) Frames() int { return (f.Steps-f.Frame)/f.Stride + 1 }

// Out is the grid of the features. Within a frame, the channels of one statistic or band lie side by side.
func (f *FrontEnd) Out() Shape {
	return Shape{Height: 1, Width: f.Frames(), Channels: (len(f.Statistics) + len(f.Bands)) * f.Channels}
}

// Has reports whether a statistic is among the features.
func (f *FrontEnd) Has(statistic Statistic) bool { return slices.Contains(f.Statistics, statistic) }

// Signed is how many of a frame's features, from the first, are no levels.
func (f *FrontEnd) Signed() int {
	if f.Has(Spread) {
		return (len(f.Statistics) - 1) * f.Channels
	}
	return len(f.Statistics) * f.Channels
}

// Reciprocal stands for a division by the frame's length, in steps of 2^-16.
func (f *FrontEnd) Reciprocal() int32 { return 1 << 16 / int32(f.Frame) }

// Operations counts the additions and multiply-adds for one signal.
func (f *FrontEnd) Operations() int {
	perStep := len(f.Statistics)
	if f.Spectrum != "" {
		perStep += bits.Len(uint(f.Frame)) + 2
	}
	return f.Frames() * f.Channels * f.Frame * perStep
}

// Features is the reference arithmetic. Samples that a short signal lacks are zero.
func (f *FrontEnd) Features(features []int8, samples []int16) {
	width := f.Out().Channels
	values, frame := make([]int32, len(features)), make([]int32, f.Frame)
	transform := f.newTransform()
	for start := 0; start < f.Frames() && start*f.Stride*f.Channels < len(samples); start++ {
		for channel := range f.Channels {
			clear(frame)
			for i, at := 0, start*f.Stride*f.Channels+channel; i < len(frame) && at < len(samples); i, at = i+1, at+f.Channels {
				frame[i] = int32(samples[at])
			}
			into := values[start*width+channel:]
			for i, statistic := range f.Statistics {
				into[i*f.Channels] = f.statistic(statistic, frame)
			}
			for i, level := range transform.levels(frame) {
				into[(len(f.Statistics)+i)*f.Channels] = level
			}
		}
	}
	signed := f.Signed()
	if f.Scaled {
		scaleFrames(values, width, signed)
	}
	for first := 0; first < len(values); first += width {
		for i, value := range values[first:][:width] {
			if i < signed {
				value = narrow(value)
			}
			features[first+i] = int8(value)
		}
	}
}

func (f *FrontEnd) statistic(statistic Statistic, frame []int32) int32 {
	sum := func(samples []int32) (total int32) {
		for _, sample := range samples {
			total += sample
		}
		return total
	}
	switch half := len(frame) / 2; statistic {
	case Difference:
		return int32(clip(int64((sum(frame[len(frame)-half:])-sum(frame[:half]))*f.Reciprocal()>>13), MostSample))
	case Least:
		return slices.Min(frame)
	case Greatest:
		return slices.Max(frame)
	case Spread:
		mean, distance := f.statistic(Mean, frame), int64(0)
		for _, sample := range frame {
			distance += abs(int64(sample - mean))
		}
		distance = distance * int64(f.Reciprocal()) >> 16
		return levelOf(int32(distance * distance))
	default:
		return (sum(frame)*f.Reciprocal() + 1<<15) >> 16
	}
}

// levelOf is a logarithm that gains 4 with each doubling, and so 1 with each 0.75 dB of an energy.
func levelOf(energy int32) int32 {
	halvings := int32(max(bits.Len32(uint32(energy))-3, 0))
	return 4*halvings + energy>>halvings
}

// narrow makes a feature of a statistic.
func narrow(value int32) int32 {
	const step = SamplePoint - CellPoint
	size, octaves := max(value, -value), int32(0)
	for ; size > StraightSize; size >>= 1 {
		octaves += 1 << CellPoint
	}
	feature := min(octaves+(size+1<<step>>1)>>step, MostFeature)
	if value < 0 {
		return -feature
	}
	return feature
}

// scaleFrames standardises each signed feature over the frames, and measures all levels from the highest.
func scaleFrames(values []int32, width, signed int) {
	frames, peak := int64(len(values)/width), int32(LevelRange)
	for column := range signed {
		var sum, distance int64
		for i := column; i < len(values); i += width {
			sum += int64(values[i]) + MostSample
		}
		mean := int32(sum/frames - MostSample)
		for i := column; i < len(values); i += width {
			distance += abs(int64(values[i] - mean))
		}
		factor := int32(UsualSize << 8 / (distance/frames + QuietSize))
		for i := column; i < len(values); i += width {
			values[i] = (values[i] - mean) * factor >> 8
		}
	}
	for frame := range slices.Chunk(values, width) {
		for _, level := range frame[signed:] {
			peak = max(peak, level)
		}
	}
	for frame := range slices.Chunk(values, width) {
		for i := signed; i < width; i++ {
			frame[i] = max(frame[i]-peak+LevelRange, 0)
		}
	}
}
