package persist

import (
	"cmp"
	"slices"

	"github.com/coppice/coppice/network"
)

// Front is a list of champions in which each is larger and has a lower
// validation loss than the one before.
type Front []Champion

// Front returns the archive's Pareto front over validation loss and size.
func (s *State) Front(measure network.Measure) Front {
	sorted := slices.Clone(s.Archive)
	slices.SortStableFunc(sorted, func(a, b Champion) int {
		return cmp.Or(
			cmp.Compare(a.Size.By(measure), b.Size.By(measure)),
			cmp.Compare(a.Validation.Loss, b.Validation.Loss),
		)
	})
	var front Front
	for _, champion := range sorted {
		if len(front) == 0 || champion.Validation.Loss < front[len(front)-1].Validation.Loss {
			front = append(front, champion)
		}
	}
	return front
}

// Pick returns the default pick: the smallest member whose validation loss is
// within one standard error of the best. It is nil for an empty front.
func (f Front) Pick() *Champion {
	if len(f) == 0 {
		return nil
	}
	best := f[len(f)-1].Validation
	return &f[slices.IndexFunc(f, func(c Champion) bool { return !(c.Validation.Loss > best.Loss+max(best.LossError, 0)) })]
}

// AtMost returns the member with the best validation loss at or below a size,
// or nil if none is that small.
func (f Front) AtMost(measure network.Measure, size int) *Champion {
	for i := len(f) - 1; i >= 0; i-- {
		if f[i].Size.By(measure) <= size {
			return &f[i]
		}
	}
	return nil
}
