package evolve

import (
	"math/bits"
	eaoptrand "math/rand"

	"github.com/MaxHalford/eaopt"

	"github.com/coppice/coppice/persist"
)

// A rung that is rungLag margins behind the one below takes that one's best.
const rungLag = 1

// migrator is the eaopt.Migrator. It gives the place of a rung's worst member
// to a neighbour's best, to be grown or cut down there.
type migrator struct{ *generation }

func (m migrator) Validate() error { return nil }

func (m migrator) Apply(populations eaopt.Populations, _ *eaoptrand.Rand) {
	for rung, population := range populations {
		if migrant, generations := m.migrant(rung); migrant != nil && m.Settings.Migration == On {
			m.settle(population.Individuals, m.adapted(*migrant, rung), generations)
		}
	}
}

// settle puts a newcomer in the place of a rung's last member for at least
// some generations, unless that member is itself still protected.
func (g *generation) settle(members eaopt.Individuals, newcomer persist.Candidate, generations int) {
	if last := genomeOf(members[len(members)-1]); last.Grace < g.number {
		last.Candidate, last.arrived = newcomer, true
		last.Grace = g.number + generations - 1
	}
}

// migrant returns who moves to a rung, if anyone, and for how many generations it is safe there.
func (m migrator) migrant(rung int) (candidate *persist.Candidate, generations int) {
	rungs := m.parents.Rungs
	if rung > 0 && !m.Settings.Drift && m.behind(rungs[rung][0].Trend, rungs[rung-1][0].Trend, rungLag) {
		return &rungs[rung-1][0], grace
	}
	// A network that is cut down has far to catch up, and further the older
	// the search, so such moves come ever more rarely and with longer grace.
	if rung+1 < len(rungs) && len(rungs[rung]) > 1 && isPowerOfFour(m.number) {
		// Pruning cannot shorten a mixer's transforms.
		if larger := &rungs[rung+1][0]; larger.Network.Mixer == nil {
			return larger, m.number / 4
		}
	}
	return nil, 0
}

func isPowerOfFour(n int) bool {
	return n > 1 && bits.OnesCount(uint(n)) == 1 && bits.TrailingZeros(uint(n))%2 == 0
}
