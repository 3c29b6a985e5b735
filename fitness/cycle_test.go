package fitness_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/pack"
)

func digitsJob(t *testing.T) (fitness.Local, fitness.Job) {
	t.Helper()
	data, err := dataset.Load("digits", dataset.Reading{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return fitness.Local{Data: data}, fitness.Job{
		Seed: 1, Network: wiring.Dense(&data.Schema, []int{32}, rand.New(rand.NewPCG(1, 1))),
		Genes: fitness.DefaultGenes(fitness.Adam), Steps: 1000,
		Limit: fitness.Limit{Measure: network.ByConnections, Size: 500},
	}
}

func train(t *testing.T, local fitness.Local, job fitness.Job) fitness.Result {
	t.Helper()
	result, err := local.Evaluate(context.Background(), job)
	if err != nil || result.Failure != "" {
		t.Fatal(err, result.Failure)
	}
	if err := result.Network.Validate(); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestCycleLearnsAndEndsAtItsLimit(t *testing.T) {
	for _, optimizer := range []fitness.Optimizer{fitness.Adam, fitness.SGD} {
		local, job := digitsJob(t)
		job.Genes = fitness.DefaultGenes(optimizer)
		result := train(t, local, job)
		if got := result.Size.Connections; got > 500 || got < 490 || result.Validation.Accuracy < 0.92 {
			t.Errorf("%s: %d connections, accuracy %.3f", optimizer, got, result.Validation.Accuracy)
		}
		for _, weight := range result.Network.Weights() {
			if weight.Threshold == 0 {
				t.Fatalf("%s: a weight has learned no threshold", optimizer)
			}
		}
	}
}

func TestResultIsAFunctionOfTheJob(t *testing.T) {
	local, job := digitsJob(t)
	job.Genes.Dropout, job.Objective.Augment = 0.1, 1
	before := job.Network.Clone()
	first, second := train(t, local, job), train(t, local, job)
	if !reflect.DeepEqual(first.Network, second.Network) || first.Work != second.Work {
		t.Error("the same job gave two results")
	}
	if !reflect.DeepEqual(before, job.Network) {
		t.Error("training changed the job's network")
	}
	job.Seed++
	if reflect.DeepEqual(first.Network, train(t, local, job).Network) {
		t.Error("the seed made no difference")
	}
}

func TestCycleKeepsToItsWork(t *testing.T) {
	local, job := digitsJob(t)
	job.Steps, job.Work = 0, 0.02
	if work := train(t, local, job).Work; work < 0.02 || work > 0.021 {
		t.Errorf("work %v for a budget of 0.02", work)
	}
}

func TestSharingFitsMoreIntoTheSameBytes(t *testing.T) {
	local, job := digitsJob(t)
	job.Limit = fitness.Limit{Measure: network.ByBytes, Size: 1000}
	plain := train(t, local, job)
	for _, lowest := range []bool{false, true} {
		job.Genes.Sharing = fitness.Sharing{Values: 16, Skew: 2, Lowest: lowest}
		shared := train(t, local, job)
		magnitudes := map[float64]bool{}
		for _, weight := range shared.Network.Weights() {
			magnitudes[math.Abs(float64(weight.Value))] = true
		}
		bytes := len(pack.Pack(shared.Network.Lower(&local.Data.Schema)).Table())
		if len(magnitudes) > 16 || bytes > 1000 || bytes < 970 || bytes != shared.Size.Bytes {
			t.Errorf("%d magnitudes in %d bytes, reported as %d", len(magnitudes), bytes, shared.Size.Bytes)
		}
		if shared.Size.Connections < 3*plain.Size.Connections/2 || shared.Validation.Accuracy < 0.92 {
			t.Errorf("%d connections against %d, accuracy %.3f", shared.Size.Connections, plain.Size.Connections, shared.Validation.Accuracy)
		}
	}
}

func TestTiesSurvivePruningWhole(t *testing.T) {
	local, job := digitsJob(t)
	job.Genes.Sharing.Values = 32
	job.Network = train(t, local, job).Network
	before := map[uint16]int{}
	for _, weight := range job.Network.Weights() {
		weight.Threshold = 0
		before[weight.Tie]++
	}
	job.Genes.Sharing.Values, job.Limit.Size = 0, 400
	// train has checked that the members of each tie still have one magnitude.
	thresholds := map[uint16]float32{}
	for _, weight := range train(t, local, job).Network.Weights() {
		if first, seen := thresholds[weight.Tie]; before[weight.Tie] == 0 || seen && first != weight.Threshold {
			t.Fatalf("tie %d is new or has two thresholds", weight.Tie)
		}
		thresholds[weight.Tie] = weight.Threshold
	}
	if len(thresholds) >= len(before) {
		t.Error("no tie was cut")
	}
}

func TestFailuresAreResults(t *testing.T) {
	for cause, spoil := range map[string]func(*fitness.Local, *fitness.Job){
		"diverged": func(_ *fitness.Local, job *fitness.Job) {
			job.Genes = fitness.DefaultGenes(fitness.SGD)
			job.Genes.Rate = 1e9
		},
		"panic: oops": func(local *fitness.Local, _ *fitness.Job) {
			local.Loss = &fitness.Loss{Row: func(_, _ []float32, _ float32) float64 { panic("oops") }}
		},
		"size limit": func(_ *fitness.Local, job *fitness.Job) { job.Limit = fitness.Limit{Measure: network.ByBytes, Size: 1} },
	} {
		local, job := digitsJob(t)
		spoil(&local, &job)
		result, err := local.Evaluate(context.Background(), job)
		if err != nil || result.Network != nil || !strings.Contains(result.Failure, cause) {
			t.Errorf("want a failure with %q, got %q and %v", cause, result.Failure, err)
		}
	}
}

func TestCancellationEndsAnEndlessCycle(t *testing.T) {
	local, job := digitsJob(t)
	job.Steps = math.MaxInt32
	ctx, cancel := context.WithCancel(context.Background())
	local.Loss = &fitness.Loss{Row: func(_, _ []float32, _ float32) float64 { cancel(); return 0 }}
	if _, err := local.Evaluate(ctx, job); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func tableJob(t *testing.T, task network.Task, row func(*rand.Rand) (x, y float64)) (fitness.Local, fitness.Job) {
	t.Helper()
	random := rand.New(rand.NewPCG(2, 2))
	var inputs [][]float64
	var targets []float64
	for range 3001 {
		x, y := row(random)
		inputs, targets = append(inputs, []float64{x}), append(targets, y)
	}
	set, err := dataset.FromRows("table", nil, inputs, targets, dataset.Reading{Task: task})
	if err != nil {
		t.Fatal(err)
	}
	data, err := set.Split(1)
	if err != nil {
		t.Fatal(err)
	}
	job := fitness.Job{Network: wiring.Dense(&data.Schema, nil, random), Genes: fitness.DefaultGenes(fitness.Adam), Steps: 2000}
	return fitness.Local{Data: data}, job
}

func TestRegressionIsScoredInTheTargetsUnits(t *testing.T) {
	// The signal has a spread of 400 and the noise of 300, so R² is 0.64 at best.
	local, job := tableJob(t, network.Regress, func(random *rand.Rand) (float64, float64) {
		x := random.NormFloat64()
		return x, 5000 + 400*x + 300*random.NormFloat64()
	})
	score := train(t, local, job).Validation
	if math.Abs(score.RMSE-300) > 25 || math.Abs(score.R2-0.64) > 0.06 || math.Abs(score.Loss/score.RMSE/score.RMSE-1) > 1e-6 {
		t.Errorf("%+v", score)
	}
}

func TestClassWeightsRescueARareClass(t *testing.T) {
	local, job := tableJob(t, network.Classify, func(random *rand.Rand) (float64, float64) {
		class := float64(random.IntN(20) / 19)
		return 1.5*class + random.NormFloat64(), class
	})
	plain := train(t, local, job).Validation
	job.Objective.ClassWeights = true
	weighted := train(t, local, job).Validation
	if weighted.BalancedAccuracy < plain.BalancedAccuracy+0.05 || weighted.Accuracy > plain.Accuracy {
		t.Errorf("plain %+v, weighted %+v", plain, weighted)
	}
}

func TestRowsOfAShortTileCountLikeAnyOther(t *testing.T) {
	// With no connections, the bias can only learn the mean of the targets.
	data := &dataset.Data{Schema: network.Schema{Task: network.Regress, TargetSpread: 1, Columns: []network.Column{{Kind: network.Number}}}}
	inputs := network.Tile{Floats: kernel.Lanes(1)}
	data.Train = dataset.Part{Rows: 65, Tiles: []dataset.Tile{{Tile: inputs, Rows: 64}, {Tile: inputs, Rows: 1, Targets: kernel.Lane{65}}}}
	data.Validation = data.Train
	job := fitness.Job{Network: wiring.Empty(&data.Schema), Genes: fitness.DefaultGenes(fitness.SGD), Steps: 1000}
	if bias := train(t, fitness.Local{Data: data}, job).Network.Outputs[0].Bias; bias < 0.9 || bias > 1.1 {
		t.Errorf("the mean is 1, not %v", bias)
	}
}

func TestABrightGroundTrainsLikeADarkOne(t *testing.T) {
	accuracyOn := func(ground float32) float64 {
		local, job := digitsJob(t)
		for _, part := range []dataset.Part{local.Data.Train, local.Data.Validation} {
			for i := range part.Tiles {
				tile := &part.Tiles[i]
				tile.Floats = kernel.Lanes(len(tile.Bytes))
				for pixel := range tile.Bytes {
					for row, value := range tile.Bytes[pixel] {
						tile.Floats[pixel][row] = ground + float32(value)*tile.Scale
					}
				}
				tile.Bytes = nil
			}
		}
		return train(t, local, job).Validation.Accuracy
	}
	if dark, bright := accuracyOn(0), accuracyOn(20); bright < dark-0.02 {
		t.Errorf("accuracy %.3f on a dark ground and %.3f on a bright one", dark, bright)
	}
}
