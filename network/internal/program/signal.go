package program

import "math"

// Signal turns a raw row of samples into the features of a front end, which the Input then reads.
type Signal struct {
	*FrontEnd
	Sampler
	// Hop is the steps between two results of a stream, a multiple of the stride.
	Hop int
}

// Sampler puts raw samples on the scales of their channels.
type Sampler struct {
	Scales []SampleScale
	// Sound says that an integer sample has 16 bits, and that a missing one is zero.
	Sound bool
}

// SampleScale computes (integer − Origin)·Multiplier / 2^Shift, where the integer is the raw sample times Unit.
type SampleScale struct {
	Unit              float64
	Origin            int32
	Multiplier, Shift uint8
}

const (
	// MostDistance bounds a sample's distance from its origin, so that the product fits in 32 bits.
	MostDistance = 1 << 22
	// SoundUnit is the integer that stands for a sound's full scale.
	SoundUnit = 1 << 15
)

// NewSampleScale comes as near as it can to (raw − offset)·factor.
func NewSampleScale(unit, offset, factor float64) SampleScale {
	const mostShift = 24
	factor = math.Ldexp(factor/unit, SamplePoint)
	shift := min(max(pointFor(factor, 9), 0), mostShift)
	origin := clip(int64(toInt32(offset*unit)), math.MaxInt32-MostDistance)
	return SampleScale{unit, int32(origin), uint8(min(math.Round(math.Ldexp(factor, shift)), math.MaxUint8)), uint8(shift)}
}

// Integer does what the integer C leaves to its caller.
func (s Sampler) Integer(channel int, raw float32) int32 {
	switch {
	case raw != raw && s.Sound:
		return 0
	case raw != raw:
		return MissingInteger
	case s.Sound:
		return min(max(toInt32(float64(raw)*SoundUnit), math.MinInt16), math.MaxInt16)
	}
	return toInt32(float64(raw) * s.Scales[channel].Unit)
}

// Sample scales an integer. A missing one lies at the origin.
func (s Sampler) Sample(channel int, integer int32) int16 {
	if integer == MissingInteger {
		return 0
	}
	scale := s.Scales[channel]
	distance := clip(int64(integer)-int64(scale.Origin), MostDistance)
	return int16(clip(roundShift(distance*int64(scale.Multiplier), int(scale.Shift)), MostSample))
}

// Append scales some whole steps of raw samples.
func (s Sampler) Append(samples []int16, raw []float32) []int16 {
	for first := 0; first < len(raw); first += len(s.Scales) {
		for channel := range s.Scales {
			samples = append(samples, s.Sample(channel, s.Integer(channel, raw[first+channel])))
		}
	}
	return samples
}

// Invert returns a raw sample that scales to the given one.
func (s Sampler) Invert(channel int, sample int16) float32 {
	scale := s.Scales[channel]
	distance := math.Ldexp(float64(sample), int(scale.Shift)) / float64(max(scale.Multiplier, 1))
	if max(sample, -sample) == MostSample {
		distance *= 2
	}
	return float32((math.Round(distance) + float64(scale.Origin)) / scale.Unit)
}

func (s *Signal) place(p *Program) { p.Signal = s }
func (*Signal) mark([]bool)        {}

// Connections is zero: a front end is computed once for all the networks that share it, as encodings are.
func (*Signal) Connections() int { return 0 }

func (s *Signal) run(m *machine) {
	samples, features := make([]int16, len(m.raw)), make([]int8, s.Out().Len())
	for i, integer := range m.raw {
		samples[i] = s.Sample(i%s.Channels, integer)
	}
	s.Features(features, samples)
	m.raw = make([]int32, len(features))
	for i, feature := range features {
		m.raw[i] = int32(feature)
	}
}
