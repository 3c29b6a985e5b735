package run

import (
	"context"
	"flag"
	"math"
	"os"
	"testing"

	"github.com/coppice/coppice/fitness"
)

const fixture = "testdata/format1.coppice"

var update = flag.Bool("update", false, "write the fixture again, after a change of format")

func TestFixtureOpensAndResumes(t *testing.T) {
	if *update {
		os.Remove(fixture)
		search(fixture, Budget{Generations: 3})
	}
	saved := must(Read(fixture))
	path, plan := tempRun(t), cheapPlan(Budget{Generations: 5})
	if len(saved.History) != 4 || len(saved.Front()) == 0 {
		t.Fatalf("%d points of history and a front of %d", len(saved.History), len(saved.Front()))
	}
	for _, champion := range saved.Front() {
		if err := saved.Model(&champion).Validate(); err != nil {
			t.Fatal(err)
		}
		got, want := fitness.Assess(champion.Network, &saved.Schema, plan.Data.Test).Score.Loss, champion.Test.Score.Loss
		if !(math.Abs(got-want) < 1e-3) {
			t.Errorf("%s has a test loss of %v, but had %v when the file was written", champion.ID, got, want)
		}
	}
	if err := os.WriteFile(path, must(os.ReadFile(fixture)), 0o666); err != nil {
		t.Fatal(err)
	}
	plan.Settings = nil
	if resumed := must(Search(context.Background(), path, plan)); resumed.State.Generation != 5 || resumed.State.Failures > resumed.State.Evaluations/2 {
		t.Errorf("resumed to generation %d, with %d failures", resumed.State.Generation, resumed.State.Failures)
	}
}
