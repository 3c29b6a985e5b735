package persist

import (
	"cmp"
	"slices"

	"github.com/coppice/coppice/network"
)

// Front is a list of champions in which each is larger and has a better
// validation score than the one before.
type Front []Champion

// Front returns the archive's Pareto front over size and the validation rows' metric.
func (s *State) Front(measure network.Measure) Front {
	sorted := slices.Clone(s.Archive)
	slices.SortStableFunc(sorted, func(a, b Champion) int {
		return cmp.Or(
			cmp.Compare(a.Size.By(measure), b.Size.By(measure)),
			a.Validation.Compare(b.Validation),
		)
	})
	var front Front
	for _, champion := range sorted {
		if len(front) == 0 || champion.Validation.Compare(front[len(front)-1].Validation) < 0 {
			front = append(front, champion)
		}
	}
	return front
}

// A network is as good as the best if its scores are at most this far below.
const (
	headlineSlack = 0.002
	// balancedSlack keeps a rare class from being given up to save space.
	balancedSlack = 0.01
	// coarseSlack takes its place where the headline does not count. It is above luck, and below a whole class.
	coarseSlack = 0.1
	// Quantised networks within this factor count as equally small.
	sameBytes = 1.03
)

// Pick returns the default pick: the smallest member that is, on the validation
// rows, within 0.2 points of the best member's headline, one point of its balanced
// accuracy and one standard error of its loss. The first two are eased
// where the rows are so few that luck would decide. It is nil for an empty front.
func (f Front) Pick() *Champion {
	if len(f) == 0 {
		return nil
	}
	best := f[len(f)-1].Validation
	pick := slices.IndexFunc(f, func(c Champion) bool {
		score := c.Validation
		lossier := score.Loss > best.Loss+max(best.LossError, 0)
		lower := score.BalancedAccuracy < best.BalancedAccuracy-coarseSlack
		if best.HeadlineCounts() {
			lower = score.Headline() < best.Headline()-headlineSlack || score.BalancedAccuracy < best.BalancedAccuracy-balancedSlack
		}
		// A run of the first release has no metric, and goes by the loss alone.
		return !lossier && (!lower || best.Metric == "")
	})
	// A search by bytes fills a rung to within a few bytes, and those are no reason to take a worse network.
	for most := sameBytes * float64(f[pick].Size.Bytes); pick+1 < len(f) && f[pick].Size.Flash > 0 && float64(f[pick+1].Size.Bytes) <= most; {
		pick++
	}
	return &f[pick]
}

// AtMost returns the member with the best validation score at or below a size,
// or nil if none is that small.
func (f Front) AtMost(measure network.Measure, size int) *Champion {
	for i := len(f) - 1; i >= 0; i-- {
		if f[i].Size.By(measure) <= size {
			return &f[i]
		}
	}
	return nil
}
