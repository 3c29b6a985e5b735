package evolve_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

func briefByBytes(settings *evolve.Settings) {
	settings.SizeBy, settings.Sizes, settings.CycleSteps = network.ByBytes, []int{400}, 60
	settings.Members, settings.MaxConnections = 2, 5000
}

func TestStacksGiveOneDigestWhateverTheWorkersOrStops(t *testing.T) {
	data := load(t, "digits")
	search := func(workers int) *evolve.Search {
		return newSearch(t, data, workers, func(s *evolve.Settings) {
			briefByBytes(s)
			s.Families, s.Exploration, s.Objective.Augment = []network.Family{network.Stack}, 3, 1
		})
	}
	whole := evolveTo(t, search(1), nil, 6)
	parts := evolveTo(t, search(3), evolveTo(t, search(4), nil, 2), 6)
	if whole.Digest() != parts.Digest() {
		t.Error("the digests differ")
	}
	if best := whole.Archive[0]; best.Network.Family() != network.Stack || best.Validation.Accuracy < 0.8 || whole.Failures > 0 {
		t.Errorf("a %s reached %.3f, with %d failures", best.Network.Family(), best.Validation.Accuracy, whole.Failures)
	}
}

func TestEveryFamilyKeepsToAChipsBudget(t *testing.T) {
	const flash, ram = 2200, 640
	state := evolveTo(t, newSearch(t, load(t, "digits"), 2, func(s *evolve.Settings) {
		s.Flash, s.RAM, s.Rungs, s.Members, s.CycleSteps, s.MaxConnections = flash, ram, 1, 2, 60, 5000
	}), nil, 2)
	families := map[network.Family]bool{}
	for _, champion := range state.Archive {
		families[champion.Network.Family()] = true
		if size := champion.Size; size.Flash > flash || size.RAM > ram || size.RAM == 0 || champion.Network.Bits == 0 {
			t.Errorf("a %s of %d bits has the size %+v", champion.Network.Family(), champion.Network.Bits, size)
		}
	}
	if len(families) != 3 {
		t.Errorf("the archive holds only %v", families)
	}
}

// The score that a search reports must be the one that its integers get.
func TestATableIsScoredByTheArithmeticThatShips(t *testing.T) {
	data := load(t, "spirals")
	for _, champion := range evolveTo(t, newSearch(t, data, 2, briefByBytes), nil, 2).Archive {
		predictor, err := network.NewPredictor(&network.Model{Schema: data.Schema, Network: champion.Network})
		if err != nil {
			t.Fatal(err)
		}
		right := 0
		for row, class := range data.Test.Decode(&data.Schema) {
			if prediction, _ := predictor.Predict(row); prediction.Class == int(class) {
				right++
			}
		}
		if got := float64(right) / float64(data.Test.Rows); got != champion.Test.Score.Accuracy {
			t.Errorf("the integers of a %s score %v, and the search says %v", champion.Network.Family(), got, champion.Test.Score.Accuracy)
		}
	}
}

func TestABudgetThatNothingFitsNamesTheLeastThatWould(t *testing.T) {
	data := load(t, "digits")
	for flag, limit := range map[string]func(*evolve.Settings) *int{
		"--flash": func(s *evolve.Settings) *int { return &s.Flash },
		"--ram":   func(s *evolve.Settings) *int { return &s.RAM },
	} {
		resolve := func(bytes int) error {
			settings := evolve.DefaultSettings()
			*limit(&settings) = bytes
			_, err := settings.Resolve(data)
			return err
		}
		err, least := resolve(8), 0
		if err == nil || !strings.HasSuffix(err.Error(), flag) {
			t.Fatalf("%s 8 gave %v", flag, err)
		}
		_, after, _ := strings.Cut(err.Error(), "takes ")
		if _, err := fmt.Sscanf(after, "%d", &least); err != nil || resolve(least) != nil || resolve(least-1) == nil {
			t.Errorf("%s %d is not the least that will do: %v", flag, least, resolve(least))
		}
	}
}

func TestStacksAndBitsAreOnlyWhereTheyApply(t *testing.T) {
	digits, spirals := load(t, "digits"), load(t, "spirals")
	for name, test := range map[string]struct {
		data         *dataset.Data
		edit         func(*evolve.Settings)
		bits, stacks bool
	}{
		"images":         {digits, func(*evolve.Settings) {}, true, true},
		"a table":        {spirals, func(*evolve.Settings) {}, true, false},
		"geometry off":   {digits, func(s *evolve.Settings) { s.Geometry = evolve.Off }, true, false},
		"tying off":      {digits, func(s *evolve.Settings) { s.Tying = evolve.Off }, true, false},
		"by connections": {digits, func(s *evolve.Settings) { s.SizeBy = network.ByConnections }, false, false},
	} {
		settings := newSearch(t, test.data, 1, func(s *evolve.Settings) {
			briefByBytes(s)
			test.edit(s)
		}).Settings
		if settings.Bits > 0 != test.bits || slices.Contains(settings.Families, network.Stack) != test.stacks {
			t.Errorf("%s: %d bits and the families %v", name, settings.Bits, settings.Families)
		}
	}
}

func TestStacksThatAreBehindAtFirstStillGetPlaces(t *testing.T) {
	for handicap, want := range map[float64]network.Family{1.1: network.Stack, 3: network.Graph} {
		search := newSearch(t, load(t, "digits"), 2, func(s *evolve.Settings) {
			briefByBytes(s)
			s.Families = []network.Family{network.Graph, network.Stack}
		})
		local := search.Evaluator
		search.Evaluator = evaluatorFunc(func(ctx context.Context, job fitness.Job) (fitness.Result, error) {
			result, err := local.Evaluate(ctx, job)
			result.Selection = 1
			if len(job.Network.Banks) > 0 {
				result.Selection = handicap
			}
			return result, err
		})
		members := evolveTo(t, search, nil, 0).Rungs[0]
		if members[0].Network.Family() != network.Graph || members[1].Network.Family() != want {
			t.Errorf("with %v times the loss, a %s follows a %s", handicap, members[1].Network.Family(), members[0].Network.Family())
		}
	}
}
