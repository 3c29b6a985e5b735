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
	// sideBySide is how many sorts of founder a family has, and how many stacks finish a race.
	sideBySide = 2
	// From clusterWidth on, each rung has foundings of its own. That is more work, but far less waiting.
	clusterWidth = 64
	// founderCycles is the length of a stage, in cycles.
	founderCycles = 2
	// stageCut is the most that one stage of pruning divides a size by.
	stageCut = 4
	// unfounded is the loss of a founder borrowed from another rung, which any child beats.
	unfounded = math.MaxFloat32
)

// founding is one family's pass down the ladder, which leaves a founder at each rung.
type founding struct {
	*Search
	family network.Family
	number int
	// A descent goes from the rung at the top to the one at the bottom.
	top, bottom int
	net         *network.Network
	// born is the generation of a later race. An entrant that has a parent has inherited its genes, and undergone mutations.
	born      int
	inherited *fitness.Genes
	mutations []string
	outcome
	founders map[int]persist.Candidate
}

func (s *Search) newFounding(family network.Family, number int) *founding {
	return &founding{Search: s, family: family, number: number, founders: map[int]persist.Candidate{}}
}

// descents plans the foundings of every family but stacks, which race. There is one for each member, so that
// a search starts as wide as it goes on. Beside a race, which is wide already, two are enough.
func (s *Search) descents() (foundings []*founding) {
	rungs, spans := len(s.Settings.Sizes), 1
	if s.Settings.Width() >= clusterWidth {
		spans = rungs
	}
	for _, family := range s.Settings.Families {
		count := s.Settings.Members
		switch {
		case family == network.Stack:
			count = 0
		case family != s.Settings.Families[0]:
			count = 1
		case slices.Contains(s.Settings.Families, network.Stack):
			count = min(count, sideBySide)
		}
		for i := range spans * count {
			numbers := []int{i}
			// Derived inputs can overfit, which pruning on the training rows cannot see but selection can.
			if family == network.Graph && len(s.Data.Schema.Derived) > 0 && count < 2*sideBySide {
				first := i + i/sideBySide*sideBySide
				numbers = []int{first, first + sideBySide}
			}
			for _, number := range numbers {
				f := s.newFounding(family, number)
				f.bottom, f.top = i/count, i/count+rungs-spans
				foundings = append(foundings, f)
			}
		}
	}
	return foundings
}

// isPlain reports whether a founding goes without a table's derived inputs, as every other two do.
func (f *founding) isPlain() bool { return f.number/sideBySide%2 == 1 }

