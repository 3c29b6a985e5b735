package columns

import (
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

// hintAtSignals names the flag to try if a table looks like signals, or like a log that wants windows.
func (t *Table) hintAtSignals() {
	const fewestSteps, sampled, mostChannels, fewestRows, shortestRun = 24, 100, 12, 5000, 100
	isNumber := func(column network.Column) bool { return column.Kind == network.Number }
	switch columns := t.Schema.Columns; {
	case t.Schema.IsImage():
	case len(columns) >= fewestSteps && isNumber(columns[0]) && isNumber(columns[fewestSteps-1]):
		// Along a signal, a value is far nearer to the next than to one half a row away.
		smooth, rows := 0, min(t.Len(), sampled)
		for _, raw := range t.Floats[:rows] {
			if 8*roughness(raw, 1) < roughness(raw, len(raw)/2) && 2*roughness(raw, 1) < roughness(raw, 3) {
				smooth++
			}
		}
		if 2*smooth > rows {
			t.Notes.Addf("each row looks like a signal; try the same command with --signal")
		}
	case len(columns) <= mostChannels && t.Len() >= fewestRows && t.Schema.Task == network.Classify && !t.Recipe.Division.IsRandom():
		if runs := len(slices.Compact(slices.Clone(t.Targets))); runs*shortestRun <= t.Len() {
			t.Notes.Addf("each class lasts many rows, as in a sensor's log; to learn from how the values move, try the same command with --window 64")
		}
	}
}

// roughness is the mean squared difference between values that lie lag apart.
func roughness(values []float32, lag int) float64 {
	sum, count := 0.0, 0.0
	for i, value := range values[lag:] {
		if difference := float64(value - values[i]); !math.IsNaN(difference) {
			sum, count = sum+difference*difference, count+1
		}
	}
	return sum / count
}
