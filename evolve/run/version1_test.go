package run

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
)

const released = "testdata/spirals1.coppice"

func copyOfReleased(t *testing.T) string {
	path := tempRun(t)
	if err := os.WriteFile(path, must(os.ReadFile(released)), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func releasedPlan(budget Budget) Plan {
	plan := cheapPlan(budget)
	plan.Data = must(dataset.Load("spirals", dataset.Reading{FirstRelease: true}, 1))
	return plan
}

func resumeReleased(path string, budget Budget) *Snapshot {
	return must(Search(context.Background(), path, releasedPlan(budget)))
}

func TestVersion1RefusesDataThatIsScaledByLaterRules(t *testing.T) {
	plan := cheapPlan(Budget{Generations: 4})
	_, err := Search(t.Context(), copyOfReleased(t), plan)
	expectError(t, err, "Reading.FirstRelease set to true")
	saved := must(Read(released))
	plan.Ancestors = append(plan.Ancestors, saved.Model(saved.Front().Pick()))
	_, err = Search(t.Context(), "", plan)
	expectError(t, err, "Reading.FirstRelease set to true")
}

// formatsIn returns the lowest and the highest version among a file's records.
func formatsIn(path string) (lowest, highest byte) {
	const versionOffset = 16 // from the end of the magic
	lowest = math.MaxUint8
	for _, piece := range bytes.Split(must(os.ReadFile(path)), []byte("\x89coppice"))[1:] {
		lowest, highest = min(lowest, piece[versionOffset]), max(highest, piece[versionOffset])
	}
	return lowest, highest
}

func TestVersion1ResumesFromGo(t *testing.T) {
	saved, plan := must(Read(released)), releasedPlan(Budget{Generations: 5})
	if len(saved.History) != 4 || len(saved.Front()) == 0 || saved.TestRows != plan.Data.Test.Rows || saved.CPUSeconds == 0 {
		t.Fatalf("read %+v", saved)
	}
	resumed := must(Search(t.Context(), copyOfReleased(t), plan))
	if resumed.State.Generation != 5 || resumed.State.Failures > 0 {
		t.Errorf("resumed to generation %d, with %d failures", resumed.State.Generation, resumed.State.Failures)
	}
	for _, champion := range saved.Front() {
		got, want := fitness.Assess(champion.Network, &saved.Schema, plan.Data.Test).Score.Loss, champion.Test.Score.Loss
		if !(math.Abs(got-want) < 1e-3) {
			t.Errorf("%s has a test loss of %v, but had %v when the file was written", champion.ID, got, want)
		}
	}
}

func TestVersion1IsSalvaged(t *testing.T) {
	before := must(Read(released))
	for _, kinds := range []string{"", "m", "i"} {
		damaged, rescued := copyOfReleased(t), tempRun(t)
		ruin(t, damaged, kinds, 1)
		_, whole, err := Salvage(damaged, rescued)
		if err != nil || whole != (kinds == "") {
			t.Fatalf("without %q: whole is %v, with the error %v", kinds, whole, err)
		}
		after := must(Read(rescued))
		if after.Front().Pick().ID != before.Front().Pick().ID || after.TestRows != before.TestRows || !after.Reading.FirstRelease {
			t.Errorf("without %q: salvaged %+v", kinds, after)
		}
		if resumeReleased(rescued, Budget{Generations: 4}).State.Generation != 4 {
			t.Errorf("without %q: the run did not go on", kinds)
		}
	}
}

func TestMigrationSurvivesAKill(t *testing.T) {
	if testing.Short() {
		t.Skip("dozens of processes")
	}
	random, midway := rand.New(rand.NewPCG(1, 1)), 0
	for kills := 0; kills < 12 || midway == 0; kills++ {
		if kills == 500 {
			t.Fatal("no kill landed in a migration")
		}
		path := copyOfReleased(t)
		begun := func() bool {
			_, err := os.Stat(filepath.Join(filepath.Dir(path), ".a.coppice.tmp"))
			return err == nil
		}
		original := must(os.Stat(path))
		killWhen(t, path, 1, func() {
			for deadline := time.Now().Add(time.Minute); !begun() && os.SameFile(original, must(os.Stat(path))) && time.Now().Before(deadline); {
			}
			time.Sleep(time.Duration(random.IntN(2)*random.IntN(4000)) * time.Microsecond)
		})
		switch lowest, highest := formatsIn(path); {
		case lowest != highest:
			t.Fatalf("the file has records of formats %d and %d", lowest, highest)
		case lowest == 1 && !bytes.Equal(must(os.ReadFile(path)), must(os.ReadFile(released))):
			t.Fatal("the old file was changed")
		case lowest == 1 && begun():
			midway++
		}
		budget := Budget{Generations: must(Read(path)).State.Generation + 1}
		expectSameRun(t, resumeReleased(path, budget), resumeReleased(copyOfReleased(t), budget))
		if lowest, _ := formatsIn(path); lowest != 2 || begun() {
			t.Fatalf("after resuming, the format is %d and a temporary file is left: %v", lowest, begun())
		}
	}
	t.Log("kills in the middle of a migration:", midway)
}
