package evolve

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/MaxHalford/eaopt"
	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/evolve/mutate"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

const (
	// leastQuota keeps a generation worth its bookkeeping on tiny data.
	leastQuota = 0.004
	// mostCycles bounds a lineage's children per generation; past it they train longer.
	mostCycles = 32
	// grownWork is how much more than its parent a child costs to train, on average.
	grownWork = 1.2
)

// generation is the eaopt.Model: it takes every rung from one state to the next.
type generation struct {
	*Search
	ctx        context.Context
	companions [][]int32
	number     int
	parents    *persist.State
	// quota is the work that each lineage gets: one cycle of the costliest.
	quota float64
	// outcomes holds what became of each member of each rung.
	outcomes [][]outcome
}

func (g *generation) begin(parents *persist.State) {
	g.number, g.parents, g.quota = parents.Generation+1, parents, leastQuota
	g.outcomes = make([][]outcome, len(parents.Rungs))
	for _, candidates := range parents.Rungs {
		for _, candidate := range candidates {
			g.quota = max(g.quota, g.cycleWork(candidate.Network))
		}
	}
}

func (g *generation) cycleWork(parent *network.Network) float64 {
	return grownWork * fitness.CycleWork(parent, g.Settings.cycleSteps(g.number))
}

// chain divides the quota into cycles for the descendants of a network. One
// that is costlier than any parent still gets a whole cycle.
func (g *generation) chain(net *network.Network) (cycles int, work float64) {
	cycleWork := g.cycleWork(net)
	cycles = int(min(max(math.Round(g.quota/cycleWork), 1), mostCycles))
	return cycles, max(g.quota, cycleWork) / float64(cycles)
}

func (g *generation) Validate() error { return nil }

// Apply selects among a rung's members, and then runs their lineages side by side.
func (g *generation) Apply(population *eaopt.Population) error {
	rung, err := strconv.Atoi(population.ID)
	if err != nil {
		return err
	}
	if visitor := g.visitor(rung); visitor != nil {
		g.settle(population.Individuals, *visitor, 1)
	}
	if err := g.selectMembers(population); err != nil {
		return err
	}
	members := population.Individuals
	outcomes := make([]outcome, len(members))
	var lineages errgroup.Group
	for place := range members {
		lineages.Go(func() (err error) {
			outcomes[place], err = g.runLineage(rung, place, members)
			return err
		})
	}
	if err := lineages.Wait(); err != nil {
		return err
	}
	g.outcomes[rung] = outcomes
	population.Individuals = individuals(ranked(outcomes))
	return nil
}

// runLineage spends one member's quota on a chain of children. Gains come from
// many cycles in a row, so a cheap rung has a longer chain, not more siblings.
func (g *generation) runLineage(rung, place int, members eaopt.Individuals) (outcome, error) {
	parent := genomeOf(members[place])
	result := outcome{survivor: parent.Candidate}
	arrived := parent.arrived
	cycles, work := g.chain(parent.Network)
	for cycle := 0; cycle < cycles; cycle++ {
		seed := derive(g.Settings.Seed, "child", g.number, rung, place, cycle)
		rules := g.rules(rung, parent.Network)
		rules.MayDisrupt = cycle == 0 && g.mayStake(place, members)
		child, err := g.breed(result.survivor, rules, members, seed)
		if err != nil {
			result.count(fitness.Result{Failure: err.Error()})
			continue
		}
		if child.Disrupted && child.Genes == parent.Genes {
			// A new mixer or convolution may cost many times what its parent did.
			cycles, work = g.chain(child.Network)
		}
		job := fitness.Job{
			Seed: seed, Network: child.Network, Genes: child.Genes, Audition: child.Audition,
			Objective: g.Settings.Objective, Limit: rules.Limit,
			Work: work, Urgency: work * float64(cycles-cycle),
		}
		trained, err := g.Evaluator.Evaluate(g.ctx, job)
		if err != nil {
			return result, err
		}
		if result.count(trained) {
			g.judge(&result, child, newCandidate(job, trained, g.number), job.Limit, arrived)
			arrived = false
		}
	}
	return result, g.ctx.Err()
}

// breed makes a child through eaopt's operators. A panic costs only that child.
func (g *generation) breed(parent persist.Candidate, rules mutate.Rules, mates eaopt.Individuals, seed uint64) (child *mutate.Child, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	random := newEaoptRandom(seed)
	individual := eaopt.Individual{Genome: &genome{Candidate: parent, rules: rules}}
	if random.Float64() < rules.Chances[mutate.Crossover] {
		mate, err := g.draw(mates, random)
		if err != nil {
			return nil, err
		}
		individual.Crossover(mate, random)
	}
	individual.Mutate(random)
	return genomeOf(individual).child, nil
}

func (g *generation) rules(rung int, parent *network.Network) mutate.Rules {
	return mutate.Rules{
		Schema: &g.Data.Schema, Limit: g.seasonLimit(rung, parent), Companions: g.companions,
		Usual:    g.suited(fitness.DefaultGenes(g.Settings.Training.Optimizer), rung, parent.Family()),
		Geometry: g.Settings.Geometry == On, Tying: g.Settings.Tying == On, KeepMixer: g.Settings.onlySwitchNets(),
		Chances: g.Settings.Mutations, Exploration: g.Settings.Exploration,
	}
}
