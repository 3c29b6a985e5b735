package network_test

import (
	"fmt"
	"log"
	"math"
	"sync"

	"github.com/coppice/coppice/network"
)

// A raw row has a number for each column of the schema: a category as its
// index, yes as 1, and NaN where the value is missing.
func Example() {
	model, err := network.LoadModel("testdata/fruit.json")
	if err != nil {
		log.Fatal(err)
	}
	predictor, err := network.NewPredictor(model)
	if err != nil {
		log.Fatal(err)
	}
	for _, column := range model.Schema.Columns {
		fmt.Println(column.Name, column.Kind, column.Categories)
	}
	prediction, err := predictor.Predict([]float32{68, 1, float32(math.NaN())})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(prediction.Label, prediction.Probabilities()[prediction.Class] > 0.5)
	// Output:
	// grams number []
	// colour category [green red]
	// waxed yes/no []
	// plum true
}

// One Predictor serves any number of goroutines.
func ExamplePredictor_PredictBatch() {
	model, err := network.LoadModel("testdata/fruit.json")
	if err != nil {
		log.Fatal(err)
	}
	predictor, err := network.NewPredictor(model)
	if err != nil {
		log.Fatal(err)
	}
	crates := [][][]float32{{{180, 0, 1}, {165, 1, 0}}, {{70, 0, 0}}}
	labels := make([][]string, len(crates))
	var sorters sync.WaitGroup
	for i, rows := range crates {
		sorters.Go(func() {
			predictions, err := predictor.PredictBatch(rows)
			if err != nil {
				log.Fatal(err)
			}
			for _, prediction := range predictions {
				labels[i] = append(labels[i], prediction.Label)
			}
		})
	}
	sorters.Wait()
	fmt.Println(labels)
	// Output: [[apple apple] [lime]]
}
