package run

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want an error with %q", err, want)
	}
}

func tempRun(t *testing.T) string { return filepath.Join(t.TempDir(), "a.coppice") }

// cheapPlan takes a few milliseconds a generation.
func cheapPlan(budget Budget) Plan {
	settings := evolve.DefaultSettings()
	settings.Sizes, settings.Members, settings.CycleSteps = []int{20, 40}, 2, 100
	return Plan{Data: must(dataset.Load("spirals", dataset.Reading{}, 1)), Settings: &settings, Budget: budget}
}

func search(path string, budget Budget) *Snapshot {
	return must(Search(context.Background(), path, cheapPlan(budget)))
}

type evaluatorFunc func(context.Context, fitness.Job) (fitness.Result, error)

func (f evaluatorFunc) Evaluate(ctx context.Context, job fitness.Job) (fitness.Result, error) {
	return f(ctx, job)
}

// expectSameRun also checks that no evaluation was done twice, and that history has no gap or repeat.
func expectSameRun(t *testing.T, got, want *Snapshot) {
	t.Helper()
	if got.State.Digest() != want.State.Digest() {
		t.Fatalf("digest %s at generation %d, want %s at %d", got.State.Digest(), got.State.Generation, want.State.Digest(), want.State.Generation)
	}
	if got.Workers[localWorker] != want.Workers[localWorker] {
		t.Errorf("%d evaluations were saved, want %d", got.Workers[localWorker], want.Workers[localWorker])
	}
	if len(got.History) != len(want.History) {
		t.Fatalf("the history has %d points, want %d", len(got.History), len(want.History))
	}
	for i, point := range got.History {
		if wanted := want.History[i]; point.Generation != wanted.Generation || point.Work != wanted.Work {
			t.Fatalf("point %d is %+v, want %+v", i, point, wanted)
		}
	}
}

func TestResultDependsOnNeitherWorkersNorStops(t *testing.T) {
	unbroken := search("", Budget{Generations: 6, Workers: 1})
	for _, workers := range []int{2, 8} {
		expectSameRun(t, search("", Budget{Generations: 6, Workers: workers}), unbroken)
	}
	path := tempRun(t)
	if half := search(path, Budget{Generations: 3}); half.State.Digest() == unbroken.State.Digest() {
		t.Fatal("three generations changed nothing")
	}
	search(path, Budget{Generations: 6})
	expectSameRun(t, must(Read(path)), unbroken)
}

func TestInterruptionRepeatsNoFinishedEvaluation(t *testing.T) {
	path, plan := tempRun(t), cheapPlan(Budget{Generations: 2})
	interrupted := errors.New("interrupted")
	var done atomic.Int64
	for turns := 0; ; turns++ {
		ctx, cancel := context.WithCancelCause(context.Background())
		session := must(Open(path))
		if err := session.BeginSearch(plan); err != nil {
			t.Fatal(err)
		}
		err := session.RunSearch(ctx, plan.Budget, fitness.NewPool(evaluatorFunc(func(ctx context.Context, job fitness.Job) (fitness.Result, error) {
			result, err := fitness.Local{Data: plan.Data}.Evaluate(ctx, job)
			if err == nil && done.Add(1)%3 == 0 {
				cancel(interrupted)
			}
			return result, err
		}), 1))
		session.Close()
		cancel(nil)
		if err == nil {
			break
		}
		if !errors.Is(err, interrupted) || must(Read(path)).Stop != persist.Interrupted || turns > 1000 {
			t.Fatalf("turn %d ended with %v", turns, err)
		}
	}
	unbroken := search("", plan.Budget)
	expectSameRun(t, must(Read(path)), unbroken)
	if int(done.Load()) != unbroken.Workers[localWorker] {
		t.Errorf("%d evaluations, want %d", done.Load(), unbroken.Workers[localWorker])
	}
}

func TestStops(t *testing.T) {
	if s := search("", Budget{Time: 50 * time.Millisecond}); s.Stop != persist.OutOfTime {
		t.Errorf("time: stopped for %s", s.Stop)
	}
	goal := search("", Budget{Generations: 2}).State.Work
	if s := search("", Budget{Work: goal}); s.Stop != persist.OutOfWork || s.State.Generation != 2 {
		t.Errorf("work: stopped for %s at generation %d", s.Stop, s.State.Generation)
	}
	xor := Plan{Data: must(dataset.Load("xor", dataset.Reading{}, 1)), Budget: Budget{StopAt: 1, Time: time.Minute}}
	xor.Settings = cheapPlan(Budget{}).Settings
	path := tempRun(t)
	solved := must(Search(context.Background(), path, xor))
	if solved.Stop != persist.TargetReached {
		t.Errorf("target: stopped for %s", solved.Stop)
	}
	xor.Budget = Budget{Patience: 3, Time: time.Minute}
	if s := must(Search(context.Background(), path, xor)); s.Stop != persist.OutOfPatience || s.State.Generation != s.State.Improved+3 {
		t.Errorf("patience: stopped for %s at generation %d, last improved at %d", s.Stop, s.State.Generation, s.State.Improved)
	}
}

func TestSolvedTruthTableEndsADefaultBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("dozens of generations")
	}
	plan := cheapPlan(Budget{})
	plan.Data, plan.Settings.Sizes = must(dataset.Load("xor", dataset.Reading{}, 1)), []int{12}
	plan.Budget = plan.Budget.OrDefault(plan.Data)
	plan.Budget.Time, plan.Budget.Generations = 0, 500
	if s := must(Search(t.Context(), "", plan)); s.Stop != persist.Solved || s.Front().Pick().Validation.Accuracy != 1 {
		t.Errorf("stopped for %s at generation %d", s.Stop, s.State.Generation)
	}
	if (Budget{Time: time.Hour}).OrDefault(plan.Data).untilSolved || (Budget{}).OrDefault(cheapPlan(Budget{}).Data).untilSolved {
		t.Error("a budget that was given, or data that is only a sample, would end early")
	}
}

// squaredError treats the class scores as a regression on one-hot targets.
func squaredError(gradient, outputs []float32, target float32) (loss float64) {
	for class, output := range outputs {
		if class == int(target) {
			output--
		}
		gradient[class], loss = 2*output, loss+float64(output*output)
	}
	return loss
}

func TestOwnLossResumesOnlyUnderItsName(t *testing.T) {
	path, plan := tempRun(t), cheapPlan(Budget{Generations: 1})
	plan.Loss = &fitness.Loss{Name: "squared", Row: squaredError}
	if own := must(Search(context.Background(), path, plan)); own.State.Digest() == search("", plan.Budget).State.Digest() {
		t.Error("the loss changed nothing")
	}
	must(Search(context.Background(), path, plan))
	for _, other := range []*fitness.Loss{nil, {Name: "other", Row: squaredError}} {
		plan.Loss = other
		_, err := Search(context.Background(), path, plan)
		expectError(t, err, `trains for the loss "squared"`)
	}
}

func TestPanicOrNaNCostsOneCandidate(t *testing.T) {
	for name, fault := range map[string]func([]float32){
		"panic": func([]float32) { panic("in the loss") },
		"NaN":   func(gradient []float32) { gradient[0] = float32(math.NaN()) },
	} {
		t.Run(name, func(t *testing.T) {
			plan, session := cheapPlan(Budget{Generations: 2}), must(Open(""))
			faulty := &fitness.Loss{Name: name, Row: func(gradient, outputs []float32, target float32) float64 {
				defer fault(gradient)
				return squaredError(gradient, outputs, target)
			}}
			var jobs atomic.Int64
			err := errors.Join(session.BeginSearch(plan), session.RunSearch(context.Background(), plan.Budget,
				evaluatorFunc(func(ctx context.Context, job fitness.Job) (fitness.Result, error) {
					if session.Snapshot().State != nil && jobs.Add(1) == 2 {
						return fitness.Local{Data: plan.Data, Loss: faulty}.Evaluate(ctx, job)
					}
					return fitness.Local{Data: plan.Data}.Evaluate(ctx, job)
				})))
			if state := session.Snapshot().State; err != nil || state.Generation != 2 || state.Failures < 1 || state.Failures > state.Evaluations/2 {
				t.Fatalf("%v at generation %d, with %d failures", err, state.Generation, state.Failures)
			}

			path := tempRun(t)
			plan.Loss = faulty
			_, err = Search(context.Background(), path, plan)
			expectError(t, err, "every founder failed")
			if saved := must(Read(path)); saved.Stop != persist.Failed || saved.Failure != err.Error() {
				t.Errorf("the file says %s: %s", saved.Stop, saved.Failure)
			}
		})
	}
}

func TestAncestorsMustShareTheSplit(t *testing.T) {
	earlier := search("", Budget{Generations: 1})
	path, plan := tempRun(t), cheapPlan(Budget{Generations: 1})
	plan.Ancestors = []*network.Model{earlier.Model(earlier.Front().Pick())}
	if founded := must(Search(context.Background(), "", plan)); founded.State.Digest() == earlier.State.Digest() {
		t.Error("the ancestor changed nothing")
	}
	plan.Data = must(dataset.Load("spirals", dataset.Reading{}, 2))
	_, err := Search(context.Background(), path, plan)
	expectError(t, err, "split by seed 1")
	if _, err := os.Stat(path); err == nil {
		t.Error("a refused search left a file")
	}
}
