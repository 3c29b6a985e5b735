package network_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

func newPredictor(t *testing.T, model *network.Model) *network.Predictor {
	t.Helper()
	predictor, err := network.NewPredictor(model)
	if err != nil {
		t.Fatal(err)
	}
	return predictor
}

func TestPredictorMatchesOracle(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for trial := range 40 {
		model := networktest.RandomModel(rng, networktest.Options{Outputs: 1 + trial%3})
		schema, oracle := &model.Schema, networktest.NewOracle(model.Network)
		rows := networktest.RandomRows(rng, schema, 1+rng.IntN(140))
		predictions, err := newPredictor(t, model).PredictBatch(rows)
		if err != nil || len(predictions) != len(rows) {
			t.Fatalf("trial %d: %d predictions for %d rows, %v", trial, len(predictions), len(rows), err)
		}
		for _, r := range []int{0, len(rows) / 2, len(rows) - 1} {
			var inputs []float64
			encodings := schema.Encodings()
			for input := range encodings {
				inputs = append(inputs, float64(encodings.Encode(input, rows[r])))
			}
			for i, want := range oracle.Forward(inputs).Outputs {
				want *= float64(model.Network.Gain)
				if schema.Task == network.Regress {
					want = want*float64(schema.TargetSpread) + float64(schema.TargetMean)
				}
				if got := predictions[r]; math.Abs(float64(got.Scores[i])-want) > 1e-4 || got.Scores[i] > got.Scores[got.Class] {
					t.Fatalf("trial %d, row %d: got %+v, want score %d to be %v", trial, r, got, i, want)
				}
			}
		}
	}
}

func TestProbabilitiesSurviveHugeScores(t *testing.T) {
	got := network.Prediction{Scores: []float32{1000, 1001, -1000}, Class: 1}.Probabilities()
	if want := []float64{1 / (1 + math.E), math.E / (1 + math.E), 0}; !near(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPredictorServesManyGoroutinesAndOwnsItsCopy(t *testing.T) {
	model := grouped()
	predictor, rows := newPredictor(t, model), networktest.RandomRows(rand.New(rand.NewPCG(8, 8)), &model.Schema, 100)
	want, _ := newPredictor(t, grouped()).PredictBatch(rows)
	model.Network.Outputs[0].Bias, model.Schema.Classes[0], model.Schema.Classes[1] = 99, "", ""
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for r, row := range rows {
				if got, err := predictor.Predict(row); err != nil || !reflect.DeepEqual(got, want[r]) {
					t.Errorf("row %d: got %+v, %v, want %+v", r, got, err, want[r])
				}
			}
		})
	}
	callers.Wait()
}

func TestPredictorRefusesARowOfTheWrongLength(t *testing.T) {
	_, err := newPredictor(t, mixed()).PredictBatch([][]float32{{1, 2}, {1}})
	if err == nil || !strings.Contains(err.Error(), "row 2 has 1 values, but the model reads 2") {
		t.Errorf("got %v", err)
	}
}

func TestOneRowGivesTheBitsOfABatch(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 9))
		options := networktest.Options{Quantised: seed%3 > 0}
		if seed%3 == 2 {
			options.Kind = networktest.Stacked
		}
		model := networktest.RandomModel(rng, options)
		predictor, err := network.NewPredictor(model)
		if err != nil {
			t.Fatal(err)
		}
		rows := networktest.RandomRows(rng, &model.Schema, 70)
		batch, err := predictor.PredictBatch(rows)
		if err != nil {
			t.Fatal(err)
		}
		for r, row := range rows {
			if alone, _ := predictor.Predict(row); !slices.Equal(alone.Scores, batch[r].Scores) || alone.Class != batch[r].Class {
				t.Fatalf("seed %d, row %d: alone it gives %v, and in a batch %v", seed, r, alone, batch[r])
			}
		}
	}
}
