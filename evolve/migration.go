package evolve

import (
	"math"
	"math/bits"
	"slices"

	"github.com/coppice/coppice/persist"
)

// A rung that is rungLag margins behind the one below takes that one's best.
const rungLag = 1

// settle puts a newcomer in the place of a rung's last member for at least
// some generations, unless that member is itself still protected.
func (g *generation) settle(members []*member, newcomer persist.Candidate, generations int) {
	if last := members[len(members)-1]; last.Grace < g.number {
		last.Candidate, last.arrived = newcomer, true
		last.Grace = g.number + generations - 1
	}
}

// migrant returns who moves to a rung, if anyone, and for how many generations it is safe there.
func (g *generation) migrant(rung int) (candidate *persist.Candidate, generations int) {
	rungs := g.parents.Rungs
	if rung > 0 && !g.Settings.Drift && g.behind(rungs[rung][0].Outlook(), rungs[rung-1][0].Outlook(), rungLag) {
		return &rungs[rung-1][0], grace
	}
	// A network that is cut down has far to catch up, and further the older
	// the search, so such moves come ever more rarely and with longer grace.
	if rung+1 < len(rungs) && len(rungs[rung]) > 1 && isPowerOfFour(g.number) && prunable(rungs[rung+1][0].Network) {
		return &rungs[rung+1][0], g.number / 4
	}
	return nil, 0
}

func isPowerOfFour(n int) bool {
	return n > 1 && bits.OnesCount(uint(n)) == 1 && bits.TrailingZeros(uint(n))%2 == 0
}

// A family that has lost its place in a rung gets one lineage back for one
// generation in so many, to carry on from its champion. So a family that is
// far behind has well under a tenth of the work, and is never given up.
const (
	closeVisits = 4
	farVisits   = 16
	farBehind   = 0.2
)

// visitor returns the champion whose family is due a visit to a rung, if any.
func (g *generation) visitor(rung int) (*persist.Candidate, error) {
	members := g.parents.Rungs[rung]
	for i := range g.parents.Archive {
		champion := &g.parents.Archive[i].Candidate
		present := slices.ContainsFunc(members, func(other persist.Candidate) bool {
			return other.Network.Family() == champion.Network.Family()
		})
		period := closeVisits
		if leader := members[0].Trend; champion.Selection > leader+farBehind*math.Abs(leader) {
			period = farVisits
		}
		if !present && g.span(champion.Size) == rung && g.number%period == period-1 && len(members) > 1 {
			unfinished, err := g.parents.Archive[i].Unfinished()
			return &unfinished, err
		}
	}
	return nil, nil
}
