package evolve

import (
	"slices"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// rematchEvery leaves a race's winner its grace, and another family time to visit, before the next.
const rematchEvery = grace + 2

// holdsRematches reports whether races go on after the founding. One trial at a time would see few of the designs that signals allow.
func (s *Search) holdsRematches() bool {
	return s.Data.Schema.IsSignal() && s.Settings.Members > 1 && slices.Contains(s.Settings.Families, network.Stack)
}

// isRaced reports whether a network's design changes in races alone. A lineage takes
// nearly any child where rows are few, and so would wander off from a good design.
func (s *Search) isRaced(net *network.Network) bool {
	return s.holdsRematches() && net.Family() == network.Stack
}

// rematch may race for a rung's last place, and returns what that cost. Races of new
// designs take turns with races of the leader's kin, so that like meets like.
func (g *generation) rematch(rung int, members []*member) (outcomes []outcome, err error) {
	if !g.holdsRematches() || g.number < rematchEvery || g.number%rematchEvery != 1 || members[len(members)-1].Grace >= g.number {
		return nil, nil
	}
	var field []*founding
	leader := g.leader(rung, members)
	if g.number/rematchEvery%2 == 1 && leader.Network.Family() == network.Stack && !g.fewGroups() {
		field = g.kinOf(leader.Candidate, rung, members)
	} else {
		field = g.newDesigns(g.number, rung)
	}
	err = g.race(g.ctx, rung, field)
	var finalists []persist.Candidate
	for _, f := range field {
		founder, found := f.founders[rung]
		if found {
			finalists = append(finalists, founder)
		}
		f.trials = []trial{{f.mutations, found, found && founder.Selection < leader.Selection}}
		outcomes = append(outcomes, f.outcome)
	}
	if len(finalists) > 0 {
		g.settle(members, slices.MinFunc(finalists, g.compareRacers), grace)
	}
	return outcomes, err
}

// fewGroups reports whether the validation rows come from only one or two speakers, say. Refining
// a design on those would fit it to them, so the search then keeps to the founders' rule.
func (s *Search) fewGroups() bool {
	groups := s.Data.Validation.Groups
	return s.Data.Split.Division.By == network.ByGroup && len(groups) > 0 && slices.Max(groups) < 2
}

// leader returns a rung's best member or, under drift, any.
func (g *generation) leader(rung int, members []*member) *member {
	if g.Settings.Drift {
		return g.draw(members, newRandom(derive(g.Settings.Seed, "leader", g.number, rung)))
	}
	return members[0]
}

// kinOf makes a field of a parent's children, each with a change of design or of genes.
func (g *generation) kinOf(parent persist.Candidate, rung int, mates []*member) (field []*founding) {
	const tries = 16
	rules := g.rules(rung, parent.Network)
	rules.MayDisrupt = true
	for place := range g.entrants() {
		f := g.entrant(g.number, rung, place)
		random := f.wiringRandom(rung)
		for try := 0; try < tries && f.net == nil; try++ {
			child, err := g.breed(parent, mates, rules, random)
			if err == nil && (child.Disrupted || child.Reshaped) {
				f.net, f.inherited, f.mutations = child.Network, &child.Genes, child.Applied
				field = append(field, f)
			}
		}
	}
	return field
}
