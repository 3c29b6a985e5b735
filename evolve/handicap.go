package evolve

import (
	"math"

	"github.com/coppice/coppice/persist"
)

// Distortions mostly help, yet on few validation rows a network that goes without them often wins by luck.
// So races and the archive ask more of it.

// lack is the share of the usual distortions that a candidate goes without, or zero where rows are many.
func (s *Search) lack(candidate persist.Candidate) float64 {
	if s.Data.Validation.Rows >= fewRows {
		return 0
	}
	usual, kinds, lacking := s.Settings.Distortions(&s.Data.Schema), 0.0, 0.0
	for i, strength := range usual.Strengths() {
		if *strength > 0 {
			kinds, lacking = kinds+1, lacking+max(1 - *candidate.Genes.Distortions.Strengths()[i] / *strength, 0)
		}
	}
	return lacking / max(kinds, 1)
}

// handicapped is a candidate's loss, with up to two margins added for its lack. Easy rows can all
// be got right at a loss of zero, so the margins are of the loss with one more row that is undecided.
func (s *Search) handicapped(candidate persist.Candidate) float64 {
	loss := candidate.Validation.Loss
	return loss + s.margins(loss+math.Ln2/float64(s.Data.Validation.Rows), 2*s.lack(candidate))
}