// found trains the founders and returns generation 0.
func (s *Search) found(ctx context.Context) (*persist.State, error) {
	genes, outcomes, err := s.restrained(ctx)
	if err != nil {
		return nil, err
	}
	founder := *s
	founder.Settings.Training = genes
	foundings := founder.descents()
	var group errgroup.Group
	for _, f := range foundings {
		group.Go(func() error { return f.descend(ctx) })
	}
	races := make([][]*founding, len(s.Settings.Sizes))
	for rung := 0; rung < len(races) && slices.Contains(s.Settings.Families, network.Stack); rung++ {
		group.Go(func() error {
			races[rung] = s.newDesigns(0, rung)
			return s.race(ctx, rung, races[rung])
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	foundings = append(foundings, slices.Concat(races...)...)
	state := &persist.State{}
	for _, f := range foundings {
		outcomes = append(outcomes, f.outcome)
	}
	if err := s.record(ctx, state, outcomes); err != nil {
		return nil, err
	}
	for rung := range s.Settings.Sizes {
		founders := nearestFounders(foundings, rung, len(s.Settings.Sizes))
		if len(founders) == 0 {
			return nil, fmt.Errorf("every founder failed: %s; lower training.rate, or look for extreme values in the data", foundings[0].failures[0])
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
func nearestFounders(foundings []*founding, rung, rungs int) (founders []persist.Candidate) {
	for distance := 0; distance < rungs && len(founders) == 0; distance++ {
		for _, f := range foundings {
			for _, other := range slices.Compact([]int{rung - distance, rung + distance}) {
				if founder, found := f.founders[other]; found {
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
func (f *founding) descend(ctx context.Context) error {
	steps := founderCycles * f.Settings.CycleSteps
	for rung := f.top; rung >= f.bottom; rung-- {
		f.net = f.startFor(rung)
		if f.net == nil {
			return nil
		}
		limit, fixed := f.Settings.limit(rung), f.net.Lower(nil).MixerConnections()
		goal := f.Settings.connectionsIn(limit.Size)
		if limit.Measure == network.ByConnections {
			goal -= fixed
		}
		for _, size := range stagesBetween(f.net.Connections()-fixed, goal) {
			if _, err := f.train(ctx, rung, fitness.Limit{Measure: network.ByConnections, Size: fixed + size}, steps); err != nil {
				return err
			}
		}
		// A graph is rounded only once it is near its size.
		f.net = f.Settings.Quantised(f.net)
		if err := f.trainFounder(ctx, rung, steps); err != nil {
			return err
		}
	}
	return nil
}

// trainFounder trains the network to a rung's limit and, unless that fails, makes it the rung's founder.
func (f *founding) trainFounder(ctx context.Context, rung, steps int) error {
	delete(f.founders, rung)
	founder, err := f.train(ctx, rung, f.Settings.limit(rung), steps)
	if founder != nil {
		f.founders[rung], f.children = *founder, append(f.children, *founder)
	}
	return err
}

// train takes the founding's network through one stage. It returns nil if that failed.
func (f *founding) train(ctx context.Context, rung int, limit fitness.Limit, steps int) (*persist.Candidate, error) {
	job := fitness.Job{
		Seed: derive(f.Settings.Seed, "founder "+string(f.family), f.number, f.evaluations), Network: f.net,
		Genes: f.genes(rung), Objective: f.Settings.Objective, Limit: limit, Steps: steps, JudgeByFit: f.judgesByFit(rung, f.family),
	}
	result, err := f.Evaluator.Evaluate(ctx, job)
	if err != nil || !f.count(result) {
		return nil, err
	}
	f.net = result.Network
	candidate := newCandidate(job, result, f.born)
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
// none of the founding's family fits.
func (f *founding) startFor(rung int) *network.Network {
	ancestor := f.ancestorFor(rung)
	if ancestor == nil {
		return families[f.family].founder(f, rung, f.wiringRandom(rung))
	}
	// It may come from a run that shared weights. If this one does, it ties them again.
	ancestor = ancestor.Clone()
	ancestor.Untie()
	for _, weight := range ancestor.Weights() {
		weight.Threshold = 0
	}
	return ancestor
}

func (f *founding) wiringRandom(rung int) *rand.Rand {
	return newRandom(derive(f.Settings.Seed, "wiring "+string(f.family), f.number, rung))
}

// ancestorFor returns the largest ancestor of the founding's family that fits a
// rung. If none does, the top rung takes the smallest graph, to cut it down.
func (f *founding) ancestorFor(rung int) *network.Network {
	size := func(net *network.Network) int { return pack.Measure(net, &f.Data.Schema).By(f.Settings.SizeBy) }
	var ancestors []*network.Network
	for _, ancestor := range f.Ancestors {
		net := f.Settings.Quantised(ancestor)
		if net != nil && net.Family() == f.family && (len(net.Groups) == 0 || f.Settings.Tying == On) {
			ancestors = append(ancestors, net)
		}
	}
	slices.SortStableFunc(ancestors, func(a, b *network.Network) int { return size(a) - size(b) })
	for place, ancestor := range slices.Backward(ancestors) {
		if size(ancestor) <= f.Settings.Sizes[rung] || place == 0 && f.net == nil && prunable(ancestor) {
			return ancestor
		}
	}
	return nil
}
