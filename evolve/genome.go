package evolve

import (
	eaoptrand "math/rand"
	"math/rand/v2"

	"github.com/MaxHalford/eaopt"

	"github.com/coppice/coppice/evolve/mutate"
	"github.com/coppice/coppice/persist"
)

// genome is a candidate as eaopt sees it. Mutation and crossover leave the
// candidate alone and work on a child of it, which has yet to be trained.
type genome struct {
	persist.Candidate
	rank int
	// arrived marks a candidate from another rung, which any child replaces.
	arrived bool

	rules mutate.Rules
	child *mutate.Child
}

// Evaluate returns the rank: eaopt's sort needs distinct, finite values.
func (g *genome) Evaluate() (float64, error) { return float64(g.rank), nil }

func (g *genome) Clone() eaopt.Genome {
	return &genome{Candidate: g.Candidate, rank: g.rank, arrived: g.arrived, rules: g.rules}
}

func (g *genome) Mutate(random *eaoptrand.Rand) { g.offspring().Mutate(g.rules, rand.New(random)) }

func (g *genome) Crossover(mate eaopt.Genome, random *eaoptrand.Rand) {
	g.offspring().Cross(mate.(*genome).Network, rand.New(random))
}

func (g *genome) offspring() *mutate.Child {
	if g.child == nil {
		g.child = &mutate.Child{Network: g.Network.Clone(), Genes: g.Genes, Size: g.Size}
	}
	return g.child
}

func genomeOf(individual eaopt.Individual) *genome { return individual.Genome.(*genome) }

// individuals wraps a rung's candidates, which are in order of rank.
func individuals(candidates []persist.Candidate) eaopt.Individuals {
	members := make(eaopt.Individuals, len(candidates))
	for rank, candidate := range candidates {
		members[rank] = eaopt.Individual{
			Genome: &genome{Candidate: candidate, rank: rank}, Fitness: float64(rank), Evaluated: true, ID: candidate.ID,
		}
	}
	return members
}
