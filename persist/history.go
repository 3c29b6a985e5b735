package persist

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// History samples the generations of a search in order, ending with the latest.
type History []*Point

// Point is one generation in brief.
type Point struct {
	Generation  int         `cbor:"generation"`
	Evaluations int         `cbor:"evaluations"`
	Work        float64     `cbor:"work"`
	Rungs       []RungPoint `cbor:"rungs"`
}

// RungPoint is one rung at one generation.
type RungPoint struct {
	// Best is the validation score of the front at the rung's size. It is zero
	// while the front has nothing that small.
	Best fitness.Score `cbor:"best"`
	// Genes are those of the member with the lowest validation loss.
	Genes fitness.Genes `cbor:"genes"`
}

// A history keeps up to 2^evenBits evenly spaced generations and, since most
// happens early, 2^(earlyBits-1) out of every doubling.
const (
	evenBits  = 7
	earlyBits = 4
)

// With returns a history that ends with state. Which generations it keeps
// depends only on the latest, so stopping and resuming leave no trace.
func (h History) With(state *State, measure network.Measure, sizes []int) History {
	stride := func(generation, keptBits int) int { return 1 << max(bits.Len(uint(generation))-keptBits, 0) }
	kept := make(History, 0, len(h)+1)
	for _, point := range h {
		if g := point.Generation; g%min(stride(state.Generation, evenBits), stride(g, earlyBits)) == 0 {
			kept = append(kept, point)
		}
	}
	return append(kept, summarise(state, measure, sizes))
}

func summarise(state *State, measure network.Measure, sizes []int) *Point {
	point := &Point{
		Generation: state.Generation, Evaluations: state.Evaluations, Work: state.Work,
		Rungs: make([]RungPoint, len(state.Rungs)),
	}
	front := state.Front(measure)
	for i, members := range state.Rungs {
		if best := front.AtMost(measure, sizes[i]); best != nil {
			point.Rungs[i].Best = best.Validation
		}
		if len(members) > 0 {
			leader := slices.MinFunc(members, func(a, b Candidate) int {
				return cmp.Compare(a.Validation.Loss, b.Validation.Loss)
			})
			point.Rungs[i].Genes = leader.Genes
		}
	}
	return point
}
