package evolve

import (
	"math"
	"testing"

	"github.com/coppice/coppice/persist"
)

func TestTournamentsFavourLowTrendsAndReturnCopies(t *testing.T) {
	const draws = 3000
	var members []*member
	for _, trend := range []float64{2, 0, 1} {
		members = append(members, &member{Candidate: persist.Candidate{Trend: trend}})
	}
	for contestants, shares := range map[int][3]float64{1: {1. / 3, 1. / 3, 1. / 3}, 2: {2. / 3, 1. / 3, 0}, 9: {1, 0, 0}} {
		random := newRandom(1)
		var wins [3]float64
		for range draws {
			winner := tournament(members, contestants, random)
			wins[int(winner.Trend)]++
			winner.Trend = -1
		}
		for trend, share := range shares {
			if math.Abs(wins[trend]/draws-share) > 0.04 {
				t.Errorf("%d contestants: the wins by trend are %v", contestants, wins)
			}
		}
	}
}
