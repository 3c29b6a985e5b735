package evolve_test

import (
	"math/rand/v2"
	"testing"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness/dataset"
)

func TestOnlyANoisyTableGetsRestrainedFounders(t *testing.T) {
	for noise, want := range map[float64]bool{0: false, 2: true} {
		random := rand.New(rand.NewPCG(1, 1))
		rows, targets := make([][]float64, 250), make([]float64, 250)
		for i := range rows {
			for range 8 {
				rows[i] = append(rows[i], random.NormFloat64())
			}
			targets[i] = rows[i][0] - rows[i][1] + rows[i][2]/2 + noise*random.NormFloat64()
		}
		data := fromRows(t, "sums", rows, targets, dataset.Reading{})
		search := newSearch(t, data, 2, func(s *evolve.Settings) { s.Sizes = []int{150} })
		if genes := evolveTo(t, search, nil, 0).Rungs[0][0].Genes; (genes.Dropout > 0.1) != want {
			t.Errorf("with a noise of %v the founders have %+v", noise, genes)
		}
	}
}
