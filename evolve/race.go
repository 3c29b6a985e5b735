package evolve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

const (
	// entrants is how many designs of stack start a rung's race.
	entrants = 8
	// heatCycles is the training that each heat shares out, in cycles.
	heatCycles = 1.5
	// leastHeatSteps is enough to tell a design that learns from one that does not.
	leastHeatSteps = 200
)

// stackFounder draws a new design for a rung. Pruning cannot make a stack shallower.
func (f *founding) stackFounder(rung int, random *rand.Rand) *network.Network {
	return mutate.NewStack(&f.Data.Schema, f.Settings.limit(rung), random)
}

// race founds a rung with stacks. Designs differ far more than graphs of one size
// do, so many start, and after each heat the better half trains on for twice as long.
func (s *Search) race(ctx context.Context, rung int) (foundings []*founding, err error) {
	for entrant := range entrants {
		f := &founding{Search: s, family: network.Stack, number: rung*entrants + entrant, founders: map[int]persist.Candidate{}}
		// An ancestor needs only one place in the race.
		if entrant == 0 {
			f.net = f.startFor(rung)
		} else {
			f.net = f.stackFounder(rung, f.wiringRandom(rung))
		}
		if f.net != nil {
			foundings = append(foundings, f)
		}
	}
	for field := slices.Clone(foundings); len(field) > 0; field = field[:(len(field)+1)/2] {
		steps := max(int(heatCycles*float64(s.Settings.CycleSteps))/len(field), leastHeatSteps)
		var heat errgroup.Group
		for _, f := range field {
			heat.Go(func() error { return f.trainFounder(ctx, rung, steps) })
		}
		if err := heat.Wait(); err != nil {
			return nil, err
		}
		field = slices.DeleteFunc(field, func(f *founding) bool { return len(f.founders) == 0 })
		if len(field) <= sideBySide {
			break
		}
		slices.SortStableFunc(field, func(a, b *founding) int { return cmp.Compare(a.founders[rung].Selection, b.founders[rung].Selection) })
		for _, loser := range field[(len(field)+1)/2:] {
			clear(loser.founders)
		}
	}
	return foundings, nil
}

// seatStacks gives a race's finalists the last places of a rung that another
// family leads, and some generations to catch up, unless they are far behind.
// They have had a fraction of the training that a pruned founder has.
func seatStacks(members []persist.Candidate, race []*founding, rung int) {
	leader := members[0]
	finalists := nearestFounders(race, rung, 1)
	finalists = finalists[:min(len(finalists), len(members)/2)]
	seats := members[len(members)-len(finalists):]
	for i, finalist := range finalists {
		if leader.Network.Family() != network.Stack && finalist.Selection < leader.Selection+2*farBehind*math.Abs(leader.Selection) {
			finalist.Grace = grace
			seats[i] = finalist
		}
	}
}

// noStack says in a line which sizes no stack fits, or is empty if one fits all.
func (s Settings) noStack(schema *network.Schema) string {
	for rung := len(s.Sizes) - 1; rung >= 0 && slices.Contains(s.Families, network.Stack); rung-- {
		if mutate.NewStack(schema, s.limit(rung), newRandom(s.Seed)) == nil {
			return fmt.Sprintf("no convolution stack fits the limits at %d bytes or fewer", s.Sizes[rung])
		}
	}
	return ""
}
