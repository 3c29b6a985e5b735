package evolve_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

func load(t *testing.T, name string) *dataset.Data {
	t.Helper()
	data, err := dataset.Load(name, dataset.Reading{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fromRows[Target string | float64](t *testing.T, name string, inputs [][]float64, targets []Target, reading dataset.Reading) *dataset.Data {
	t.Helper()
	set, err := dataset.FromRows(name, nil, inputs, targets, reading)
	if err != nil {
		t.Fatal(err)
	}
	data, err := set.Split(1)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func newSearch(t *testing.T, data *dataset.Data, workers int, edit func(*evolve.Settings)) *evolve.Search {
	t.Helper()
	settings := evolve.DefaultSettings()
	edit(&settings)
	settings, err := settings.Resolve(data)
	if err != nil {
		t.Fatal(err)
	}
	return &evolve.Search{Settings: settings, Data: data, Evaluator: fitness.NewPool(fitness.Local{Data: data}, workers)}
}

func evolveTo(t *testing.T, search *evolve.Search, state *persist.State, generation int) *persist.State {
	t.Helper()
	err := search.Evolve(context.Background(), state, func(next *persist.State) bool {
		state = next
		return state.Generation >= generation
	})
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// brief has short cycles, on a ladder whose top rung fits both families.
func brief(settings *evolve.Settings) { settings.Sizes, settings.CycleSteps = []int{100, 600}, 60 }

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow under the race detector")
	}
}

type evaluatorFunc func(context.Context, fitness.Job) (fitness.Result, error)

func (f evaluatorFunc) Evaluate(ctx context.Context, job fitness.Job) (fitness.Result, error) {
	return f(ctx, job)
}

func TestDigestDependsOnNeitherWorkersNorStopsNorTestRows(t *testing.T) {
	skipIfShort(t)
	for _, measure := range []network.Measure{network.ByConnections, network.ByBytes} {
		edit := func(settings *evolve.Settings) { brief(settings); settings.SizeBy = measure }
		data := load(t, "digits")
		unbroken := evolveTo(t, newSearch(t, data, 1, edit), nil, 36)

		var resumed *persist.State
		for i, generation := range []int{0, 3, 4, 15, 33, 36} {
			resumed = evolveTo(t, newSearch(t, data, []int{2, 8}[i%2], edit), resumed, generation)
		}
		for i := range data.Test.Tiles {
			slices.Reverse(data.Test.Tiles[i].Targets[:data.Test.Tiles[i].Rows])
		}
		relabelled := evolveTo(t, newSearch(t, data, 8, edit), nil, 36)
		if resumed.Digest() != unbroken.Digest() || relabelled.Digest() != unbroken.Digest() {
			t.Errorf("by %s: unbroken %s, resumed %s, relabelled %s", measure, unbroken.Digest(), resumed.Digest(), relabelled.Digest())
		}
		if relabelled.Front(measure).Pick().Test.Score == unbroken.Front(measure).Pick().Test.Score {
			t.Errorf("by %s: other test labels gave the same test score", measure)
		}
	}
}

func TestSearchImprovesOnItsFoundersWithinTheLimits(t *testing.T) {
	search := newSearch(t, load(t, "digits"), 2, brief)
	founders := evolveTo(t, search, nil, 0)
	state := evolveTo(t, search, founders, 12)
	for _, size := range search.Settings.Sizes {
		before := founders.Front(network.ByConnections).AtMost(network.ByConnections, size)
		after := state.Front(network.ByConnections).AtMost(network.ByConnections, size)
		if after.Validation.Loss > 0.9*before.Validation.Loss {
			t.Errorf("at %d the loss went from %v to %v", size, before.Validation.Loss, after.Validation.Loss)
		}
	}
	for _, champion := range state.Archive {
		if err := champion.Network.Validate(); err != nil || champion.Size.Connections > 600 {
			t.Errorf("a champion of %d connections: %v", champion.Size.Connections, err)
		}
	}
	if state.Failures > 0 {
		t.Errorf("%d of %d evaluations failed", state.Failures, state.Evaluations)
	}
}

func TestSeasonsOvergrowAndComeBackWithinTheLimit(t *testing.T) {
	search := newSearch(t, load(t, "digits"), 2, func(settings *evolve.Settings) {
		settings.Sizes, settings.Members, settings.CycleSteps = []int{100}, 2, 60
	})
	height := evolveTo(t, search, nil, 38)
	end := evolveTo(t, search, height, 63)
	if grown, cut := height.Rungs[0][0].Size.Connections, end.Rungs[0][0].Size.Connections; grown < 150 || cut > 102 {
		t.Errorf("the leader grew to %d connections and was cut to %d", grown, cut)
	}
	if len(height.Archive) != 1 || height.Archive[0].Size.Connections > 100 {
		t.Errorf("the archive took an overgrown network: %d champions", len(height.Archive))
	}
}

func TestXorIsSolvedFromNoHiddenUnitForEverySeed(t *testing.T) {
	skipIfShort(t)
	data := load(t, "xor")
	for seed := range uint64(100) {
		search := newSearch(t, data, 2, func(settings *evolve.Settings) {
			settings.Seed, settings.Sizes, settings.Families = seed, []int{12}, []network.Family{network.Graph}
		})
		solved := false
		err := search.Evolve(context.Background(), nil, func(state *persist.State) bool {
			best := state.Front(network.ByConnections).AtMost(network.ByConnections, 12)
			if state.Generation == 0 && len(best.Network.Hidden) > 0 {
				t.Errorf("seed %d starts with hidden units", seed)
			}
			solved = best.Validation.Accuracy == 1 && best.Validation.Loss < 0.5
			return solved || state.Generation == 20
		})
		if err != nil || !solved {
			t.Errorf("seed %d is unsolved: %v", seed, err)
		}
	}
}

func TestAFamilyFarBehindGetsLittleWork(t *testing.T) {
	data := load(t, "digits")
	search := newSearch(t, data, 2, func(settings *evolve.Settings) {
		settings.Sizes, settings.Members, settings.CycleSteps = []int{420}, 2, 60
	})
	founders := evolveTo(t, search, nil, 0)
	var mutex sync.Mutex
	work := map[network.Family]float64{}
	search.Evaluator = evaluatorFunc(func(ctx context.Context, job fitness.Job) (fitness.Result, error) {
		mutex.Lock()
		defer mutex.Unlock()
		work[job.Network.Family()] += job.Work
		return fitness.Local{Data: data}.Evaluate(ctx, job)
	})
	evolveTo(t, search, founders, 32)
	if share := work[network.SwitchNet] / (work[network.SwitchNet] + work[network.Graph]); share == 0 || share > 0.1 {
		t.Errorf("Switch Nets had %.2f of the work", share)
	}
}

func TestFailuresCostOnlyTheirCandidates(t *testing.T) {
	data := load(t, "digits")
	search := newSearch(t, data, 2, brief)
	failing := func(fails func(fitness.Job) bool) fitness.Evaluator {
		return evaluatorFunc(func(ctx context.Context, job fitness.Job) (fitness.Result, error) {
			if fails(job) {
				return fitness.Result{Failure: "training diverged"}, nil
			}
			return fitness.Local{Data: data}.Evaluate(ctx, job)
		})
	}
	// The small rung has no founder, and loses a third of its children too.
	search.Evaluator = failing(func(job fitness.Job) bool { return job.Limit.Size == 100 && (job.Steps > 0 || job.Seed%3 == 0) })
	state := evolveTo(t, search, nil, 4)
	if state.Failures < 3 || state.Front(network.ByConnections).AtMost(network.ByConnections, 100) == nil {
		t.Errorf("%d failures and a front of %d", state.Failures, len(state.Front(network.ByConnections)))
	}
	if got := state.Reasons["training diverged"]; got != state.Failures {
		t.Errorf("%d of %d failures kept their reason", got, state.Failures)
	}

	search.Evaluator = failing(func(fitness.Job) bool { return true })
	err := search.Evolve(context.Background(), nil, func(*persist.State) bool { return true })
	if err == nil || !strings.Contains(err.Error(), "every founder failed: training diverged") {
		t.Errorf("got %v", err)
	}
}

func TestCancellationYieldsNoPartialGeneration(t *testing.T) {
	search := newSearch(t, load(t, "digits"), 2, brief)
	ctx, cancel := context.WithCancel(context.Background())
	states := 0
	err := search.Evolve(ctx, nil, func(*persist.State) bool { states++; cancel(); return false })
	if !errors.Is(err, context.Canceled) || states != 1 {
		t.Errorf("%d states, and %v", states, err)
	}
}

func TestNewGenesSpreadOnlyIfTheyWinClearly(t *testing.T) {
	data := load(t, "digits")
	for gain, spreads := range map[float64]bool{0.05: false, 0.5: true} {
		search := newSearch(t, data, 2, func(settings *evolve.Settings) {
			settings.Sizes, settings.Members, settings.CycleSteps = []int{100}, 2, 50
			settings.Mutations, settings.AutoAugment = map[string]float64{"genes": 1}, evolve.Off
		})
		founders := evolveTo(t, search, nil, 0)
		usual := founders.Rungs[0][0].Genes
		search.Evaluator = evaluatorFunc(func(ctx context.Context, job fitness.Job) (fitness.Result, error) {
			result, err := fitness.Local{Data: data}.Evaluate(ctx, job)
			result.Selection = 0.1
			if job.Genes != usual {
				result.Selection *= 1 - gain
			}
			return result, err
		})
		for i := range founders.Rungs[0] {
			founders.Rungs[0][i].Selection, founders.Rungs[0][i].Trend = 0.1, 0.1
		}
		// No trial is under way in this generation.
		for _, member := range evolveTo(t, search, founders, 31).Rungs[0] {
			if (member.Genes != usual) != spreads {
				t.Errorf("after a gain of %v a member has the genes %+v", gain, member.Genes)
			}
		}
	}
}

func TestOnlyUndistortedImagesGiveEveryFounderDropout(t *testing.T) {
	for name, want := range map[string]int{"digits": 2, "spirals": 1, "xor": 0} {
		search := newSearch(t, load(t, name), 2, func(settings *evolve.Settings) {
			settings.Sizes, settings.Members, settings.CycleSteps = []int{30}, 2, 50
			settings.Families, settings.AutoAugment = []network.Family{network.Graph}, evolve.Off
			settings.Training.Decay /= 2 // A decay that was given is not restrained.
		})
		members := evolveTo(t, search, nil, 0).Rungs[0]
		if got := len(slices.DeleteFunc(members, func(member persist.Candidate) bool { return member.Genes.Dropout == 0 })); got != want {
			t.Errorf("%s: %d founders have dropout, want %d", name, got, want)
		}
	}
}

func TestAWideSearchFoundsAsManyAtOnceAsItIsWide(t *testing.T) {
	for _, c := range []struct{ rungs, members, want int }{{1, 6, 6}, {4, 16, 64}} {
		search := newSearch(t, load(t, "spirals"), 2, func(s *evolve.Settings) {
			s.Sizes, s.Members, s.CycleSteps, s.Families = []int{10, 20, 30, 40}[:c.rungs], c.members, 50, []network.Family{network.Graph}
			s.Training.Decay /= 2 // A decay that was given needs no trials first.
		})
		// No job starts until enough are waiting.
		var waiting atomic.Int64
		pool, enough := search.Evaluator, make(chan struct{})
		search.Evaluator = evaluatorFunc(func(ctx context.Context, job fitness.Job) (fitness.Result, error) {
			if waiting.Add(1) == int64(c.want) {
				close(enough)
			}
			select {
			case <-enough:
				return pool.Evaluate(ctx, job)
			case <-time.After(time.Minute):
				return fitness.Result{}, errors.New("too few founders train at once")
			}
		})
		for rung, members := range evolveTo(t, search, nil, 0).Rungs {
			if members[0].ID == members[1].ID || members[0].Size.Connections > search.Settings.Sizes[rung] {
				t.Errorf("rung %d starts with %s and %s, of %d connections", rung, members[0].ID, members[1].ID, members[0].Size.Connections)
			}
		}
	}
}
