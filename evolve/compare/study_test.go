package compare

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func smallPlan(methods ...method.Name) Plan {
	settings := DefaultSettings()
	settings.Methods, settings.Seeds, settings.Work, settings.Search.Sizes = methods, 1, 0.08, []int{40}
	return Plan{Data: must(dataset.Load("spirals", dataset.Reading{}, 1)), Settings: &settings}
}

// witness notes the jobs that are done, and ends a context after some number of them.
type witness struct {
	fitness.Evaluator
	mutex  sync.Mutex
	done   map[uint64]int
	work   float64
	left   int
	cancel func()
}

func (w *witness) Evaluate(ctx context.Context, job fitness.Job) (fitness.Result, error) {
	result, err := w.Evaluator.Evaluate(ctx, job)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if err == nil {
		w.done[job.Seed]++
		w.work += result.Work
		if w.left--; w.left == 0 {
			w.cancel()
		}
	}
	return result, err
}

// carryOut runs a study to its end, interrupting it after every so many jobs unless that is zero.
func carryOut(t *testing.T, plan Plan, workers, jobs int) (*Study, *witness) {
	path := filepath.Join(t.TempDir(), "study.coppice")
	w := &witness{Evaluator: run.LocalPool(plan.Data, nil, workers), done: map[uint64]int{}}
	for {
		ctx, cancel := context.WithCancel(t.Context())
		w.left, w.cancel = jobs, cancel
		session := must(run.Open(path))
		err := must(Begin(session, plan)).Run(ctx, 0, w, func() int { return workers })
		cancel()
		session.Close()
		if err == nil {
			return must(Read(must(run.Read(path)))), w
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
}

func TestEveryMethodGetsTheSameWorkWhateverTheInterruptions(t *testing.T) {
	plan := smallPlan(Methods...)
	if testing.Short() {
		plan = smallPlan(Evolved, method.Threshold)
	}
	plan.Reinit = true
	unbroken, jobs := carryOut(t, plan, 1, 0)
	counted := 0.0
	for _, cell := range unbroken.Cells {
		counted += cell.Work
		if cell.Key.Method == method.Dense || cell.Key.Reinit {
			continue
		}
		if share := cell.Work / plan.Settings.Work; share < 0.97 || share > 1.2 {
			t.Errorf("%s spent %.2f of its work", cell.Key, share)
		}
		if size := cell.Champion.Size.Connections; size == 0 || size > cell.Key.Size {
			t.Errorf("%s has %d connections", cell.Key, size)
		}
	}
	if math.Abs(counted-jobs.work) > 1e-9 {
		t.Errorf("the cells count %v of work, and their jobs %v", counted, jobs.work)
	}
	for _, summary := range unbroken.Summaries {
		if summary.Size > 0 && summary.Reinit == nil {
			t.Errorf("%s was not retrained", summary.Method)
		}
	}
	for _, cell := range unbroken.found(Key{Method: Evolved, Size: 40, Reinit: true}) {
		if found := unbroken.Found(Evolved, 40)[0]; cell.Champion.Size.Connections != found.Champion.Size.Connections {
			t.Errorf("retraining changed the wiring: %+v, from %+v", cell.Topology, found.Topology)
		}
	}

	broken, again := carryOut(t, plan, 3, 41)
	if broken.Digest() != unbroken.Digest() || len(broken.Cells) != broken.Planned {
		t.Error("workers or interruptions changed the result")
	}
	for seed, count := range again.done {
		if count != 1 || jobs.done[seed] != 1 {
			t.Fatalf("job %x was done %d times, and %d in the unbroken study", seed, count, jobs.done[seed])
		}
	}
}

func TestTestRowsSteerNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("two studies")
	}
	plan := smallPlan(Evolved, method.Threshold)
	first, _ := carryOut(t, plan, 2, 0)
	plan.Data.Test = plan.Data.Train
	if second, _ := carryOut(t, plan, 2, 0); second.Digest() != first.Digest() {
		t.Error("other test rows gave other networks")
	}
	evolved, rival := first.Cells[0].Champion.Test.Score.Accuracy, first.Cells[1].Champion.Test.Score.Accuracy
	if verdict := first.Verdicts[0]; math.Abs(verdict.Difference-(evolved-rival)) > 1e-12 {
		t.Errorf("%+v, but the accuracies are %v and %v", verdict, evolved, rival)
	}
}

func TestASearchMeetsRivalsAtItsOwnWork(t *testing.T) {
	small := smallPlan()
	small.Settings.Search.Sizes = []int{20, 40}
	search := must(run.Search(t.Context(), "", run.Plan{Data: small.Data, Settings: &small.Settings.Search, Budget: run.Budget{Generations: 1}}))
	search.From = "earlier.coppice"
	plan := must(Against(search, []method.Name{method.Magnitude}))
	plan.Data = small.Data
	study, jobs := carryOut(t, plan, 2, 0)
	if share := jobs.work / search.State.Work; share < 0.97 || share > 1.1 {
		t.Errorf("the rival did %.2f of the search's work", share)
	}
	if got, want := study.Found(Evolved, 40)[0].Champion.ID, search.Front().AtMost(search.Settings.SizeBy, 40).ID; got != want {
		t.Errorf("evolved is %s, and the search's best is %s", got, want)
	}
	if got := study.Found(Evolved, 40)[0].CPUSeconds; got != search.CPUSeconds/2 {
		t.Errorf("evolved shows %v of the search's %v CPU seconds", got, search.CPUSeconds)
	}
	if notes := strings.Join(study.Notes, " "); !strings.Contains(notes, "one seed") || !strings.Contains(notes, "earlier winners") {
		t.Errorf("notes: %s", notes)
	}
}

func TestImagesByBytesMeetQuantisedRivalsAndConvnets(t *testing.T) {
	settings := DefaultSettings()
	settings.Seeds, settings.Work, settings.Search.Sizes, settings.Search.RAM = 1, 0.15, []int{400}, 600
	plan := Plan{Data: must(dataset.Load("digits", dataset.Reading{}, 1)), Settings: &settings}
	study, _ := carryOut(t, plan, 2, 0)
	for _, name := range []method.Name{Evolved, method.Threshold, method.Magnitude, method.Narrow, method.Convnet, method.PrunedConvnet} {
		cells := study.Found(name, 400)
		if len(cells) != 1 {
			t.Fatalf("%s found %d networks", name, len(cells))
		}
		if c := cells[0].Champion; c.Network.Bits == 0 || c.Size.Bytes > 400 || c.Size.RAM > 600 || name.IsStack() && len(c.Network.Banks) == 0 {
			t.Errorf("%s has %d bits, %d banks and the size %+v", name, c.Network.Bits, len(c.Network.Banks), c.Size)
		}
	}
	settings.Methods, settings.Search.RAM = []method.Name{method.Convnet}, 0
	if _, err := settings.resolve(plan.Data); err == nil {
		t.Error("a study by connections took a convnet")
	}
}
