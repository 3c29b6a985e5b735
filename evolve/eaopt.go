package evolve

import (
	"cmp"
	"math"
	oldrand "math/rand"
	"math/rand/v2"
	"strconv"

	"github.com/MaxHalford/eaopt"

	"github.com/coppice/coppice/persist"
)

// This is the one file that knows eaopt. Each rung is one of its populations.
// It loops over the generations, calls for migration, runs the rungs side by
// side, ranks their members and holds the tournaments.

// ga is eaopt's model of a search.
type ga struct{ current *generation }

// runGenerations starts with a generation, and calls after with the state that each one leaves.
func runGenerations(first *generation, after func(*persist.State) (stop bool)) error {
	model, stopped := &ga{first}, false
	var failure error
	config := eaopt.GAConfig{
		// eaopt cannot restore a run, so it starts with a placeholder in each population.
		NPops: uint(len(first.parents.Rungs)), PopSize: 1, HofSize: 1, NGenerations: math.MaxUint,
		Model: model, Migrator: migrator{model}, MigFrequency: 1,
		EarlyStop: func(*eaopt.GA) bool { return stopped },
		Callback: func(run *eaopt.GA) {
			if run.Generations == 0 {
				install(run.Populations, first.parents.Rungs)
				return
			}
			var state *persist.State
			state, failure = model.current.finish(candidatesOf(run.Populations))
			stopped = failure != nil || after(state)
			model.current = model.current.from(state)
		},
	}
	run, err := config.NewGA()
	if err != nil {
		return err
	}
	err = run.Minimize(func(*oldrand.Rand) eaopt.Genome { return &member{} })
	return cmp.Or(err, failure)
}

func (m *ga) Validate() error { return nil }

// Apply leaves the survivors unevaluated, since eaopt would otherwise rank them by their parents' fitness.
func (m *ga) Apply(population *eaopt.Population) error {
	rung, _ := strconv.Atoi(population.ID) // install wrote it
	members := membersOf(population.Individuals)
	err := m.current.evolveRung(rung, members)
	population.Individuals = individuals(members)
	return err
}

type migrator struct{ *ga }

func (m migrator) Apply(populations eaopt.Populations, _ *oldrand.Rand) {
	for rung, population := range populations {
		m.current.migrate(rung, membersOf(population.Individuals))
	}
}

// tournament returns a copy of the best of some members that are drawn at random.
func tournament(members []*member, contestants int, random *rand.Rand) *member {
	selector := eaopt.SelTournament{NContestants: uint(min(contestants, len(members)))}
	winners, _, _ := selector.Apply(1, individuals(members), oldrand.New(oldSource{random})) // It fails only for want of members.
	return winners[0].Genome.(*member)
}

// A member is an eaopt.Genome. Its children are bred in its lineage, where each
// is trained before it has the next, so eaopt has no call to mutate or cross it.

func (m *member) Evaluate() (float64, error)            { return m.Trend, nil }
func (m *member) Clone() eaopt.Genome                   { return new(*m) }
func (m *member) Mutate(*oldrand.Rand)                  {}
func (m *member) Crossover(eaopt.Genome, *oldrand.Rand) {}

func install(populations eaopt.Populations, rungs [][]persist.Candidate) {
	for rung, candidates := range rungs {
		var members []*member
		for _, candidate := range candidates {
			members = append(members, &member{Candidate: candidate})
		}
		populations[rung].ID, populations[rung].Individuals = strconv.Itoa(rung), individuals(members)
	}
}

func individuals(members []*member) (all eaopt.Individuals) {
	for _, m := range members {
		all = append(all, eaopt.Individual{Genome: m})
	}
	return all
}

func membersOf(all eaopt.Individuals) (members []*member) {
	for _, individual := range all {
		members = append(members, individual.Genome.(*member))
	}
	return members
}

func candidatesOf(populations eaopt.Populations) [][]persist.Candidate {
	rungs := make([][]persist.Candidate, len(populations))
	for rung, population := range populations {
		for _, m := range membersOf(population.Individuals) {
			rungs[rung] = append(rungs[rung], m.Candidate)
		}
	}
	return rungs
}

// oldSource lets a generator serve as the older kind that eaopt takes.
type oldSource struct{ *rand.Rand }

func (s oldSource) Int63() int64 { return s.Int64() }
func (oldSource) Seed(int64)     {}
