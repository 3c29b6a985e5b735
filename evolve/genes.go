package evolve

import (
	"math"
	"slices"

	"github.com/coppice/coppice/evolve/internal/mutate"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

const (
	// ratedSize is the connections of a graph that trains at the rate as it is set.
	ratedSize = 2000
	// Normalised kernels train best at this many times that rate.
	stackRate = 2.5
	// Founders on images get at most mostDropout, and that only from fineSide pixels a side.
	mostDropout, fineSide = 0.2, 16
	// proof is the margins by which new genes must lead at the end of their grace.
	// With less, luck lets bad genes take over a rung, and nothing drives them out.
	proof = 2
)

// suited scales the rate to a rung. The units of a small graph read few
// sources, and so gain from long steps that would upset those of a large one.
func (s *Search) suited(genes fitness.Genes, rung int, family network.Family) fitness.Genes {
	if s.countsConnections(family) {
		genes.Rate *= min(max(math.Sqrt(ratedSize/float64(s.Settings.Sizes[rung])), 0.75), 2)
	}
	if family == network.Stack && genes.Optimizer == fitness.Adam {
		genes.Rate *= stackRate
	}
	genes.Distortions = s.Settings.Distortions(&s.Data.Schema)
	return genes
}

// genes returns those of a rung's founder. Dropout pays where networks overfit
// and inputs can stand in for one another. Pixels can, the more so the finer the
// image, so there a graph gets it in proportion to its size. Elsewhere the second founding tries it.
func (f *founding) genes(rung int) fitness.Genes {
	if f.inherited != nil {
		return *f.inherited
	}
	genes := f.suited(f.Settings.Training, rung, f.family)
	switch {
	case f.family == network.Stack && !f.judgesByFit(rung, f.family):
		genes.Distortions = mutate.DrawDistortions(genes.Distortions, f.number, newRandom(derive(f.Settings.Seed, "distortions", f.number)))
	case f.family != network.Stack && f.freshImages() && f.number%sideBySide > 0:
		genes.Distortions = fitness.Distortions{}
	}
	switch schema := &f.Data.Schema; {
	case genes.Dropout > 0, f.Data.Exhaustive, schema.IsSignal() && f.Settings.AutoAugment == On:
	case genes.Distortions.Share > 0, f.family == network.Stack && f.freshImages():
	case schema.IsImage() && f.countsConnections(f.family):
		most := mostDropout * min(math.Sqrt(float64(schema.Shape.Len()))/fineSide, 1)
		genes.Dropout = min(3*float64(f.Settings.Sizes[rung])/float64(f.Data.Train.Rows), most)
	case f.number%sideBySide > 0:
		genes.Dropout = 0.1
	}
	return genes
}

// countsConnections reports whether a rung's size is about the weights of a family's networks.
func (s *Search) countsConnections(family network.Family) bool {
	return family == network.Graph && s.Settings.SizeBy == network.ByConnections
}

// triesGenes reports whether a member is in its grace with other genes than one of its family.
func (g *generation) triesGenes(m, other *member) bool {
	return m.Grace >= g.number && m.Genes != other.Genes && m.Network.Family() == other.Network.Family()
}

// judgeGenes ends the trial of any member whose grace has just run out. Its
// family takes its genes if they are proven, and otherwise it takes theirs.
func (g *generation) judgeGenes(members []*member) {
	for _, tried := range members {
		if tried.Grace == 0 || tried.Grace != g.number-1 {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(members), func(other *member) bool {
			return other == tried || other.Network.Family() != tried.Network.Family()
		})
		if len(others) > 0 && !g.behind(others[0].Outlook(), tried.Outlook(), proof) {
			tried.Genes = others[0].Genes
			if tried.HeldOut > 0 {
				// Genes that overfit leave a fit that flatters, so the network goes with them.
				*tried = *others[0]
			}
			continue
		}
		for _, other := range others {
			other.Genes = tried.Genes
		}
	}
}

// adapted gives a migrant the genes of its new rung, since genes suit a size.
func (g *generation) adapted(migrant persist.Candidate, rung int) persist.Candidate {
	for _, native := range g.parents.Rungs[rung] {
		if onTrial := native.Grace >= max(g.number-1, 1); !onTrial && native.Network.Family() == migrant.Network.Family() {
			migrant.Genes = native.Genes
			break
		}
	}
	return migrant
}
