package run_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// A search on rows in memory, with no run file: which points lie inside a circle?
func ExampleSearch() {
	var points [][]float64
	var labels []string
	for i := range 900 {
		x, y := float64(i%30)/15-1, float64(i/30)/15-1
		label := "outside"
		if math.Hypot(x, y) < 0.7 {
			label = "inside"
		}
		points, labels = append(points, []float64{x, y}), append(labels, label)
	}
	set, err := dataset.FromRows("circle", []string{"x", "y"}, points, labels, dataset.Reading{})
	if err != nil {
		log.Fatal(err)
	}
	data, err := set.Split(1)
	if err != nil {
		log.Fatal(err)
	}

	settings := evolve.DefaultSettings()
	settings.Sizes = []int{40}
	result, err := run.Search(context.Background(), "", run.Plan{Data: data, Settings: &settings, Budget: run.Budget{Generations: 3}})
	if err != nil {
		log.Fatal(err)
	}

	predictor, err := network.NewPredictor(result.Model(result.Front().Pick()))
	if err != nil {
		log.Fatal(err)
	}
	for _, point := range [][]float32{{0, 0.1}, {0.9, -0.9}} {
		prediction, err := predictor.Predict(point)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(point, prediction.Label)
	}
	// Output:
	// [0 0.1] inside
	// [0.9 -0.9] outside
}

// A search for a loss of one's own, kept in a run file. The second call continues the first.
func ExampleSearch_ownLoss() {
	hinge := &fitness.Loss{
		Name: "hinge",
		Row: func(gradient, scores []float32, target float32) (loss float64) {
			clear(gradient)
			right := int(target)
			for class, score := range scores {
				if shortfall := 1 + score - scores[right]; class != right && shortfall > 0 {
					loss += float64(shortfall)
					gradient[class]++
					gradient[right]--
				}
			}
			return loss
		},
	}
	data, err := dataset.Load("xor", dataset.Reading{}, 1)
	if err != nil {
		log.Fatal(err)
	}
	folder, err := os.MkdirTemp("", "coppice")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	for _, generations := range []int{1, 2} {
		plan := run.Plan{Data: data, Loss: hinge, Budget: run.Budget{Generations: generations}}
		result, err := run.Search(context.Background(), filepath.Join(folder, "xor.coppice"), plan)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Loss, "loss, generation", result.State.Generation)
	}
	// Output:
	// hinge loss, generation 1
	// hinge loss, generation 2
}
