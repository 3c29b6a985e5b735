package evolve

import (
	"context"
	"sync"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/evolve/wiring"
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
		founders, err := s.found(ctx)
		if err != nil || after(founders) {
			return err
		}
		from = founders
	}
	blank := generation{Search: s, ctx: ctx}
	blank.untaught = sync.OnceValue(func() *network.Network {
		return wiring.Teacher(&s.Data.Schema, newRandom(derive(s.Settings.Seed, "teacher")))
	})
	if s.Settings.Geometry == Off {
		blank.companions = mutate.Companions(s.Data.Train)
	}
	return runGenerations(blank.from(from), after)
}
