package kernel

import "math"

// Epsilon keeps Adam's step finite where the second moment is zero.
const Epsilon = 1e-16

// State is what an optimiser keeps for each slot. The slices have one length,
// in whole batches.
//
// Gate is 1 for a weight that is on and 0 for one that is off. If Gate is nil,
// Threshold and Weight are unused and Effective itself is updated.
type State struct {
	Effective, Gradient, Weight, Gate, Threshold, First, Second []float32
}

// Step holds the settings of one update. With g the gradient, both optimisers do
//
//	Threshold += ThresholdRate·g·Weight
//	Second     = SecondDecay·Second + (1−SecondDecay)·g²
//	Weight    −= Gate·(move + Shrink·Weight)
//	Effective  = Gate·Weight
//
// Any correction for the moments' bias belongs in Rate.
type Step struct {
	Rate, Momentum, SecondDecay, Shrink, ThresholdRate float32
}

// Adam updates every slot with First = Momentum·First + (1−Momentum)·g and
// move = Rate·First/√(Second+Epsilon).
func Adam(s *State, p Step) { active.adam(s.checked(), p) }

// SGD updates every slot with First = Momentum·First + g and move = Rate·First.
func SGD(s *State, p Step) { active.sgd(s.checked(), p) }

// checked panics on a slice so short that the assembly would run past it.
func (s *State) checked() State {
	n := Pad(len(s.Effective))
	state := State{Effective: s.Effective[:n], Gradient: s.Gradient[:n], First: s.First[:n], Second: s.Second[:n]}
	if s.Gate != nil {
		state.Weight, state.Gate, state.Threshold = s.Weight[:n], s.Gate[:n], s.Threshold[:n]
	}
	return state
}

// UpdateCost is the nominal time of one update, in seconds. It is bound by
// memory, and a slot costs nearly twice as much once the arrays outgrow their
// share of the second cache.
func UpdateCost(slots int, gated bool) float64 {
	const cachedFloats = 100_000
	const perCall, perCachedFloat, perDistantFloat = 20_000, 82, 160 // picoseconds
	floats := 4 * int64(slots)
	if gated {
		floats = 7 * int64(slots)
	}
	cached := min(floats, cachedFloats)
	return float64(perCall+perCachedFloat*cached+perDistantFloat*(floats-cached)) / 1e12
}

func adamGo(s State, p Step) {
	for i, g := range s.Gradient {
		s.First[i] = flush(p.Momentum*s.First[i] + (1-p.Momentum)*g)
		s.Second[i] = flush(p.SecondDecay*s.Second[i] + (1-p.SecondDecay)*g*g)
		s.move(i, p.Rate*s.First[i]/float32(math.Sqrt(float64(s.Second[i]+Epsilon))), &p)
	}
}

func sgdGo(s State, p Step) {
	for i, g := range s.Gradient {
		s.First[i] = flush(p.Momentum*s.First[i] + g)
		s.Second[i] = flush(p.SecondDecay*s.Second[i] + (1-p.SecondDecay)*g*g)
		s.move(i, p.Rate*s.First[i], &p)
	}
}

func (s *State) move(i int, move float32, p *Step) {
	if s.Gate == nil {
		s.Effective[i] -= move + p.Shrink*s.Effective[i]
		return
	}
	s.Threshold[i] += p.ThresholdRate * s.Gradient[i] * s.Weight[i]
	s.Weight[i] -= s.Gate[i] * (move + p.Shrink*s.Weight[i])
	s.Effective[i] = s.Gate[i] * s.Weight[i]
}

// flush zeroes a denormal number, on which arithmetic is many times slower.
func flush(x float32) float32 {
	const exponent = 0xFF << 23
	if math.Float32bits(x)&exponent == 0 {
		return 0
	}
	return x
}
