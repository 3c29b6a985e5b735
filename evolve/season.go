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
)

// overgrowth returns the factor by which a generation's graphs may exceed their limits.
func (s Settings) overgrowth(generation int) float64 {
	if generation < firstSeason {
		return 1
	}
	start, length := firstSeason, firstSeason
	for start+length <= generation {
		start += length
		length = max(firstSeason, start/2)
	}
	left := 1 - float64(generation-start)/(cuttingEnd*float64(length))
	return math.Pow(s.Overgrowth, max(left, 0))
}

// seasonLimit returns the limit for the children of a rung's member. A graph
// that visits a rung of Switch Nets has no time to overgrow.
func (g *generation) seasonLimit(rung int, parent *network.Network) fitness.Limit {
	limit := g.Settings.limit(rung)
	if parent.Mixer == nil && g.parents.Rungs[rung][0].Network.Mixer == nil {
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
