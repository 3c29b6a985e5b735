package evolve_test

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// signals draws rows of three classes in turn.
func signals(t *testing.T, rows, steps int, draw func(signal []float64, class int, random *rand.Rand)) *dataset.Data {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	inputs, classes := make([][]float64, rows), make([]string, rows)
	for row := range inputs {
		inputs[row], classes[row] = make([]float64, steps), string(rune('a'+row%3))
		draw(inputs[row], row%3, random)
	}
	return fromRows(t, "signals", inputs, classes, dataset.Reading{Signal: true})
}

// hums are faint, high tones at any phase, which decimation loses.
func hums(signal []float64, class int, random *rand.Rand) {
	phase := 7 * random.Float64()
	for i := range signal {
		signal[i] = 0.5*math.Sin(phase+[]float64{0.8, 1.6, 2.6}[class]*float64(i)) + random.NormFloat64()
	}
}

func briefSignals(settings *evolve.Settings) { settings.Sizes, settings.CycleSteps = []int{300}, 200 }

func best(state *persist.State) persist.Champion {
	front := state.Front(network.ByBytes)
	return front[len(front)-1]
}

func TestTheSearchFindsThatAVibrationNeedsASpectrum(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	search := newSearch(t, signals(t, 240, 2000, hums), 2, func(settings *evolve.Settings) {
		briefSignals(settings)
		settings.RAM = 1000
	})
	winner := best(evolveTo(t, search, nil, 1))
	if winner.Network.FrontEnd.Spectrum == "" || winner.Test.Score.Accuracy < 0.95 || winner.Size.RAM > 1000 {
		t.Errorf("the winner has %+v, %d bytes of RAM and the accuracy %v", winner.Network.FrontEnd, winner.Size.RAM, winner.Test.Score.Accuracy)
	}
}

func TestADistortionThatWipesOutTheClassesIsDropped(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	// The classes differ by a twentieth in size, and in nothing else.
	data := signals(t, 300, 40, func(signal []float64, class int, random *rand.Rand) {
		for i := range signal {
			signal[i] = (1+0.05*float64(class))*math.Sin(float64(i)/3) + 0.02*random.NormFloat64()
		}
	})
	winner := best(evolveTo(t, newSearch(t, data, 2, briefSignals), nil, 2))
	if winner.Genes.Distortions.Gain > 0 || winner.Test.Score.Accuracy < 0.95 {
		t.Errorf("the winner has %+v and the accuracy %v", winner.Genes.Distortions, winner.Test.Score.Accuracy)
	}
}

// The search goes through both kinds of later race.
func TestASearchOfSignalsIsTheSameWhateverItsWorkersAndStops(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	data := signals(t, 90, 32, func(signal []float64, class int, random *rand.Rand) {
		hums(signal, class, random)
		signal[random.IntN(len(signal))] += 8 * float64(class-1)
	})
	whole := evolveTo(t, newSearch(t, data, 1, briefSignals), nil, 18)
	search := newSearch(t, data, 5, briefSignals)
	if pieced := evolveTo(t, search, evolveTo(t, search, nil, 8), 18); pieced.Digest() != whole.Digest() || whole.Failures > 0 {
		t.Errorf("got the digests %s and %s, and the failures %v", whole.Digest(), pieced.Digest(), whole.Reasons)
	}
	if whole.Mutations["distortions"].Tried == 0 || whole.Mutations["front_end"].Tried == 0 {
		t.Errorf("got the mutations %v", whole.Mutations)
	}
}

func TestLearningTheValidationRowsChangesNoChoice(t *testing.T) {
	t.Parallel()
	data := signals(t, 90, 32, hums)
	learned := evolveTo(t, newSearch(t, data, 2, briefSignals), nil, 4)
	plain := evolveTo(t, newSearch(t, data, 2, func(settings *evolve.Settings) {
		briefSignals(settings)
		settings.LearnValidation = evolve.Off
	}), nil, 4)
	ids := func(state *persist.State) (all []any) {
		for _, member := range state.Rungs[0] {
			all = append(all, member.ID, member.Validation)
		}
		for _, champion := range state.Archive {
			all = append(all, champion.ID, champion.Validation, champion.Size)
		}
		return all
	}
	if !reflect.DeepEqual(ids(learned), ids(plain)) {
		t.Errorf("got %v and %v", ids(learned), ids(plain))
	}
	winner := best(learned)
	chosen, err := winner.Unfinished()
	if err != nil {
		t.Fatal(err)
	}
	loss := func(net *network.Network) float64 {
		return fitness.Assess(net, &data.Schema, data.Validation).Score.Loss
	}
	if loss(chosen.Network) != winner.Validation.Loss || loss(winner.Network) >= winner.Validation.Loss || best(plain).Chosen != nil {
		t.Errorf("the winner is said to have the loss %v, and has %v before and %v after", winner.Validation.Loss, loss(chosen.Network), loss(winner.Network))
	}
}

func TestAChampionThatStandsIsFinishedAgainForLonger(t *testing.T) {
	t.Parallel()
	search := newSearch(t, signals(t, 90, 32, hums), 1, func(settings *evolve.Settings) {
		briefSignals(settings)
		settings.Families = []network.Family{network.Stack}
	})
	young := evolveTo(t, search, nil, 0)
	pool, steps := search.Evaluator, []int(nil)
	search.Evaluator = evaluatorFunc(func(ctx context.Context, job fitness.Job) (fitness.Result, error) {
		if !job.LearnValidation {
			return fitness.Result{Failure: "no child lives"}, nil
		}
		steps = append(steps, job.Steps)
		return pool.Evaluate(ctx, job)
	})
	old := evolveTo(t, search, young, 8)
	if want := []int{225, 250, 300, 400}; !reflect.DeepEqual(steps, want) {
		t.Errorf("it was finished for %v steps, want %v", steps, want)
	}
	before, after := best(young), best(old)
	if !reflect.DeepEqual(before.Chosen, after.Chosen) || before.Validation != after.Validation || old.Improved != young.Improved {
		t.Error("finishing it again changed what was chosen")
	}
	if want := fitness.Assess(after.Network, &search.Data.Schema, search.Data.Test).Score.Loss; after.Test.Score.Loss != want || want == before.Test.Score.Loss {
		t.Errorf("its test loss went from %v to %v, and is truly %v", before.Test.Score.Loss, after.Test.Score.Loss, want)
	}
}
