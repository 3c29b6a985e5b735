package export

import (
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/network/internal/program"
)

// selfTest holds inputs that are made up, so that a header gives away no row of the data.
type selfTest struct {
	Cases int
	// Known has, for each case, its inputs unless they are Noise and then its
	// outputs. Each takes two pairs of bytes, the low one first.
	Known []uint16
	Noise *noise
}

// noise is a linear congruential generator, whose top byte times Step is a pixel.
type noise struct{ Multiplier, Increment, Step, state uint32 }

func (n *noise) next() uint32 {
	n.state = n.state*n.Multiplier + n.Increment
	return n.state >> 24
}

func (n *noise) pixel() int32 { return int32(n.next() * n.Step) }

// signal draws samples within a few spreads of their channels' origins.
func (n *noise) signal(s *program.Signal) []int32 {
	raw := make([]int32, s.Steps*s.Channels)
	for i := range raw {
		scale := s.Scales[i%s.Channels]
		raw[i] = scale.Origin + (int32(n.next())-128)*(1<<scale.Shift>>3+1)
		if s.Sound {
			raw[i] = int32(int16(raw[i]))
		}
	}
	return raw
}

// SelfTest makes up a few inputs and works out their outputs.
func (f *fixed) SelfTest() selfTest {
	in, test, rng := f.program.Input, selfTest{Cases: 3}, rand.New(rand.NewPCG(1, 1))
	if in.Image {
		white := in.Integer(0, 1/in.Encodings[0].Scale)
		test.Noise = &noise{Multiplier: 1664525, Increment: 1013904223, Step: uint32(max(math.Round(float64(white)/255), 1))}
	}
	remember := func(numbers []int32) {
		for _, number := range numbers {
			test.Known = append(test.Known, uint16(number), uint16(number>>16))
		}
	}
	for range test.Cases {
		raw := make([]int32, len(in.Decimals))
		if signal := f.program.Signal; signal != nil {
			raw = test.Noise.signal(signal)
		} else if in.Image {
			for i := range raw {
				raw[i] = test.Noise.pixel()
			}
		} else {
			makeUpRow(rng, in, raw)
			remember(raw)
		}
		remember(f.program.Run(raw))
	}
	return test
}

// makeUpRow draws numbers around their means, and any of a column's categories.
func makeUpRow(rng *rand.Rand, in *program.Input, raw []int32) {
	categories := make([]int, len(raw))
	for _, e := range in.Encodings[:len(in.Encodings)-in.Derived] {
		switch e.Form {
		case program.Scaled:
			raw[e.Column] = in.Integer(e.Column, e.Invert(float32(rng.IntN(401)-200)/100))
		case program.Equals:
			categories[e.Column]++
			raw[e.Column] = int32(rng.IntN(categories[e.Column]))
		}
	}
}
