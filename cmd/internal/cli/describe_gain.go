package cli

import (
	"fmt"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/evolve/run"
)

// leastGain is the share of its loss that a rung must lose to count as gaining.
const leastGain = 0.02

// gain is the most that the later half of a search's work has taken off any rung's validation loss.
type gain struct {
	share float64
	size  int
}

// gainOf reports false for a search that is still too young to say.
func gainOf(s *run.Snapshot) (g gain, known bool) {
	if len(s.History) == 0 {
		return g, false
	}
	now := s.History[len(s.History)-1]
	then := s.History[0]
	for _, point := range s.History {
		if point.Work <= now.Work/2 {
			then, known = point, true
		}
	}
	for rung, before := range then.Rungs {
		// A loss that is all but zero can halve again and again, and mean nothing.
		fall := before.Best.Loss - now.Rungs[rung].Best.Loss
		if share := fall / before.Best.Loss; fall > before.Best.LossError/10 && share > g.share {
			g = gain{share, s.Settings.Sizes[rung]}
		}
	}
	return g, known
}

func (g gain) gaining() bool { return g.share >= leastGain }

func describeGain(s *run.Snapshot) string {
	switch g, known := gainOf(s); {
	case !known:
		return "too early to say"
	case g.gaining():
		return fmt.Sprintf("yes: the later half of the work took %.0f%% off the validation loss at %s", 100*g.share, words.Sized(g.size, s.Settings.SizeBy))
	}
	return fmt.Sprintf("no: the later half of the work took under %.0f%% off the validation loss at every size", 100*leastGain)
}
