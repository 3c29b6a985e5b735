package fitness

import (
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network/kernel"
)

// fitWeight is the fit's part in a selection loss. The rest is the validation rows', which alone see the arithmetic that ships.
const fitWeight = 0.8

// fit is the loss of the training rows while a cycle settles, each taken just before the network
// learns from it. A network that is too small to learn them by heart does as well on new rows,
// and these are many times more than the validation rows and cost next to nothing.
type fit struct {
	total  float64
	rows   int
	scores []kernel.Lane
	losses []float64
}

func (t *trainer) measureFit(outputs []kernel.Lane, tile *dataset.Tile) {
	f := &t.fit
	f.scores = append(f.scores[:0], outputs...)
	f.losses = t.loss.rowLosses(f.losses[:0], f.scores, tile)
	for _, loss := range f.losses {
		f.total += loss
	}
	f.rows += tile.Rows
}

func (f *fit) blend(validation float64) float64 {
	if f.rows == 0 {
		return validation
	}
	return float64(fitWeight*f.total/float64(f.rows)) + float64((1-fitWeight)*validation)
}
