package evolve

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

const (
	// A child may be one margin worse than its parent and still replace it, and
	// one more for every so many generations that the parent has lasted.
	// Otherwise a lineage would stall on its first lucky score.
	generationsPerMargin = 8
	// trendWeight is the newest child's part in its lineage's trend.
	trendWeight = 0.3
	// A lineage whose trend is this many margins behind another's is replaced by it.
	// A narrower lag leaves a rung with copies of one lucky lineage.
	lag = 2
	// grace is how many generations a disrupted or migrated lineage has to recover.
	grace = 6
)

// margins is the size of so many. A margin is a share of the loss, wider the fewer rows there are to be lucky on.
func (s *Search) margins(loss, count float64) float64 {
	return count * 1.5 * math.Abs(loss) / math.Sqrt(float64(s.Data.Validation.Rows))
}

// behind reports whether one loss exceeds another by more than some margins.
func (s *Search) behind(loss, other, margins float64) bool {
	return loss > other+s.margins(other, margins)
}

// judge decides whether a trained child takes its parent's place.
func (g *generation) judge(lineage *outcome, mutated *mutate.Child, child persist.Candidate, limit fitness.Limit, arrived bool) {
	parent := lineage.survivor
	child.Grace = parent.Grace
	if mutated.Disrupted {
		child.Grace = g.number + grace
	}
	newStart := arrived || mutated.Disrupted || parent.Trend == unfounded
	if !newStart {
		child.Trend = parent.Trend + trendWeight*(child.Selection-parent.Trend)
		if child.HeldOut > 0 {
			child.HeldOut = parent.Outlook() + trendWeight*(child.HeldOut-parent.Outlook())
		}
	}
	margins := 1 + float64(g.number-parent.Born)/generationsPerMargin
	lags := g.behind(child.Selection, parent.Selection, margins)
	if child.HeldOut > 0 && mutated.Reshaped {
		// The fit has so little noise that a new shape can be asked to earn its place.
		lags = child.Selection > parent.Trend
	}
	survives := newStart || g.Settings.Drift || outgrown(parent.Size, limit) || !lags
	if survives {
		lineage.survivor = child
	}
	lineage.children = append(lineage.children, child)
	lineage.trials = append(lineage.trials, trial{mutated.Applied, survives, child.Selection < parent.Selection})
}

// mayDisrupt reports whether a member may take a step that needs its grace. A
// rung risks only its last lineage, on one thing at a time, and has that place
// free again when another family may be due to visit. An overgrown graph would
// choose genes for the wrong size.
func (g *generation) mayDisrupt(place int, members []*member) bool {
	m := members[place]
	busy := m.Grace >= g.number || slices.ContainsFunc(members, func(other *member) bool { return g.triesGenes(other, m) })
	overgrown := prunable(m.Network) && max(g.Settings.overgrowth(g.number), g.Settings.overgrowth(g.number+grace)) > 1
	return !busy && !overgrown && !g.isRaced(m.Network) && place > 0 && place == len(members)-1 && g.number%farVisits+grace < farVisits-1
}

// selectMembers replaces each member that lags the winner of a tournament.
func (g *generation) selectMembers(members []*member, random *rand.Rand) {
	if !g.Settings.Drift {
		g.judgeGenes(members)
	}
	contestants := slices.Clone(members)
	for place, m := range contestants {
		winner := g.draw(contestants, random)
		replace := g.behind(m.Trend, winner.Trend, lag)
		if g.Settings.Drift {
			replace = random.IntN(grace) == 0
		}
		// Genes on trial need the others to be measured against.
		if replace && m.Grace < g.number && !winner.arrived && !g.triesGenes(winner, m) {
			winner.Grace = 0 // A copy needs no protection.
			members[place] = winner
		}
	}
}

// draw returns a copy of the better of two members or, under drift, of any.
func (g *generation) draw(members []*member, random *rand.Rand) *member {
	if g.Settings.Drift {
		return tournament(members, 1, random)
	}
	return tournament(members, 2, random)
}
