package run

import (
	"context"
	"flag"
	"os"
	"strings"
	"testing"
)

const fixture = "testdata/format1.coppice"

var update = flag.Bool("update", false, "write the fixture again, after a change of format")

func TestFixtureOpensAndResumes(t *testing.T) {
	if *update {
		os.Remove(fixture)
		digest := search(fixture, Budget{Generations: 3}).State.Digest()
		if err := os.WriteFile(fixture+".digest", []byte(digest+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	saved := must(Read(fixture))
	if want := strings.TrimSpace(string(must(os.ReadFile(fixture + ".digest")))); saved.State.Digest() != want {
		t.Errorf("the digest is %s, but was %s when the file was written: a record's fields have changed", saved.State.Digest(), want)
	}
	if len(saved.History) != 4 || len(saved.Front()) == 0 {
		t.Fatalf("%d points of history and a front of %d", len(saved.History), len(saved.Front()))
	}
	for _, champion := range saved.Front() {
		if err := saved.Model(&champion).Validate(); err != nil {
			t.Error(err)
		}
	}
	path, plan := tempRun(t), cheapPlan(Budget{Generations: 5})
	if err := os.WriteFile(path, must(os.ReadFile(fixture)), 0o666); err != nil {
		t.Fatal(err)
	}
	plan.Settings = nil
	if resumed := must(Search(context.Background(), path, plan)); resumed.State.Generation != 5 || resumed.State.Failures > resumed.State.Evaluations/2 {
		t.Errorf("resumed to generation %d, with %d failures", resumed.State.Generation, resumed.State.Failures)
	}
}
