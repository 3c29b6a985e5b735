package fitness

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// checkpointShare is the most of a job's work that scoring checkpoints may take.
const checkpointShare = 0.05

// finish trains to the end of the cycle, and goes back to the checkpoint with
// the lowest validation loss if the job asks for checkpoints.
func (t *trainer) finish(ctx context.Context) error {
	start, price := t.progress(), scoreWork(t.engine, t.data)
	work := cmp.Or(t.job.Work, math.Inf(1))
	if t.job.Steps > 0 {
		work = min(work, float64(t.job.Steps)*t.stepWork)
	}
	count := min(t.job.Checkpoints, int(checkpointShare*work/price))
	// The state of a quantised network is more than its parameters.
	if count < 2 || t.quantised() {
		return t.train(ctx, 1, 0)
	}
	best, bestLoss := slices.Clone(t.engine.Parameters), math.Inf(1)
	for left := count - 1; left >= 0; left-- {
		if err := t.train(ctx, 1-(1-start)*float64(left)/float64(count), 0); err != nil {
			return err
		}
		validation := predict(t.engine, t.data.Validation, t.loss)
		gain := validation.fitGain(selectionRows(t.data))
		if loss := stat.Mean(validation.losses(gain, t.data.Validation.Rows), nil); loss < bestLoss {
			bestLoss = loss
			copy(best, t.engine.Parameters)
		}
		t.work += price
	}
	copy(t.engine.Parameters, best)
	return nil
}
