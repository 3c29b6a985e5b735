package evolve_test

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/network"
)

func TestResolveFollowsTheData(t *testing.T) {
	digits := load(t, "digits")
	settings, err := evolve.DefaultSettings().Resolve(digits)
	if err != nil || !slices.Equal(settings.Sizes, []int{40, 80, 150, 300, 600, 1200}) || settings.Geometry != evolve.On {
		t.Errorf("%+v, %v", settings, err)
	}
	if again, err := settings.Resolve(digits); err != nil || !reflect.DeepEqual(again, settings) {
		t.Errorf("resolving twice gave %+v, %v", again, err)
	}
	if notices := settings.Notices(digits); len(notices) != 1 || !strings.Contains(notices[0], "no Switch Net fits in 300") {
		t.Errorf("notices %q", notices)
	}
	settings, err = evolve.DefaultSettings().Resolve(load(t, "xor"))
	if err != nil || settings.Start != evolve.Minimal || settings.Geometry != evolve.Off {
		t.Errorf("%+v, %v", settings, err)
	}
}

func TestResolveRefuses(t *testing.T) {
	data := load(t, "parity")
	for message, edit := range map[string]func(*evolve.Settings){
		"a size is -5":         func(s *evolve.Settings) { s.Sizes = []int{-5} },
		`size_by is "weight"`:  func(s *evolve.Settings) { s.SizeBy = "weight" },
		`a family is "tree"`:   func(s *evolve.Settings) { s.Families = []network.Family{"tree"} },
		`a mutation is "grow"`: func(s *evolve.Settings) { s.Mutations = map[string]float64{"grow": 1} },
		"rate is NaN":          func(s *evolve.Settings) { s.Training.Rate = math.NaN() },
		`--metric is "rmse"`:   func(s *evolve.Settings) { s.Objective.Metric = "rmse" },
		"not images":           func(s *evolve.Settings) { s.Geometry = evolve.On },
		"fits in 3 bytes":      func(s *evolve.Settings) { s.SizeBy, s.Sizes = network.ByBytes, []int{3} },
		"no Switch Net fits":   func(s *evolve.Settings) { s.Families, s.Sizes = []network.Family{network.SwitchNet}, []int{10} },
	} {
		settings := evolve.DefaultSettings()
		edit(&settings)
		if _, err := settings.Resolve(data); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("want %q, got %v", message, err)
		}
	}
}

func TestStoredSettingsLoseRetiredMutations(t *testing.T) {
	settings := evolve.DefaultSettings()
	if err := json.Unmarshal([]byte(`{"seed": 7, "mutations": {"pool": 0.05, "depth": 0.5}}`), &settings); err != nil {
		t.Fatal(err)
	}
	settings, err := settings.Resolve(load(t, "xor"))
	if err != nil || settings.Seed != 7 || settings.Mutations["depth"] != 0.5 {
		t.Errorf("%+v, %v", settings, err)
	}
}
