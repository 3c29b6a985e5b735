package run

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

// The second evaluation is a founder's, and the sixth belongs to a generation.
func TestWorkThatDoesNotStopIsLeftBehindAndTheRestKept(t *testing.T) {
	budget := Budget{Generations: 3}
	unbroken := search("", budget)
	for _, deaf := range []int64{2, 6} {
		path, plan := tempRun(t), cheapPlan(budget)
		session := must(Open(path))
		if err := session.BeginSearch(plan); err != nil {
			t.Fatal(err)
		}
		ctx, interrupt := context.WithCancel(t.Context())
		var started atomic.Int64
		err := session.RunSearch(ctx, budget, fitness.NewPool(evaluatorFunc(func(ctx context.Context, job fitness.Job) (fitness.Result, error) {
			if started.Add(1) == deaf {
				interrupt()
				<-t.Context().Done()
			}
			return fitness.Local{Data: plan.Data}.Evaluate(ctx, job)
		}), 1))
		session.Close()
		if saved := must(Read(path)); !errors.Is(err, context.Canceled) || saved.Stop != persist.Interrupted || saved.Workers[localWorker] != int(deaf-1) {
			t.Fatalf("error %v, stop %q, evaluations %v", err, saved.Stop, saved.Workers)
		}
		expectSameRun(t, search(path, budget), unbroken)
	}
}
