package switchnet

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/network/kernel"
)

func row(lanes []kernel.Lane, r int) (values []float32) {
	for i := range lanes {
		values = append(values, lanes[i][r])
	}
	return values
}

func TestTransformOfTheWorkedExample(t *testing.T) {
	lanes := kernel.Lanes(8)
	for i, x := range []float32{1, 0, 1, 0, 0, 1, 1, 0} {
		lanes[i][0] = x
	}
	Transform(lanes)
	if got, want := row(lanes, 0), []float32{4, 2, 0, -2, 0, 2, 0, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Small whole numbers add exactly, so the two must be equal.
func TestTransformIsTheHadamardMatrix(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := 1; n <= 4096; n *= 2 {
		lanes := kernel.Lanes(n)
		for i := range kernel.Flat(lanes) {
			kernel.Flat(lanes)[i] = float32(rng.IntN(201) - 100)
		}
		before := slices.Clone(lanes)
		Transform(lanes)
		for j := range n {
			r, want := rng.IntN(kernel.Rows), float32(0)
			for k := range n {
				want += float32(1-bits.OnesCount(uint(j&k))%2*2) * before[k][r]
			}
			if lanes[j][r] != want {
				t.Fatalf("size %d: element %d of row %d is %g, want %g", n, j, r, lanes[j][r], want)
			}
		}
	}
}

func TestMixerOnTheWorkedExamples(t *testing.T) {
	signed := []float32{1, -2, 3, -4, 5, 6, -7, 9}
	for _, example := range []struct {
		block  int
		weight func(j, side, place int) float32
		want   []float32
	}{{
		1, func(j, side, _ int) float32 { return []float32{-0.5, float32(j + 1)}[side] },
		[]float32{33.625, -21.125, 12.375, -15.625, -12.25, 18.75, -26.5, 21.75},
	}, {
		4, func(j, side, place int) float32 { return float32((8*j+4*side+place)%5 - 2) },
		[]float32{-13.625, 12.375, 4.125, 33.125, 6.375, -10.625, -4.375, -19.375},
	}} {
		features, weights := kernel.Lanes(len(signed)), make([]float32, 2*example.block*len(signed))
		for i := range weights {
			weights[i] = example.weight(i/example.block/2, i/example.block%2, i%example.block)
		}
		scale := float32(1 / math.Sqrt(float64(len(features))))
		mixer := NewMixer(features, len(features), 1, example.block, scale)
		for i, x := range signed {
			mixer.Inputs()[i][kernel.Rows-1] = x * scale
		}
		mixer.Forward(weights)
		got := row(features, kernel.Rows-1)
		if !slices.EqualFunc(got, example.want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
			t.Errorf("block %d: got %v, want %v", example.block, got, example.want)
		}
	}
}

func TestGoldenSigns(t *testing.T) {
	for i, sign := range "+-+-++-+--+-++-+" {
		if (Signs{Rule: Subrandom, Step: GoldenStep}).Negative(i) != (sign == '-') {
			t.Errorf("sign %d is not %c", i, sign)
		}
	}
}

func TestEveryRuleButNoneFlipsAboutHalf(t *testing.T) {
	for _, rule := range Rules {
		flipped := 0
		for i := range 1000 {
			if (Signs{Rule: rule, Step: GoldenStep, Phase: 7, Shift: 5}).Negative(i) {
				flipped++
			}
		}
		if balanced := flipped > 440 && flipped < 560; rule == None && flipped > 0 || rule != None && !balanced {
			t.Errorf("%s flips %d of 1000", rule, flipped)
		}
	}
}
