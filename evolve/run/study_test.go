package run

import (
	"context"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/persist"
)

func TestOneFileHoldsSeveralSearches(t *testing.T) {
	path, plan := tempRun(t), cheapPlan(Budget{})
	settings := must(plan.Settings.Resolve(plan.Data))
	turn := func(generations int, finish string) {
		session := must(Open(path))
		defer session.Close()
		if err := session.Begin(Task{Kind: persist.StudyRun, Data: plan.Data, Resolved: settings}); err != nil {
			t.Fatal(err)
		}
		err := session.Run(context.Background(), 0, func(ctx context.Context) (persist.Stop, error) {
			var cells errgroup.Group
			for _, name := range []string{"a", "b"} {
				cells.Go(func() error {
					search := evolve.Search{Settings: settings, Data: plan.Data, Evaluator: LocalPool(plan.Data, nil, 1)}
					state, _, err := session.Evolve(ctx, name, search, Budget{Generations: generations})
					if err == nil && name == finish {
						session.Finish(name, &persist.Cell{Champion: state.Archive[0]})
					}
					return err
				})
			}
			return persist.Complete, cells.Wait()
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	turn(1, "")
	turn(2, "b")
	study, alone := must(Read(path)), search("", Budget{Generations: 2})
	if len(study.Searches) != 1 || study.Searches["a"].State.Digest() != alone.State.Digest() || study.Cells["b"].ID != alone.State.Archive[0].ID {
		t.Fatalf("the study holds the searches %v and the cells %v", study.Searches, study.Cells)
	}
	_, err := Search(context.Background(), path, plan)
	expectError(t, err, "is a study, not a search")
}
