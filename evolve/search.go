package evolve

import (
	"context"
	"math"
	eaoptrand "math/rand"
	"strconv"

	"github.com/MaxHalford/eaopt"

	"github.com/coppice/coppice/evolve/mutate"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// Search is what decides the course of a search, and where its jobs are done.
type Search struct {
	// Settings must have been resolved against Data.
	Settings Settings
	Data     *dataset.Data
	// Evaluator is called from as many goroutines as the search is wide.
	Evaluator fitness.Evaluator
	// Ancestors, if any, are trained networks to found the rungs from.
	Ancestors []*network.Network
}

// Evolve continues from a state, or from newly trained founders if that is
// nil. It calls after with each new state until that returns true. A generation
// that is cut short can be replayed: it asks for the same jobs again.
func (s *Search) Evolve(ctx context.Context, from *persist.State, after func(*persist.State) (stop bool)) error {
	if from == nil {
		var err error
		if from, err = s.found(ctx); err != nil || after(from) {
			return err
		}
	}
	current := &generation{Search: s, ctx: ctx}
	if s.Settings.Geometry == Off {
		current.companions = mutate.Companions(s.Data.Train)
	}
	stopped := false
	config := eaopt.GAConfig{
		NPops: uint(len(from.Rungs)), PopSize: uint(s.Settings.Members), NGenerations: math.MaxUint, HofSize: 1,
		Model: current, Migrator: migrator{current}, MigFrequency: 1,
		EarlyStop: func(*eaopt.GA) bool { return stopped },
		// eaopt can neither save nor restore, so every generation starts by
		// installing a state in it, and a resumed one is no different.
		Callback: func(ga *eaopt.GA) {
			if current.parents != nil {
				from = s.advance(from, current.outcomes)
				stopped = after(from)
			}
			current.begin(from)
			ga.Generations = uint(from.Generation)
			for rung, candidates := range from.Rungs {
				ga.Populations[rung] = eaopt.Population{
					ID:          strconv.Itoa(rung),
					Individuals: individuals(candidates),
					RNG:         newEaoptRandom(derive(s.Settings.Seed, "selection", current.number, rung)),
				}
			}
		},
	}
	ga, err := config.NewGA()
	if err != nil {
		return err
	}
	return ga.Minimize(func(*eaoptrand.Rand) eaopt.Genome { return &genome{} })
}
