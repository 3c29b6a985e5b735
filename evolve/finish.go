package evolve

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

// learnValidation trains each new champion for one more cycle, on the validation rows too, and returns what
// that cost. A champion keeps the validation score and the network that it had before, and the
// search goes on from those alone. So rows that a network has learned never judge it.
func (s *Search) learnValidation(ctx context.Context, champions []*persist.Champion) ([]outcome, error) {
	if s.Settings.LearnValidation != On {
		return nil, nil
	}
	outcomes := make([]outcome, len(champions))
	var jobs errgroup.Group
	for i, champion := range champions {
		jobs.Go(func() error {
			result, err := s.Evaluator.Evaluate(ctx, fitness.Job{
				Seed: derive(s.Settings.Seed, "finish "+champion.ID), Network: champion.Network, Genes: champion.Genes,
				Objective: s.Settings.Objective, Steps: s.Settings.CycleSteps, KeepOff: true, LearnValidation: true,
			})
			// A network that does worse on rows that it has now learned has come to harm.
			before := champion.Validation
			if err == nil && outcomes[i].count(result) && result.Size == champion.Size && result.Validation.Loss <= before.Loss+before.LossError/2 {
				champion.Finish(result.Network)
			}
			return err
		})
	}
	return outcomes, jobs.Wait()
}
