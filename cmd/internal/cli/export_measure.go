package cli

import (
	"fmt"
	"io"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/export"
)

// measureInteger scores the fixed-point model beside the float one: on the test
// rows of the data that it was trained from, or on all rows of any other.
func measureInteger(integer *export.Integer, model *network.Model, source string, reading dataset.Reading, stderr io.Writer) (string, error) {
	noun := "test row"
	part, err := testRows(model, source, reading)
	if err != nil {
		var notes []string
		if part, notes, err = dataset.Encode(source, reading, &model.Schema, &model.Split); err != nil {
			return "", badInput(err)
		}
		printNotes(stderr, notes)
		noun = "row"
	}
	float := fitness.Assess(model.Network, &model.Schema, part).Score
	fixed := fitness.Score{Task: float.Task}
	var predicted, targets []float64
	for row, target := range part.Decode(&model.Schema) {
		scores := integer.Scores(row)
		if floats.MaxIdx(scores) == int(target) {
			fixed.Accuracy++
		}
		predicted, targets = append(predicted, scores[0]), append(targets, float64(target))
	}
	fixed.Accuracy /= float64(part.Rows)
	fixed.R2 = stat.RSquaredFrom(predicted, targets, nil)
	return fmt.Sprintf("On %s: %s %s in fixed point, %s in floating point.\n",
		plural(part.Rows, noun), headlineName(float.Task), headline(fixed), headline(float)), nil
}
