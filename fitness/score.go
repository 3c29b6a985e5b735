package fitness

import (
	"encoding/json"

	"github.com/coppice/coppice/network"
)

// Score is how well a network predicts a set of rows.
type Score struct {
	Task network.Task `json:"task"`
	// Loss is the mean cross-entropy, or the mean squared error in the
	// target's own units. LossError is its standard error, over groups where rows come in groups.
	Loss      float64 `json:"loss"`
	LossError float64 `json:"loss_error"`
	Accuracy  float64 `json:"accuracy"`
	// BalancedAccuracy is the mean of the accuracies on each class present.
	BalancedAccuracy float64 `json:"balanced_accuracy"`
	// F1 is the mean of the classes' F1 scores.
	F1 float64 `json:"f1,omitzero"`
	// AUC is the area under the ROC curve, which only rows of two classes have.
	AUC    float64 `json:"auc,omitzero"`
	HasAUC bool    `json:"has_auc,omitzero"`
	RMSE   float64 `json:"rmse"`
	MAE    float64 `json:"mae,omitzero"`
	R2     float64 `json:"r2"`
	// Rows is how many were scored. It is 0 in scores that the first release made.
	Rows int `json:"rows,omitzero"`
	// Metric is what the score is ranked by. It is empty in runs of the first
	// release, which go by the loss and may lack F1, AUC and MAE.
	Metric Metric `json:"metric,omitzero"`
}

// HeadlineCounts reports whether a pick must keep up with the best headline. Where the metric is the
// loss, it takes 500 rows: among fewer, 0.2 points are less than a row, and luck would decide.
func (s Score) HeadlineCounts() bool { return s.Metric != "" && (s.Metric != ByLoss || s.Rows >= 500) }

// Headline is the figure that people quote, higher being better: R² for a
// regression, and for a classifier its metric or, if that is a loss, accuracy.
func (s Score) Headline() float64 {
	switch {
	case s.Task == network.Regress:
		return s.R2
	case s.Metric == ByBalanced:
		return s.BalancedAccuracy
	case s.Metric == ByF1:
		return s.F1
	case s.Metric == ByAUC:
		return s.AUC
	}
	return s.Accuracy
}

// Figures returns the figures that the score has, by their JSON keys.
func (s Score) Figures() map[string]float64 {
	figures := map[string]float64{"loss": s.Loss, "loss_error": s.LossError}
	add := func(key string, figure float64, known bool) {
		if known || figure != 0 {
			figures[key] = figure
		}
	}
	classifies := s.Task != network.Regress
	add("accuracy", s.Accuracy, classifies)
	add("balanced_accuracy", s.BalancedAccuracy, classifies)
	add("f1", s.F1, classifies && s.Metric != "")
	add("auc", s.AUC, s.HasAUC)
	add("rmse", s.RMSE, !classifies)
	add("mae", s.MAE, !classifies && s.Metric != "")
	add("r2", s.R2, !classifies)
	return figures
}

// MarshalJSON writes Figures.
func (s Score) MarshalJSON() ([]byte, error) { return json.Marshal(s.Figures()) }

// Assessment is a score with the detail that a reader needs without the data.
type Assessment struct {
	Score Score `cbor:"score"`
	Rows  int   `cbor:"rows"`
	// EffectiveRows is how many independent rows a classifier's headline is worth. It
	// is 0 unless the rows come in groups, or count unequally in the metric.
	EffectiveRows int `cbor:"effective_rows,omitzero"`
	// Confusion counts rows by true class, then by predicted class.
	Confusion [][]int `cbor:"confusion"`
	// Sample holds the true and the predicted value of a regression's first rows.
	Sample [][2]float32 `cbor:"sample"`
}
