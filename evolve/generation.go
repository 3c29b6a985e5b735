package evolve

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// leastQuota keeps a generation worth its bookkeeping on tiny data.
const leastQuota = 0.004

// generation takes a search from one state to the next, by the methods of this
// file in their order. The rungs go through evolveRung side by side.
type generation struct {
	*Search
	ctx context.Context
	// companions is for mutate.Rules.
	companions [][]int32
	// untaught returns the teacher as it starts.
	untaught func() *network.Network

	number  int
	parents *persist.State
	// quota is the work that each lineage gets: one cycle of the costliest.
	quota float64
	// outcomes holds what became of each member of each rung.
	outcomes [][]outcome
	// teacher gives the parents' teacher as jobs hold it.
	teacher func() []byte
	// courses holds what became of each rung's course and, last, of the teacher's.
	courses     []studies
	nextTeacher *persist.Candidate
}

// member is a candidate that has a place in a rung.
type member struct {
	persist.Candidate
	// arrived marks one that has just come from elsewhere, which any child replaces.
	arrived bool
}

// from returns the generation that starts from a state.
func (g generation) from(parents *persist.State) *generation {
	g.teacher = sync.OnceValue(func() []byte { return encodeTeacher(parents.Teacher) })
	g.number, g.parents, g.quota = parents.Generation+1, parents, leastQuota
	g.outcomes, g.courses = make([][]outcome, len(parents.Rungs)), make([]studies, len(parents.Rungs)+1)
	for _, parent := range slices.Concat(parents.Rungs...) {
		g.quota = max(g.quota, g.cycleWork(parent.Network))
	}
	return &g
}

// migrate may give a place in a rung to a neighbour's best, to be grown or cut down there.
func (g *generation) migrate(rung int, members []*member) {
	if migrant, stay := g.migrant(rung); migrant != nil && g.Settings.Migration == On {
		g.settle(members, g.adapted(*migrant, rung), stay)
	}
}

// evolveRung selects among a rung's members, which come best first. Each then
// has a lineage of children, and gives its place to the survivor.
func (g *generation) evolveRung(rung int, members []*member) error {
	visitor, err := g.visitor(rung)
	if visitor != nil {
		g.settle(members, *visitor, 1)
	}
	raced, raceErr := g.rematch(rung, members)
	if err := cmp.Or(err, raceErr); err != nil {
		return err
	}
	g.selectMembers(members, newRandom(derive(g.Settings.Seed, "selection", g.number, rung)))
	g.welcomeTeacher(members)

	outcomes := make([]outcome, len(members))
	var lineages errgroup.Group
	if rung == 0 {
		lineages.Go(func() (err error) {
			g.courses[len(g.courses)-1], g.nextTeacher, err = g.school()
			return err
		})
	}
	lineages.Go(func() (err error) {
		g.courses[rung], err = g.polish(rung, members)
		return err
	})
	for place := range members {
		lineages.Go(func() (err error) {
			outcomes[place], err = g.runLineage(rung, place, members)
			return err
		})
	}
	err = lineages.Wait()
	for place, lineage := range outcomes {
		members[place] = &member{Candidate: lineage.survivor}
	}
	g.outcomes[rung] = slices.Concat(outcomes, raced)
	return err
}

// finish returns the new state, given each rung's survivors in order of rank.
func (g *generation) finish(rungs [][]persist.Candidate) (*persist.State, error) {
	state := *g.parents
	state.Generation, state.Rungs, state.Trainees, state.Teacher = g.number, rungs, nil, g.nextTeacher
	outcomes := slices.Concat(g.outcomes...)
	for _, course := range g.courses {
		outcomes, state.Trainees = append(outcomes, course.outcome), append(state.Trainees, course.trainees...)
	}
	return &state, g.record(g.ctx, &state, outcomes)
}
