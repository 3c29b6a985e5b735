package fitness

import (
	"cmp"
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

// lloydRounds is how often the thresholds move to the midpoints of the means.
const lloydRounds = 4

// tie sorts the weights that are on between ascending thresholds, and makes
// those between two thresholds one parameter. Each keeps its sign.
func (s Sharing) tie(net *network.Network) {
	weights := slices.DeleteFunc(net.Weights(), func(w *network.Weight) bool { return w.Value == 0 })
	slices.SortStableFunc(weights, func(a, b *network.Weight) int { return cmp.Compare(abs(a.Value), abs(b.Value)) })
	starts := make([]int, s.Values)
	for i := range starts {
		quantile := 1 - math.Pow(1-float64(i)/float64(s.Values), s.Skew)
		starts[i] = int(quantile * float64(len(weights)))
	}
	bands := cutAt(weights, starts)
	for round := 0; round < lloydRounds && !s.Lowest && len(bands) > 0; round++ {
		starts = starts[:len(bands)]
		for i := 1; i < len(bands); i++ {
			midpoint := (meanMagnitude(bands[i-1]) + meanMagnitude(bands[i])) / 2
			starts[i], _ = slices.BinarySearchFunc(weights, midpoint, func(w *network.Weight, magnitude float32) int {
				return cmp.Compare(abs(w.Value), magnitude)
			})
		}
		bands = cutAt(weights, starts)
	}
	for i, band := range bands {
		lowest, magnitude := abs(band[0].Value), meanMagnitude(band)
		if s.Lowest {
			magnitude = lowest
		}
		for _, weight := range band {
			*weight = network.Weight{Value: magnitude * sign(weight.Value), Threshold: lowest, Tie: uint16(i + 1)}
		}
	}
}

// cutAt cuts weights before each start, and leaves out the empty pieces.
func cutAt(weights []*network.Weight, starts []int) [][]*network.Weight {
	var bands [][]*network.Weight
	end := len(weights)
	for _, start := range slices.Backward(starts) {
		if start < end {
			bands, end = append(bands, weights[start:end]), start
		}
	}
	slices.Reverse(bands)
	return bands
}

// meanMagnitude leans towards the weights that the loss is most sensitive to.
func meanMagnitude(band []*network.Weight) float32 {
	var sum, total float64
	for _, weight := range band {
		sensitivity := float64(weight.Moment) + 1e-20
		sum += sensitivity * float64(abs(weight.Value))
		total += sensitivity
	}
	return float32(sum / total)
}

// tie is the slots that hold one parameter. They get the same gradient up to
// sign, so the ordinary update keeps them equal to the bit.
type tie []member

type member struct {
	slot int32
	sign float32
}

func findTies(weights []*network.Weight, slots []int32) []tie {
	var ties []tie
	for i, weight := range weights {
		if weight.Tie != 0 {
			for len(ties) < int(weight.Tie) {
				ties = append(ties, nil)
			}
			ties[weight.Tie-1] = append(ties[weight.Tie-1], member{slots[i], sign(weight.Value)})
		}
	}
	return slices.DeleteFunc(ties, func(t tie) bool { return len(t) == 0 })
}

func tiedWeights(ties []tie) int {
	count := 0
	for _, members := range ties {
		count += len(members)
	}
	return count
}

func (t tie) sumGradients(gradients []float32) {
	var sum float32
	for _, m := range t {
		sum += m.sign * gradients[m.slot]
	}
	for _, m := range t {
		gradients[m.slot] = m.sign * sum
	}
}

// equalise gives every member the value of the first.
func (t tie) equalise(values []float32) {
	for _, m := range t {
		values[m.slot] = values[t[0].slot]
	}
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func sign(x float32) float32 { return float32(math.Copysign(1, float64(x))) }
