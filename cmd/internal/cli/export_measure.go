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
	part, noun, err := unseenRows(model, source, reading, stderr, func(data *dataset.Data) dataset.Part { return data.Test }, "test row")
	if err != nil {
		return "", err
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
		plural(part.Rows, noun), headlineName(float.Task, float.Metric), headline(fixed), headline(float)), nil
}

// unseenRows returns a held-out part of the data that a model was trained from,
// or all rows of any other data, with the noun for one of them.
func unseenRows(model *network.Model, source string, reading dataset.Reading, stderr io.Writer, heldOut func(*dataset.Data) dataset.Part, noun string) (dataset.Part, string, error) {
	data, err := ownData(model, source, reading)
	if err == nil {
		return heldOut(data), noun, nil
	}
	part, notes, err := dataset.Encode(source, reading, &model.Schema, &model.Split)
	printNotes(stderr, notes)
	return part, "row", badInput(err)
}

// withMemory adds to a model's size the flash and RAM of its integer C, if it can have one.
func withMemory(size network.Size, model *network.Model) network.Size {
	integer, err := export.NewInteger(model)
	if err == nil {
		size.Flash, size.RAM = integer.Memory()
	}
	return size
}
