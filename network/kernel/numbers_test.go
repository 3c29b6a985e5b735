package kernel

import (
	"math"
	"slices"
	"testing"

	"unsafe"

	"github.com/coppice/coppice/network/internal/program"
)

func onEachPath(t *testing.T, test func(t *testing.T, p path)) {
	for _, p := range append(vectorPaths(), plain) {
		t.Run(p.name, func(t *testing.T) { test(t, p) })
	}
}

func filled(x float32) []float32 { return slices.Repeat([]float32{x}, Batch) }

func TestAllocationsStartOnACacheLine(t *testing.T) {
	for n := 1; n < 50; n++ {
		if floats := Floats(n); len(floats) != n || uintptr(unsafe.Pointer(&floats[0]))%64 != 0 {
			t.Errorf("%d floats: got %d at %p", n, len(floats), floats)
		}
	}
	if len(Flat(Lanes(0))) != 0 {
		t.Error("no lanes hold some floats")
	}
}

func TestActivationsHoldAtTheExtremes(t *testing.T) {
	inf := float32(math.Inf(1))
	sums := []float32{0, 1e-4, -0.3466, 0.3466, 5, -20, 88, -88, 1e30, -1e30, inf, -inf, inf - inf}
	onEachPath(t, func(t *testing.T, p path) {
		for activation := range program.Activations {
			values := Lanes(1)
			copy(values[0][:], sums)
			p.forward(values, []float32{1}, []Node{{To: 1, Activation: int32(activation)}}, []Term{{}})
			for i, sum := range sums {
				got, want := float64(values[0][i]), activation.Apply(float64(sum))
				if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 3e-7 {
					t.Errorf("activation %d of %g is %g, want %g", activation, sum, got, want)
				}
			}
		}
	})
}

func TestSoftmaxIsStableAndSpreadsNaN(t *testing.T) {
	inf := float32(math.Inf(1))
	nan := inf - inf
	cases := []struct{ scores, want [3]float32 }{
		{[3]float32{0, math.Ln2, 0}, [3]float32{0.25, 0.5, 0.25}},
		{[3]float32{1e30, -1e30, 1e30}, [3]float32{0.5, 0, 0.5}},
		{[3]float32{-5000, -inf, -6000}, [3]float32{1, 0, 0}},
		{[3]float32{nan, 1, 2}, [3]float32{nan, nan, nan}},
		{[3]float32{1, 2, nan}, [3]float32{nan, nan, nan}},
		{[3]float32{1, inf, 2}, [3]float32{nan, nan, nan}},
	}
	onEachPath(t, func(t *testing.T, p path) {
		lanes := Lanes(3)
		for r, c := range cases {
			lanes[0][r], lanes[1][r], lanes[2][r] = c.scores[0], c.scores[1], c.scores[2]
		}
		p.softmax(lanes, lanes)
		for r, c := range cases {
			for class, want := range c.want {
				got := float64(lanes[class][r])
				if math.IsNaN(got) != math.IsNaN(float64(want)) || math.Abs(got-float64(want)) > 2e-7 {
					t.Errorf("class %d of %v has probability %g, want %g", class, c.scores, got, want)
				}
			}
		}
	})
}

func TestUpdatesFollowTheirFormulae(t *testing.T) {
	step := Step{Rate: 0.5, Momentum: 0.75, SecondDecay: 0.5, Shrink: 0.125, ThresholdRate: 0.25}
	onEachPath(t, func(t *testing.T, p path) {
		for name, c := range map[string]struct {
			update        func(State, Step)
			first, weight float32
		}{"adam": {p.adam, 3.5, 8 - 0.5*3.5/4 - 1}, "sgd": {p.sgd, 5, 8 - 0.5*5 - 1}} {
			s := State{
				Effective: filled(8), Gradient: filled(2), First: filled(4), Second: filled(28),
				Weight: filled(8), Gate: filled(1), Threshold: filled(1),
			}
			s.Gate[1] = 0
			c.update(s, step)
			for slot, want := range [][]float32{{c.weight, c.weight, 5, c.first, 16}, {0, 8, 5, c.first, 16}} {
				got := []float32{s.Effective[slot], s.Weight[slot], s.Threshold[slot], s.First[slot], s.Second[slot]}
				if !slices.EqualFunc(got, want, nearly) {
					t.Errorf("%s with gate %g gave %v, want %v", name, s.Gate[slot], got, want)
				}
			}
			s = State{Effective: filled(8), Gradient: filled(2), First: filled(4), Second: filled(28)}
			if c.update(s, step); !nearly(s.Effective[0], c.weight) {
				t.Errorf("%s without gates gave %g, want %g", name, s.Effective[0], c.weight)
			}
		}
	})
}

func TestDenormalsAreFlushedInsideKernelsOnly(t *testing.T) {
	onEachPath(t, func(t *testing.T, p path) {
		tiny := filled(2e-38)
		s := State{Effective: filled(1), Gradient: filled(0), First: slices.Clone(tiny), Second: slices.Clone(tiny)}
		p.adam(s, Step{Rate: 1, Momentum: 0.25, SecondDecay: 0.25})
		if s.First[0] != 0 || s.Second[0] != 0 || s.Effective[0] != 1 {
			t.Errorf("the moments are %g and %g, and the weight %g", s.First[0], s.Second[0], s.Effective[0])
		}
		if math.Float32bits(tiny[0]/4) == 0 {
			t.Error("the kernel left the processor flushing to zero")
		}
	})
}
