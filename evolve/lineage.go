package evolve

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

const (
	// mostCycles bounds a lineage's children per generation; past it they train longer.
	mostCycles = 32
	// grownWork is how much more than its parent a child costs to train, on average.
	grownWork = 1.2
)

// runLineage spends one member's quota on a chain of children. Gains come from
// many cycles in a row, so a cheap rung has a longer chain, not more siblings.
func (g *generation) runLineage(rung, place int, members []*member) (outcome, error) {
	parent := members[place]
	lineage, arrived := outcome{survivor: parent.Candidate}, parent.arrived
	rules := g.rules(rung, parent.Network)
	// A lineage takes nearly any child where rows are few, and so would wander off from a good design.
	if g.isRaced(parent.Network) && !g.judgesByFit(rung, network.Stack) || g.Settings.RandomSearch {
		rules.Exploration = 0
	}
	cycles, work := g.chain(parent.Network)
	for cycle := 0; cycle < cycles; cycle++ {
		seed := derive(g.Settings.Seed, "child", g.number, rung, place, cycle)
		rules.MayDisrupt = cycle == 0 && g.mayDisrupt(place, members)
		child, err := g.breed(lineage.survivor, members, rules, newRandom(seed))
		if err != nil {
			lineage.count(fitness.Result{Failure: err.Error()})
			continue
		}
		if child.Disrupted && child.Genes == parent.Genes {
			// A new mixer or convolution may cost many times what its parent did.
			cycles, work = g.chain(child.Network)
		}
		job := fitness.Job{
			Seed: seed, Network: child.Network, Genes: child.Genes, Objective: g.Settings.Objective,
			Limit: rules.Limit, Work: work, JudgeByFit: g.judgesByFit(rung, child.Network.Family()), Urgency: work * float64(cycles-cycle),
		}
		pupil := lineage.survivor
		pupil.Genes = child.Genes
		job.Teacher = g.teacherFor(pupil)
		if job.Teacher != nil && cycle == 0 && g.needsLabels(rung, child.Genes.Distortions) {
			lineage.work += fitness.LabellingWork(g.parents.Teacher.Network, g.Data)
		}
		trained, err := g.evaluateCalmly(job, rung)
		if err != nil {
			return lineage, err
		}
		if lineage.count(trained) {
			g.judge(&lineage, child, newCandidate(job, trained, g.number), job.Limit, arrived)
			arrived = false
		}
	}
	return lineage, g.ctx.Err()
}

// breed makes an untrained child. A panic costs only that child.
func (g *generation) breed(parent persist.Candidate, mates []*member, rules mutate.Rules, random *rand.Rand) (child *mutate.Child, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	child = &mutate.Child{Network: parent.Network.Clone(), Genes: parent.Genes, Size: parent.Size}
	if random.Float64() < rules.Chances[mutate.Crossover] && !g.Settings.RandomSearch {
		child.Cross(g.draw(mates, random).Network, rules, random)
	}
	child.Mutate(rules, random)
	keepPlain(child.Network, parent.Network, &g.Data.Schema)
	return child, nil
}

func (g *generation) rules(rung int, parent *network.Network) mutate.Rules {
	return mutate.Rules{
		Schema: &g.Data.Schema, Limit: g.seasonLimit(rung, parent), Companions: g.companions,
		Usual:    g.suited(fitness.DefaultGenes(g.Settings.Training.Optimizer), rung, parent.Family()),
		Geometry: g.Settings.Geometry == On, Stacks: slices.Contains(g.Settings.Families, network.Stack),
		Chances: g.Settings.Mutations, Exploration: g.Settings.Exploration,
	}
}

// chain divides the quota into cycles for the descendants of a network. One
// that is costlier than any parent still gets a whole cycle.
func (g *generation) chain(net *network.Network) (cycles int, work float64) {
	cycleWork := g.cycleWork(net)
	cycles = int(min(max(math.Round(g.quota/cycleWork), 1), mostCycles))
	return cycles, max(g.quota, cycleWork) / float64(cycles)
}

func (g *generation) cycleWork(parent *network.Network) float64 {
	return grownWork * fitness.CycleWork(parent, int(g.lengthening(g.number, parent.Family())*float64(g.Settings.cycleSteps(g.number))))
}
