package evolve

import (
	"math/bits"
	eaoptrand "math/rand"

	"github.com/MaxHalford/eaopt"
)

// migrator is the eaopt.Migrator. It puts a neighbour's best in the place of a
// rung's worst, to be grown or cut down there.
type migrator struct{ *generation }

func (m migrator) Validate() error { return nil }

func (m migrator) Apply(populations eaopt.Populations, _ *eaoptrand.Rand) {
	if m.Settings.Migration == Off {
		return
	}
	rungs := m.parents.Rungs
	// A network that is cut down has far to catch up, and further the older
	// the search, so such moves come ever more rarely and with longer grace.
	descend := m.number >= 4 && bits.OnesCount(uint(m.number)) == 1
	for rung, population := range populations {
		last := &population.Individuals[len(population.Individuals)-1]
		if genomeOf(*last).Grace >= m.number {
			continue
		}
		migrant := genome{rank: genomeOf(*last).rank, arrived: true}
		switch {
		case rung > 0 && !m.Settings.Drift && rungs[rung-1][0].Trend*(1+lag) < rungs[rung][0].Trend:
			migrant.Candidate = rungs[rung-1][0]
			migrant.Grace = m.number + grace
		case rung+1 < len(rungs) && descend && len(population.Individuals) > 1:
			migrant.Candidate = rungs[rung+1][0]
			migrant.Grace = m.number + m.number/4
		default:
			continue
		}
		last.Genome = &migrant
	}
}
