package evolve

import (
	"math"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// A lineage that is held at one size soon settles into a wiring that no single
// cycle can better. So a search passes through seasons: each lets the graphs
// outgrow their limits and then cuts them back a little every generation. Each
// is longer than the last, and a slower cut is how more time finds better wiring.
const (
	// firstSeason is the generation that it starts at, and the shortest that one lasts.
	firstSeason = 32
	// cuttingEnd is the share of a season that is spent above the limit.
	cuttingEnd = 0.75
	// From ripeAt on, cycles are ripening times as long, for the finest weights.
	ripeAt, ripening = 0.9, 4
)

// seasonShare returns how much of its season is over when a generation starts.
func (s Settings) seasonShare(generation int) (share float64, inSeason bool) {
	start, length := firstSeason, firstSeason
	for start+length <= generation {
		start += length
		length = max(firstSeason, start/2)
	}
	return float64(generation-start) / float64(length), generation >= firstSeason && s.Overgrowth > 1
}

// overgrowth returns the factor by which a generation's graphs may exceed their limits.
func (s Settings) overgrowth(generation int) float64 {
	share, inSeason := s.seasonShare(generation)
	if !inSeason {
		return 1
	}
	return math.Pow(s.Overgrowth, max(1-share/cuttingEnd, 0))
}

// cycleSteps returns about how many steps a generation's children train for.
func (s Settings) cycleSteps(generation int) int {
	if share, inSeason := s.seasonShare(generation); inSeason && share >= ripeAt {
		return ripening * s.CycleSteps
	}
	return s.CycleSteps
}

// seasonLimit returns the limit for the children of a rung's member. A graph
// that visits a rung of Switch Nets has no time to overgrow.
func (g *generation) seasonLimit(rung int, parent *network.Network) fitness.Limit {
	limit := g.Settings.limit(rung)
	if prunable(parent) && prunable(g.parents.Rungs[rung][0].Network) {
		limit.Size = int(float64(limit.Size) * g.Settings.overgrowth(g.number))
	}
	return limit
}

// outgrown reports whether a parent is so far above the season's limit that it
// must give way to a child, which being smaller is likely to be worse.
func outgrown(parent network.Size, limit fitness.Limit) bool {
	const leeway = 1.02
	return float64(parent.By(limit.Measure)) > leeway*float64(limit.Size)
}
