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
	// usualEntrants is how many designs of stack start a race.
	usualEntrants = 8
	// firstHeat is the training that each gets in the first heat, in cycles.
	firstHeat = 1.5 / usualEntrants
	// leastHeatSteps is enough to tell a design that learns from one that does not.
	leastHeatSteps = 200
	// With fewer validation rows than fewRows, a race needs all of them.
	fewRows = 1000
)

// stackFounder draws a new design for a rung. Pruning cannot make a stack shallower.
func (f *founding) stackFounder(rung int, random *rand.Rand) *network.Network {
	return mutate.NewStack(&f.Data.Schema, f.Settings.limit(rung), random)
}

// entrants is twice the usual for signals on a short ladder, since their designs include front ends and distortions.
func (s *Search) entrants() int {
	const shortLadder = 3
	if s.Data.Schema.IsSignal() && len(s.Settings.Sizes) <= shortLadder {
		return 2 * usualEntrants
	}
	return usualEntrants
}

// entrant returns one of the foundings that race for a rung in a generation, as yet without a network.
func (s *Search) entrant(generation, rung, place int) *founding {
	f := s.newFounding(network.Stack, (generation*len(s.Settings.Sizes)+rung)*s.entrants()+place)
	f.born = generation
	return f
}

// newDesigns draws the field of a race.
func (s *Search) newDesigns(generation, rung int) (field []*founding) {
	for place := range s.entrants() {
		f := s.entrant(generation, rung, place)
		// An ancestor needs only one place in one race.
		if generation+place == 0 {
			f.net = f.startFor(rung)
		} else {
			f.net = f.stackFounder(rung, f.wiringRandom(rung))
		}
		if f.net != nil {
			field = append(field, f)
		}
	}
	return field
}

// race leaves founders to the last two of a field. Designs differ far more than graphs of one
// size do, so many start, and after each heat the better half trains on for twice as long.
func (s *Search) race(ctx context.Context, rung int, field []*founding) error {
	for field = slices.Clone(field); len(field) > 0; field = field[:(len(field)+1)/2] {
		cycle := s.lengthening(field[0].born, network.Stack) * float64(s.Settings.CycleSteps)
		steps := max(int(firstHeat*float64(s.entrants())*cycle)/len(field), leastHeatSteps)
		var heat errgroup.Group
		for _, f := range field {
			heat.Go(func() error { return f.trainFounder(ctx, rung, steps) })
		}
		if err := heat.Wait(); err != nil {
			return err
		}
		field = slices.DeleteFunc(field, func(f *founding) bool { return len(f.founders) == 0 })
		if len(field) <= sideBySide {
			break
		}
		slices.SortStableFunc(field, func(a, b *founding) int { return s.compareRacers(a.founders[rung], b.founders[rung]) })
		for _, loser := range field[(len(field)+1)/2:] {
			clear(loser.founders)
		}
	}
	return nil
}

// compareRacers puts the better first or, under drift, either: ids are hashes.
func (s *Search) compareRacers(a, b persist.Candidate) int {
	switch {
	case s.Settings.Drift:
		return cmp.Compare(a.ID, b.ID)
	case s.Data.Validation.Rows < fewRows:
		return cmp.Compare(s.handicapped(a), s.handicapped(b))
	}
	return cmp.Compare(a.Selection, b.Selection)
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
