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
	RMSE             float64 `json:"rmse"`
	R2               float64 `json:"r2"`
}

// Headline is the figure that people quote, higher being better: accuracy,
// or R² for a regression.
func (s Score) Headline() float64 {
	if s.Task == network.Regress {
		return s.R2
	}
	return s.Accuracy
}

// Figures returns the figures that apply to the score's task, by their JSON keys.
func (s Score) Figures() map[string]float64 {
	if s.Task == network.Regress {
		return map[string]float64{"loss": s.Loss, "loss_error": s.LossError, "rmse": s.RMSE, "r2": s.R2}
	}
	return map[string]float64{
		"loss": s.Loss, "loss_error": s.LossError,
		"accuracy": s.Accuracy, "balanced_accuracy": s.BalancedAccuracy,
	}
}

// MarshalJSON writes Figures.
func (s Score) MarshalJSON() ([]byte, error) { return json.Marshal(s.Figures()) }

// Assessment is a score with the detail that a reader needs without the data.
type Assessment struct {
	Score Score `cbor:"score"`
	Rows  int   `cbor:"rows"`
	// EffectiveRows is how many independent rows the accuracy is worth. It is 0 unless the rows come in groups.
	EffectiveRows int `cbor:"effective_rows,omitzero"`
	// Confusion counts rows by true class, then by predicted class.
	Confusion [][]int `cbor:"confusion"`
	// Sample holds the true and the predicted value of a regression's first rows.
	Sample [][2]float32 `cbor:"sample"`
}
