package evolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

// outcome is what one lineage did in a generation. Lineages run at once, so
// each keeps its own, and advance adds them up in a fixed order.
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
	return persist.Candidate{
		ID: fmt.Sprintf("%08x", job.Seed>>32), Network: result.Network, Genes: job.Genes, Size: result.Size,
		Validation: result.Validation, Selection: result.Selection, Trend: result.Selection, Born: born,
	}
}

// ranked returns the lineages' survivors, the best first.
func ranked(outcomes []outcome) []persist.Candidate {
	survivors := make([]persist.Candidate, len(outcomes))
	for place, lineage := range outcomes {
		survivors[place] = lineage.survivor
	}
	slices.SortStableFunc(survivors, func(a, b persist.Candidate) int { return cmp.Compare(a.Trend, b.Trend) })
	return survivors
}

// advance returns the state that follows from a generation's outcomes.
func (s *Search) advance(before *persist.State, outcomes [][]outcome) *persist.State {
	state := *before
	state.Generation++
	state.Rungs = make([][]persist.Candidate, len(outcomes))
	for rung := range outcomes {
		state.Rungs[rung] = ranked(outcomes[rung])
	}
	s.record(&state, slices.Concat(outcomes...))
	return &state
}

// record adds outcomes to the totals and the archive of a new state.
func (s *Search) record(state *persist.State, outcomes []outcome) {
	operators := map[string]persist.Tally{}
	maps.Copy(operators, state.Operators)
	var children []persist.Candidate
	for _, lineage := range outcomes {
		state.Evaluations += lineage.evaluations
		state.Failures += len(lineage.failures)
		state.Reasons = state.Reasons.With(lineage.failures)
		state.Work += lineage.work
		children = append(children, lineage.children...)
		for _, trial := range lineage.trials {
			for _, name := range trial.mutations {
				operators[name] = trial.addTo(operators[name])
			}
		}
	}
	state.Operators = operators
	if archive, changed := s.admit(state.Archive, children); changed {
		state.Archive, state.Improved = archive, state.Generation
	}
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
