package method

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// recorder keeps the jobs that it is given, and does each in a few steps.
type recorder struct {
	fitness.Evaluator
	jobs []fitness.Job
}

func (r *recorder) Evaluate(ctx context.Context, job fitness.Job) (fitness.Result, error) {
	r.jobs = append(r.jobs, job)
	job.Steps = min(job.Steps, 30)
	return r.Evaluator.Evaluate(ctx, job)
}

func digits(t *testing.T, measure network.Measure, size int) Problem {
	data, err := dataset.Load("digits", dataset.Reading{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return Problem{Data: data, Limit: fitness.Limit{Measure: measure, Size: size}, Evaluator: fitness.Local{Data: data}}
}

func trained(t *testing.T, p Problem, r Recipe, steps int) fitness.Result {
	r.Steps = steps
	tuning := &Tuning{Recipe: r}
	if err := p.TryWirings(t.Context(), tuning, 1, 1); err != nil || tuning.Best.Network == nil {
		t.Fatalf("%s: %v %s", r.Method, err, tuning.Best.Failure)
	}
	return tuning.Best
}

func TestEachMethodFillsItsSizeAndLearns(t *testing.T) {
	for _, c := range []struct {
		measure    network.Measure
		size, bits int
	}{{network.ByConnections, 400, 0}, {network.ByBytes, 900, 0}, {network.ByBytes, 600, 5}} {
		p, measure, size := digits(t, c.measure, c.size), c.measure, c.size
		p.Bits = c.bits
		for _, name := range []Name{Static, Threshold, Magnitude, RigL, Narrow, Random} {
			result := trained(t, p, p.Usual(name, "", 1), 3000)
			if got := result.Size.By(measure); got > size || got < size*85/100 || result.Validation.Accuracy < 0.85 || result.Network.Bits != c.bits {
				t.Errorf("%s: %d of %d %s, accuracy %.3f", name, got, size, measure, result.Validation.Accuracy)
			}
		}
	}
}

func TestRegrowthBeatsTheWiringThatItStartsFrom(t *testing.T) {
	p := digits(t, network.ByConnections, 120)
	recipe := p.Usual(RigL, "", 1)
	moved := trained(t, p, recipe, 8000)
	recipe.Method = Static
	if fixed := trained(t, p, recipe, 8000); moved.Validation.Loss > 0.7*fixed.Validation.Loss {
		t.Errorf("loss %.3f with regrowth, and %.3f without", moved.Validation.Loss, fixed.Validation.Loss)
	}
}

func TestNarrowIsFullyConnectedOrAbsent(t *testing.T) {
	p := digits(t, network.ByConnections, 74)
	if net, err := p.Build(p.Usual(Narrow, "", 1)); err != nil || net.Connections() != 64+10 {
		t.Errorf("one unit fits exactly, but: %v", err)
	}
	p.Limit.Size--
	if _, err := p.Build(p.Usual(Narrow, "", 1)); !errors.Is(err, errNoFit) {
		t.Errorf("got %v, want errNoFit", err)
	}
}

func TestTuningRescuesBadSettingsAndMagnitudeStaysPlain(t *testing.T) {
	p := digits(t, network.ByConnections, 150)
	recipe := p.Usual(Magnitude, "", 1)
	recipe.Genes.Rate, recipe.Steps = 0.002, 100
	tuning := &Tuning{Recipe: recipe}
	err := p.Tune(t.Context(), tuning, 1, 0.2, func() error {
		if genes := tuning.Recipe.Genes; genes.ThresholdRate != 0 || genes.Exponent != 0 {
			t.Errorf("magnitude has become %+v", genes)
		}
		return nil
	})
	if before := trained(t, p, recipe, 100); err != nil || tuning.Best.Validation.Accuracy < before.Validation.Accuracy+0.3 {
		t.Errorf("accuracy went from %.3f to %.3f; %v", before.Validation.Accuracy, tuning.Best.Validation.Accuracy, err)
	}
}

func TestUsualSettingsDoNotLearnFewRowsByHeart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	inputs, targets := make([][]float64, 400), make([]float64, 400)
	for row := range inputs {
		for range 10 {
			inputs[row] = append(inputs[row], random.NormFloat64())
		}
		targets[row] = inputs[row][0] + random.NormFloat64()
	}
	set, err := dataset.FromRows("noisy", nil, inputs, targets, dataset.Reading{})
	if err != nil {
		t.Fatal(err)
	}
	data, err := set.Split(1)
	if err != nil {
		t.Fatal(err)
	}
	p := Problem{Data: data, Limit: fitness.Limit{Measure: network.ByConnections, Size: 200}, Evaluator: fitness.Local{Data: data}}
	tuning := p.NewTuning(p.Usual(Threshold, "", 1))
	if err := p.TryWirings(t.Context(), tuning, 1, 1); err != nil {
		t.Fatal(err)
	}
	// The noise leaves half of the variance to explain.
	if r2 := fitness.Assess(tuning.Best.Network, &data.Schema, data.Test).Score.R2; r2 < 0.25 {
		t.Errorf("test R² is %.2f", r2)
	}
}

func TestLongTrainingIsAChainOfShortJobs(t *testing.T) {
	const work = 600
	for _, name := range []Name{Threshold, RigL, Random} {
		p := digits(t, network.ByBytes, 900)
		jobs := &recorder{Evaluator: p.Evaluator}
		p.Evaluator = jobs
		recipe := p.Usual(name, "", 1)
		recipe.Steps, recipe.Rewind = mostSteps, false
		net, _ := p.Build(recipe)
		plan := p.plan(net, recipe, work)
		_, allWork := totals(plan)
		if slices.ContainsFunc(plan, func(s stage) bool { return work*s.work/allWork > 1.001*longestJob }) {
			t.Errorf("%s: a job is too long in %+v", name, plan)
		}
		result, err := p.train(t.Context(), net, recipe, 1, work)
		if err != nil || result.Network == nil || !p.Limit.Admits(result.Size) {
			t.Fatalf("%s: %+v; %v", name, result, err)
		}
		reached := 0.0
		for _, job := range jobs.jobs {
			if math.Abs(job.Piece.From-reached) > 1e-9 {
				t.Errorf("%s: a piece starts at %v, after one that ended at %v", name, job.Piece.From, reached)
			}
			reached = job.Piece.To
		}
		if math.Abs(reached-1) > 1e-9 {
			t.Errorf("%s: the rate's schedule ends at %v", name, reached)
		}
	}
}

func TestSkipsReachEveryEarlierLayer(t *testing.T) {
	p := digits(t, network.ByConnections, 100)
	recipe := p.Usual(Threshold, "", 1)
	recipe.Hidden, recipe.Skips = []int{10, 6}, true
	net, _ := p.Build(recipe)
	if want := 64*10 + 74*6 + 80*10; net.Connections() != want || net.Validate() != nil {
		t.Errorf("%d connections, want %d; %v", net.Connections(), want, net.Validate())
	}
}

func TestReinitialisedKeepsOnlyTheWiring(t *testing.T) {
	p := digits(t, network.ByConnections, 1300)
	found := trained(t, p, p.Usual(SwitchNet, "", 1), 200).Network
	before := found.Weights()
	for i, weight := range Reinitialised(found, 1).Weights() {
		if old := before[i].Value; (weight.Value == 0) != (old == 0) || old != 0 && weight.Value == old || weight.Moment != 0 && old != 0 {
			t.Fatalf("weight %d went from %+v to %+v", i, *before[i], *weight)
		}
	}
}
