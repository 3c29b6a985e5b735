package evolve

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

// outcome is what one lineage did in a generation. Lineages run at once, so
// each keeps its own, and record adds them up in a fixed order.
type outcome struct {
	survivor persist.Candidate
	// children are all that were trained, for the archive to consider.
	children    []persist.Candidate
	trials      []trial
	evaluations int
	failures    []string
	work        float64
}

// trial is how the child of some mutations fared against its parent.
type trial struct {
	mutations          []string
	survived, improved bool
}

// count records an evaluation and reports whether it gave a network.
func (o *outcome) count(result fitness.Result) bool {
	o.evaluations++
	o.work += result.Work
	if result.Failure != "" {
		o.failures = append(o.failures, result.Failure)
	}
	return result.Failure == ""
}

func newCandidate(job fitness.Job, result fitness.Result, born int) persist.Candidate {
	candidate := persist.Candidate{
		ID: fmt.Sprintf("%08x", job.Seed>>32), Network: result.Network, Genes: job.Genes, Size: result.Size,
		Validation: result.Validation, Selection: result.Selection, Trend: result.Selection, Born: born,
	}
	if job.JudgeByFit {
		candidate.HeldOut = result.Validation.Loss
	}
	return candidate
}

// record adds outcomes to the totals and the archive of a new state. Test rows
// are scored only here, after every decision has been made.
func (s *Search) record(ctx context.Context, state *persist.State, outcomes []outcome) error {
	var children []persist.Candidate
	for _, lineage := range outcomes {
		children = append(children, lineage.children...)
	}
	archive, admitted := s.admit(state.Archive, children)
	due := s.dueFinishing(state.Generation, archive, admitted)
	finishing, err := s.learnValidation(ctx, state.Generation, due)
	if err != nil {
		return err
	}
	if len(admitted) > 0 {
		state.Improved = state.Generation
	}
	for _, champion := range due {
		champion.Test = fitness.AssessBy(champion.Validation.Metric, champion.Network, &s.Data.Schema, s.Data.Test)
		champion.Ranges = fitness.Ranges(champion.Network, s.Data.Train)
		state.Archive = archive
	}
	tallies := map[string]persist.Tally{}
	maps.Copy(tallies, state.Mutations)
	for _, lineage := range slices.Concat(outcomes, finishing) {
		state.Evaluations += lineage.evaluations
		state.Failures += len(lineage.failures)
		state.Reasons = state.Reasons.With(lineage.failures)
		state.Work += lineage.work
		for _, trial := range lineage.trials {
			for _, name := range trial.mutations {
				tallies[name] = trial.addTo(tallies[name])
			}
		}
	}
	state.Mutations = tallies
	return nil
}

func (t trial) addTo(tally persist.Tally) persist.Tally {
	tally.Tried++
	if t.survived {
		tally.Survived++
	}
	if t.improved {
		tally.Improved++
	}
	return tally
}
