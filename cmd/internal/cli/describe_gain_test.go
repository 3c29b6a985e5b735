package cli

import (
	"strings"
	"testing"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

func TestGainLooksAtTheLaterHalfOfTheWork(t *testing.T) {
	for want, losses := range map[string][]float64{
		"too early": {0.5},
		"yes: the later half of the work took 25%": {0.9, 0.4, 0.35, 0.3},
		"no:": {0.9, 0.4, 0.4, 0.396},
	} {
		s := &run.Snapshot{}
		s.Settings.Sizes = []int{100}
		for i, loss := range losses {
			s.History = append(s.History, &persist.Point{Work: float64(i + 1), Rungs: []persist.RungPoint{{Best: fitness.Score{Loss: loss}}}})
		}
		if got := describeGain(s); !strings.HasPrefix(got, want) {
			t.Errorf("%v gave %q, want %q", losses, got, want)
		}
	}
}
