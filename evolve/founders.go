package evolve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
	"github.com/coppice/coppice/persist"
)

const (
	// founderLines is how many networks of a family go down the ladder side by side.
	founderLines = 2
	// founderCycles is the length of a stage, in cycles.
	founderCycles = 2
	// stageCut is the most that one stage of pruning divides a size by.
	stageCut = 4
	// unfounded is the loss of a founder borrowed from another rung, which any child beats.
	unfounded = math.MaxFloat32
)

// line is one family's pass down the ladder, which leaves a founder at each rung.
type line struct {
	*Search
	family network.Family
	// Lines from founderLines on repeat the first ones without a table's derived inputs.
	number int
	net    *network.Network
	outcome
	founders map[int]persist.Candidate
}

// found trains the founders and returns generation 0.
func (s *Search) found(ctx context.Context) (*persist.State, error) {
	var lines []*line
	var group errgroup.Group
	for _, family := range s.Settings.Families {
		if family == network.Stack {
			continue // Stacks race.
		}
		count := min(founderLines, s.Settings.Members)
		if family != s.Settings.Families[0] {
			count = 1
		}
		for number := range count {
			lines = append(lines, &line{family: family, number: number})
			// Derived inputs can overfit, which pruning on the training rows cannot see but selection can.
			if family == network.Graph && len(s.Data.Schema.Derived) > 0 {
				lines = append(lines, &line{family: family, number: founderLines + number})
			}
		}
	}
	for _, l := range lines {
		l.Search, l.founders = s, map[int]persist.Candidate{}
		group.Go(func() error { return l.descend(ctx) })
	}
	races := make([][]*line, len(s.Settings.Sizes))
	for rung := 0; rung < len(races) && slices.Contains(s.Settings.Families, network.Stack); rung++ {
		group.Go(func() (err error) {
			races[rung], err = s.race(ctx, rung)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	lines = append(lines, slices.Concat(races...)...)
	state := &persist.State{}
	var outcomes []outcome
	for _, l := range lines {
		outcomes = append(outcomes, l.outcome)
	}
	s.record(state, outcomes)
	for rung := range s.Settings.Sizes {
		founders := nearestFounders(lines, rung, len(s.Settings.Sizes))
		if len(founders) == 0 {
			return nil, fmt.Errorf("every founder failed: %s; lower training.rate, or look for extreme values in the data", lines[0].failures[0])
		}
		members := make([]persist.Candidate, s.Settings.Members)
		for place := range members {
			members[place] = founders[place*len(founders)/len(members)]
		}
		seatStacks(members, races[rung], rung)
		state.Rungs = append(state.Rungs, members)
	}
	return state, nil
}

// nearestFounders returns a rung's founders of its leading family, the best
// first. If all failed it returns the nearest rung's.
func nearestFounders(lines []*line, rung, rungs int) (founders []persist.Candidate) {
	for distance := 0; distance < rungs && len(founders) == 0; distance++ {
		for _, l := range lines {
			for _, other := range slices.Compact([]int{rung - distance, rung + distance}) {
				if founder, found := l.founders[other]; found {
					if other != rung {
						founder.Selection, founder.Trend = unfounded, unfounded
					}
					founders = append(founders, founder)
				}
			}
		}
	}
	slices.SortStableFunc(founders, func(a, b persist.Candidate) int { return cmp.Compare(a.Selection, b.Selection) })
	return slices.DeleteFunc(slices.Clone(founders), func(founder persist.Candidate) bool {
		return founder.Network.Family() != founders[0].Network.Family()
	})
}

// descend cuts a network down the ladder in stages. Each stage is a job of its
// own, so an interruption loses only the one in flight.
func (l *line) descend(ctx context.Context) error {
	steps := founderCycles * l.Settings.CycleSteps
	for rung := len(l.Settings.Sizes) - 1; rung >= 0; rung-- {
		l.net = l.startFor(rung)
		if l.net == nil {
			return nil
		}
		limit, fixed := l.Settings.limit(rung), l.net.Lower(nil).MixerConnections()
		goal := l.Settings.connectionsIn(limit.Size)
		if limit.Measure == network.ByConnections {
			goal -= fixed
		}
		for _, size := range stagesBetween(l.net.Connections()-fixed, goal) {
			if _, err := l.train(ctx, rung, fitness.Limit{Measure: network.ByConnections, Size: fixed + size}, steps); err != nil {
				return err
			}
		}
		// A graph is rounded only once it is near its size.
		l.net = l.Settings.Quantised(l.net)
		founder, err := l.train(ctx, rung, limit, steps)
		if err != nil {
			return err
		}
		if founder != nil {
			l.founders[rung], l.children = *founder, append(l.children, *founder)
		}
	}
	return nil
}

// train takes the line's network through one stage. It returns nil if that failed.
func (l *line) train(ctx context.Context, rung int, limit fitness.Limit, steps int) (*persist.Candidate, error) {
	job := fitness.Job{
		Seed: derive(l.Settings.Seed, "founder "+string(l.family), l.number, l.evaluations), Network: l.net,
		Genes: l.genes(rung), Objective: l.Settings.Objective, Limit: limit, Steps: steps,
	}
	result, err := l.Evaluator.Evaluate(ctx, job)
	if err != nil || !l.count(result) {
		return nil, err
	}
	l.net = result.Network
	candidate := newCandidate(job, result, 0)
	return &candidate, nil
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

// startFor returns the network that a rung's founder is cut from, or nil if
// none of the line's family fits.
func (l *line) startFor(rung int) *network.Network {
	ancestor := l.ancestorFor(rung)
	if ancestor == nil {
		return families[l.family].founder(l, rung, l.wiringRandom(rung))
	}
	// It may come from a run that shared weights. If this one does, it ties them again.
	ancestor = ancestor.Clone()
	ancestor.Untie()
	for _, weight := range ancestor.Weights() {
		weight.Threshold = 0
	}
	return ancestor
}

func (l *line) wiringRandom(rung int) *rand.Rand {
	return newRandom(derive(l.Settings.Seed, "wiring "+string(l.family), l.number, rung))
}

// ancestorFor returns the largest ancestor of the line's family that fits a
// rung. If none does, the top rung takes the smallest graph, to cut it down.
func (l *line) ancestorFor(rung int) *network.Network {
	size := func(net *network.Network) int { return pack.Measure(net, &l.Data.Schema).By(l.Settings.SizeBy) }
	var ancestors []*network.Network
	for _, ancestor := range l.Ancestors {
		net := l.Settings.Quantised(ancestor)
		if net != nil && net.Family() == l.family && (len(net.Groups) == 0 || l.Settings.Tying == On) {
			ancestors = append(ancestors, net)
		}
	}
	slices.SortStableFunc(ancestors, func(a, b *network.Network) int { return size(a) - size(b) })
	for place, ancestor := range slices.Backward(ancestors) {
		if size(ancestor) <= l.Settings.Sizes[rung] || place == 0 && l.net == nil && prunable(ancestor) {
			return ancestor
		}
	}
	return nil
}
