package fitness

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// Metric names the figure of a Score by which networks are ranked.
type Metric string

// The metrics.
const (
	// ByLoss is the loss that training lowers, which may be weighted or your own.
	ByLoss     Metric = "loss"
	ByAccuracy Metric = "accuracy"
	ByBalanced Metric = "balanced"
	ByF1       Metric = "f1"
	ByAUC      Metric = "auc"
	ByLogLoss  Metric = "logloss"
	ByRMSE     Metric = "rmse"
	ByMAE      Metric = "mae"
	ByR2       Metric = "r2"
)

var metrics = map[network.Task][]Metric{
	network.Classify: {ByAccuracy, ByBalanced, ByF1, ByAUC, ByLogLoss, ByLoss},
	network.Regress:  {ByRMSE, ByMAE, ByR2, ByLoss},
}

// Check says why a metric does not suit some data.
func (m Metric) Check(data *dataset.Data) error {
	schema := &data.Schema
	switch {
	case !slices.Contains(metrics[schema.Task], m):
		return fmt.Errorf("--metric is %q, but the task is to %s; use one of %v", m, schema.Task, metrics[schema.Task])
	case m == ByAUC && len(schema.Classes) != 2:
		return fmt.Errorf("--metric auc needs two classes, and the data has %d; use balanced or f1", len(schema.Classes))
	case m == ByAUC && slices.Contains(ClassCounts(schema, data.Validation), 0):
		return errors.New("--metric auc needs both classes among the validation rows; give more rows of each")
	}
	return nil
}

// isHeadline reports whether the metric is a share from 0 to 1, and so its scores' Headline.
func (m Metric) isHeadline() bool {
	return m == ByAccuracy || m == ByBalanced || m == ByF1 || m == ByAUC
}

// By returns the score as it would be ranked and quoted under another metric.
func (s Score) By(metric Metric) Score {
	s.Metric = metric
	return s
}

// Cost is the figure of the score's metric, turned so that lower is better.
func (s Score) Cost() float64 {
	switch {
	case s.Metric.isHeadline():
		return 1 - s.Headline()
	case s.Metric == ByMAE:
		return s.MAE
	case s.Metric == ByRMSE, s.Metric == ByR2:
		return s.RMSE * s.RMSE
	}
	return s.Loss
}

// Compare puts the better of two scores first. The loss settles a tie in their metric.
func (s Score) Compare(other Score) int {
	return cmp.Or(cmp.Compare(s.Cost(), other.Cost()), cmp.Compare(s.Loss, other.Loss))
}
