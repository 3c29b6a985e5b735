package evolve

import (
	"cmp"
	"math"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// resolveFreshRows settles where a search gets more rows than it was given.
func (s *Settings) resolveFreshRows(data *dataset.Data) {
	schema := &data.Schema
	onlyIf := func(possible bool, setting *Switch) {
		*setting = cmp.Or(*setting, On)
		if !possible {
			*setting = Off
		}
	}
	onlyIf(s.Geometry == On && s.Objective.Augment == 0 && !data.Split.Reading.FirstRelease && fitness.UsualDistortions(schema) != fitness.Distortions{}, &s.AutoAugment)
	onlyIf(s.AutoAugment == On && !schema.IsSignal() && schema.Task == network.Classify && wiring.Teacher(schema, newRandom(0)) != nil, &s.Teacher)
	// A set that the user has put apart for validation stays apart.
	few := data.Validation.Rows < fewRows && !data.Exhaustive && !data.Split.Reading.FirstRelease
	if (few || schema.IsSignal()) && data.Split.Reading.Validation == "" {
		s.LearnValidation = cmp.Or(s.LearnValidation, On)
	}
	s.LearnValidation = cmp.Or(s.LearnValidation, Off)
}

// Distortions returns the usual ones of a resolved search, or none. It is no promise.
func (s Settings) Distortions(schema *network.Schema) fitness.Distortions {
	if s.AutoAugment != On {
		return fitness.Distortions{}
	}
	return fitness.UsualDistortions(schema)
}

// freshImages reports whether the search distorts images.
func (s *Search) freshImages() bool { return s.Settings.distortsImages(&s.Data.Schema) }

func (s Settings) distortsImages(schema *network.Schema) bool {
	return s.AutoAugment == On && !schema.IsSignal()
}

// judgesByFit reports whether a rung's stacks are too small to learn the training rows by heart, so that those can judge them.
// A graph of the same size does learn some.
func (s *Search) judgesByFit(rung int, family network.Family) bool {
	const rowsPerSize = 8
	return family == network.Stack && s.freshImages() && s.Data.Train.Rows >= rowsPerSize*s.Settings.Sizes[rung]
}

// evaluateCalmly trains a graph on fresh images at a rate that falls as the search ages. At the full
// rate a large one forgets in each cycle what the last had learned. A small one needs its long steps.
func (g *generation) evaluateCalmly(job fitness.Job, rung int) (fitness.Result, error) {
	const age, power, smallSize, least = 16, 0.6, 600, 0.2
	if g.countsConnections(job.Network.Family()) && g.freshImages() {
		job.Genes.Rate *= min(max(math.Pow(1+float64(g.number)/age, -power), smallSize/float64(g.Settings.Sizes[rung]), least), 1)
	}
	return g.Evaluator.Evaluate(g.ctx, job)
}

// lengthening is the factor on a generation's cycles. Short training tells a poor stack from
// a good one, but not a good one from the best. So an older search judges by longer cycles.
func (s *Search) lengthening(generation int, family network.Family) float64 {
	const doubledAt, most = 32, 32
	if family != network.Stack || s.Settings.AutoAugment != On {
		return 1
	}
	return min(1+float64(generation)/doubledAt, most)
}
