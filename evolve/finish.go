package evolve

import (
	"context"
	"math/bits"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// finishingSteps is a cycle of the search at four times its age, since this is the one whose weights ship.
func (s *Search) finishingSteps(generation int, family network.Family) int {
	return int(s.lengthening(4*generation, family) * float64(s.Settings.CycleSteps))
}

// dueFinishing returns the newcomers and, each time that the search doubles in age, the champions that would now be
// finished for longer than they were. On few rows an early champion often stands by luck, and would never gain otherwise.
func (s *Search) dueFinishing(generation int, archive []persist.Champion, newcomers []*persist.Champion) []*persist.Champion {
	if s.Settings.LearnValidation != On || bits.OnesCount(uint(generation)) != 1 {
		return newcomers
	}
	due := slices.Clone(newcomers)
	for i := range archive {
		champion, family := &archive[i], archive[i].Network.Family()
		longer := s.finishingSteps(generation, family) > s.finishingSteps(generation/2, family)
		if longer && champion.Born <= generation/2 && !slices.Contains(newcomers, champion) {
			due = append(due, champion)
		}
	}
	return due
}

// learnValidation trains champions for one more cycle, on the validation rows too, and returns what
// that cost. A champion keeps the validation score and the network that it had before, and the
// search goes on from those alone. So rows that a network has learned never judge it.
func (s *Search) learnValidation(ctx context.Context, generation int, champions []*persist.Champion) ([]outcome, error) {
	if s.Settings.LearnValidation != On {
		return nil, nil
	}
	outcomes := make([]outcome, len(champions))
	var jobs errgroup.Group
	for i, champion := range champions {
		jobs.Go(func() error {
			chosen, err := champion.Unfinished()
			if err != nil {
				return err
			}
			seed := derive(s.Settings.Seed, "finish "+chosen.ID) + uint64(generation-chosen.Born)
			result, err := s.Evaluator.Evaluate(ctx, fitness.Job{
				Seed: seed, Network: chosen.Network, Genes: chosen.Genes,
				Objective: s.Settings.Objective, Steps: s.finishingSteps(generation, chosen.Network.Family()), KeepOff: true, LearnValidation: true,
			})
			// A network that does worse on rows that it has now learned has come to harm.
			before := chosen.Validation
			if err == nil && outcomes[i].count(result) && result.Size == chosen.Size && result.Validation.Loss <= before.Loss+before.LossError/2 {
				champion.Finish(result.Network)
			}
			return err
		})
	}
	return outcomes, jobs.Wait()
}
