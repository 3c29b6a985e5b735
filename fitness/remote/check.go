package remote

import (
	"errors"
	"fmt"
	"math"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

const maxFailureLen = 4096

// maxResultLen bounds the encoded result of a job of that length. Training
// only ever takes connections away or moves them, so there is room to spare.
func maxResultLen(jobLen int) int { return 2*jobLen + 1<<20 }

// checkResult reports whatever shows that a result cannot have come from its job.
func checkResult(result fitness.Result, job fitness.Job, schema *network.Schema) error {
	for _, cost := range []float64{float64(result.Steps), result.Work, result.CPUSeconds, result.StepSeconds} {
		if cost < 0 || !finite(cost) {
			return fmt.Errorf("it has a cost of %v", cost)
		}
	}
	if result.Failure != "" {
		if result.Network != nil || len(result.Failure) > maxFailureLen {
			return errors.New("it is a malformed failure")
		}
		return nil
	}
	model := network.Model{Schema: *schema, Network: result.Network}
	if err := model.Validate(); err != nil {
		return err
	}
	score := result.Validation
	for _, figure := range []float64{result.Selection, score.Loss, score.LossError, score.Accuracy, score.BalancedAccuracy, score.F1, score.AUC, score.RMSE, score.MAE, score.R2} {
		if !finite(figure) {
			return fmt.Errorf("it has a score of %v", figure)
		}
	}
	switch size := pack.Measure(result.Network, schema); {
	case score.Task != schema.Task || score.Metric != job.Objective.Metric || min(score.Loss, score.Accuracy, result.Selection) < 0 || score.Accuracy > 1:
		return errors.New("its score is impossible")
	case size != result.Size:
		return fmt.Errorf("it claims the size %+v but has %+v", result.Size, size)
	case !job.Limit.Admits(size):
		return fmt.Errorf("its size %+v is over the limit", size)
	}
	return nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
