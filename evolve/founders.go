package evolve

import (
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
	"github.com/coppice/coppice/persist"
)

const (
	// founderLines is how many networks are pruned down the ladder side by side.
	founderLines = 2
	// stageCut is the most that one stage of pruning divides a size by.
	stageCut = 4
	// mostFounderConnections keeps the first stage to seconds on wide data.
	mostFounderConnections = 250_000
)

// line is one pass down the ladder, with a founder for each rung that it reached.
type line struct {
	outcome
	founders map[int]persist.Candidate
}

// found trains the founders and returns generation 0.
func (s *Search) found(ctx context.Context) (*persist.State, error) {
	lines := make([]line, min(founderLines, s.Settings.Members))
	var group errgroup.Group
	for number := range lines {
		group.Go(func() (err error) {
			lines[number], err = s.pruneLine(ctx, number)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	state := &persist.State{}
	var outcomes []outcome
	for _, line := range lines {
		outcomes = append(outcomes, line.outcome)
	}
	s.record(state, outcomes)
	for rung := range s.Settings.Sizes {
		founders := nearestFounders(lines, rung, len(s.Settings.Sizes))
		if len(founders) == 0 {
			return nil, fmt.Errorf("every founder failed: %s; lower training.rate, or look for extreme values in the data", lines[0].failures[0])
		}
		members := make([]outcome, s.Settings.Members)
		for place := range members {
			members[place].survivor = founders[place%len(founders)]
		}
		state.Rungs = append(state.Rungs, ranked(members))
	}
	return state, nil
}

// nearestFounders returns a rung's founders or, if they all failed, those of
// the nearest rung, with a loss that any child will beat.
func nearestFounders(lines []line, rung, rungs int) (founders []persist.Candidate) {
	for distance := 0; distance < rungs && len(founders) == 0; distance++ {
		for _, line := range lines {
			for _, other := range slices.Compact([]int{rung - distance, rung + distance}) {
				if founder, found := line.founders[other]; found {
					if other != rung {
						founder.Selection, founder.Trend = math.MaxFloat32, math.MaxFloat32
					}
					founders = append(founders, founder)
				}
			}
		}
	}
	return founders
}

// pruneLine cuts one network down the ladder in stages. Each stage is a job of
// its own, so an interruption loses only the one in flight.
func (s *Search) pruneLine(ctx context.Context, number int) (line, error) {
	result := line{founders: map[int]persist.Candidate{}}
	net := s.firstNetwork(number)
	stage := 0
	train := func(limit fitness.Limit) (candidate persist.Candidate, trained bool, err error) {
		stage++
		job := fitness.Job{
			Seed: derive(s.Settings.Seed, "founder", number, stage), Network: net, Genes: s.Settings.Training,
			Objective: s.Settings.Objective, Limit: limit, Steps: s.Settings.CycleSteps,
		}
		evaluated, err := s.Evaluator.Evaluate(ctx, job)
		if err != nil || !result.count(evaluated) {
			return candidate, false, err
		}
		net = evaluated.Network
		return newCandidate(job, evaluated, 0), true, nil
	}
	for rung := len(s.Settings.Sizes) - 1; rung >= 0; rung-- {
		if ancestor := s.ancestorFor(rung); ancestor != nil {
			net = ancestor
		}
		limit := s.limit(rung)
		for _, connections := range stagesBetween(net.Connections(), s.Settings.connectionsIn(limit.Size)) {
			if _, _, err := train(fitness.Limit{Measure: network.ByConnections, Size: connections}); err != nil {
				return result, err
			}
		}
		founder, trained, err := train(limit)
		if err != nil {
			return result, err
		}
		if trained {
			result.founders[rung], result.children = founder, append(result.children, founder)
		}
	}
	return result, nil
}

// stagesBetween returns the sizes to stop at on the way down to a goal, which is not among them.
func stagesBetween(start, goal int) []int {
	ratio := float64(start) / float64(max(goal, 1))
	if ratio <= stageCut {
		return nil
	}
	count := math.Ceil(math.Log(ratio) / math.Log(stageCut))
	var sizes []int
	for stage := 1.0; stage < count; stage++ {
		sizes = append(sizes, int(float64(start)/math.Pow(ratio, stage/count)))
	}
	return sizes
}

// firstNetwork returns the untrained network that a line starts from. It has
// about as many units as the largest rung can put to use.
func (s *Search) firstNetwork(number int) *network.Network {
	schema := &s.Data.Schema
	random := newRandom(derive(s.Settings.Seed, "wiring", number))
	if s.Settings.Start == Minimal {
		return wiring.Dense(schema, nil, random)
	}
	largest := s.Settings.connectionsIn(slices.Max(s.Settings.Sizes))
	width := min(int(2.5*math.Sqrt(float64(largest))), 300, mostFounderConnections/len(schema.Encodings()))
	width = max(width, 8)
	return wiring.Dense(schema, []int{width, max(width/2, min(schema.Outputs(), 100))}, random)
}

// ancestorFor returns the largest ancestor that fits a rung. If none does, the
// top rung takes the smallest, and the others carry on from the rung above.
func (s *Search) ancestorFor(rung int) *network.Network {
	size := func(net *network.Network) int { return pack.Measure(net, &s.Data.Schema).By(s.Settings.SizeBy) }
	ancestors := slices.SortedStableFunc(slices.Values(s.Ancestors), func(a, b *network.Network) int { return size(a) - size(b) })
	for place, ancestor := range slices.Backward(ancestors) {
		if size(ancestor) <= s.Settings.Sizes[rung] || place == 0 && rung == len(s.Settings.Sizes)-1 {
			return ancestor
		}
	}
	return nil
}
