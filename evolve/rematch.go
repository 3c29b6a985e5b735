package evolve

import (
	"maps"
	"slices"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// rematchEvery leaves a race's winner its grace, and another family time to visit, before the next.
const rematchEvery = grace + 2

// turn is who contends for a rung's last place. Like meets like, so they take turns.
type turn int

const (
	// strangers are new designs, and kin are the leader's children.
	strangers turn = iota
	kin
	// otherGenes gives the place to the leader's own design.
	otherGenes
)

// holdsRematches reports whether races go on after the founding. One trial at a time would see few of the designs that there are.
func (s *Search) holdsRematches() bool {
	return (s.Data.Schema.IsSignal() || s.freshImages() || s.Settings.RandomSearch) && s.Settings.Members > 1 && slices.Contains(s.Settings.Families, network.Stack)
}

// isRaced reports whether a network's design takes its large steps in races alone.
func (s *Search) isRaced(net *network.Network) bool {
	return s.holdsRematches() && net.Family() == network.Stack
}

func (g *generation) turn(rung int, leader *member) turn {
	turns := []turn{strangers, kin}
	switch {
	case leader.Network.Family() != network.Stack, g.fewGroups(), g.Settings.RandomSearch:
		return strangers
	case g.doubtsDistortions(rung, leader.Candidate):
		return otherGenes
	case g.judgesByFit(rung, network.Stack):
		// The fit says nothing of genes, so they need a turn of their own.
		turns = []turn{strangers, kin, kin, otherGenes}
	}
	return turns[g.number/rematchEvery%len(turns)]
}

// rematch may race for a rung's last place, and returns what that cost.
func (g *generation) rematch(rung int, members []*member) (outcomes []outcome, err error) {
	if !g.holdsRematches() || g.number < rematchEvery || g.number%rematchEvery != 1 || members[len(members)-1].Grace >= g.number {
		return nil, nil
	}
	var field []*founding
	leader := g.leader(rung, members)
	switch g.turn(rung, leader) {
	case otherGenes:
		g.settle(members, g.withOtherGenes(leader.Candidate, rung), grace)
		return nil, nil
	case kin:
		field = g.kinOf(leader.Candidate, rung, members)
	case strangers:
		field = g.newDesigns(g.number, rung)
		for i := 0; i < len(field) && g.judgesByFit(rung, leader.Network.Family()); i++ {
			field[i].inherited = &leader.Genes
		}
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
	rules, byFit := g.rules(rung, parent.Network), g.judgesByFit(rung, network.Stack)
	rules.MayDisrupt = true
	if byFit {
		rules.Chances = maps.Clone(rules.Chances)
		maps.DeleteFunc(rules.Chances, func(name string, _ float64) bool { return mutate.ChangesGenes(name) || name == mutate.NewDesign })
	}
	for place := range g.entrants() {
		f := g.entrant(g.number, rung, place)
		random := f.wiringRandom(rung)
		for try := 0; try < tries && f.net == nil; try++ {
			child, err := g.breed(parent, mates, rules, random)
			// Where the fit judges, the lineages make the small changes themselves.
			if err == nil && (child.Disrupted || child.Reshaped && !byFit) {
				f.net, f.inherited, f.mutations = child.Network, &child.Genes, child.Applied
				field = append(field, f)
			}
		}
	}
	return field
}

// doubtsDistortions reports whether the first turn must ask if they help at all, which neither the fit nor a teacher has shown.
func (g *generation) doubtsDistortions(rung int, leader persist.Candidate) bool {
	return g.number < 2*rematchEvery && g.judgesByFit(rung, network.Stack) && leader.Genes.Distortions.Share > 0 && g.teacherFor(leader) == nil
}

// withOtherGenes returns a twin to try some on.
func (g *generation) withOtherGenes(twin persist.Candidate, rung int) persist.Candidate {
	if g.doubtsDistortions(rung, twin) {
		twin.Genes.Distortions = fitness.Distortions{}
	} else {
		twin.Genes = mutate.VaryGenes(twin.Genes, g.rules(rung, twin.Network), newRandom(derive(g.Settings.Seed, "genes", g.number, rung)))
	}
	return twin
}
