package run

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// mainSearch names the only search of a run that is not a study.
const mainSearch = "search"

// Plan describes a search. Only Data is required.
type Plan struct {
	Data *dataset.Data
	// Origin lets the coppice command find the data again, if it came from a file.
	Origin persist.Origin
	// Settings start from evolve.DefaultSettings. Nil takes those of the run
	// being continued, or the defaults for a new one.
	Settings *evolve.Settings
	Budget   Budget
	// Loss replaces the standard loss. The run continues only under the same name.
	Loss *fitness.Loss
	// Ancestors are earlier winners to found a new run from, and From says where
	// they came from. Data must be split as it was for them.
	Ancestors []*network.Model
	From      string
}

// Search runs a plan until its budget is spent, and keeps it in the run file
// at path unless that is empty. If the file exists, its run continues.
//
// When ctx ends, Search saves and returns ctx's cause along with the snapshot.
// It does not wait for an evaluation that is slow to stop, so the plan's data and
// loss may still be in use for a little while.
func Search(ctx context.Context, path string, plan Plan) (*Snapshot, error) {
	session, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	if err := session.BeginSearch(plan); err != nil {
		return nil, err
	}
	err = session.RunSearch(ctx, plan.Budget, LocalPool(plan.Data, plan.Loss, plan.Budget.Workers))
	return session.Snapshot(), err
}

// LocalPool evaluates jobs in this process, on every core if workers is zero.
func LocalPool(data *dataset.Data, loss *fitness.Loss, workers int) fitness.Evaluator {
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	return fitness.NewPool(fitness.Local{Data: data, Loss: loss}, workers)
}

// BeginSearch is Begin for a search. It does not yet use the plan's budget.
func (s *Session) BeginSearch(plan Plan) error {
	if plan.Data == nil {
		return errors.New("the plan has no data; make some with dataset.Load or dataset.FromRows")
	}
	if err := plan.Budget.Validate(); err != nil {
		return err
	}
	task := Task{Kind: persist.SearchRun, Data: plan.Data, Origin: plan.Origin, From: plan.From, Ancestors: plan.Ancestors}
	if plan.Loss != nil {
		if plan.Loss.Name == "" || plan.Loss.Row == nil {
			return errors.New("a loss of your own needs both a Name and a Row function")
		}
		task.Loss = plan.Loss.Name
	}
	if plan.Settings == nil && s.contents.Header == nil {
		plan.Settings = new(evolve.DefaultSettings())
	}
	if plan.Settings != nil {
		settings := *plan.Settings
		if plan.Loss != nil {
			settings.Objective.Metric = cmp.Or(settings.Objective.Metric, fitness.ByLoss)
		}
		resolved, err := settings.Resolve(plan.Data)
		if err != nil {
			return err
		}
		task.Given, task.Defaults, task.Resolved = plan.Settings, defaultsBehind(*plan.Settings), resolved
	}
	return s.Begin(task)
}

// defaultsBehind returns what settings were before the user's choices. The
// genes that come with an optimizer are defaults too.
func defaultsBehind(settings evolve.Settings) evolve.Settings {
	defaults := evolve.DefaultSettings()
	usual := defaults.Training.Optimizer
	defaults.Training = fitness.DefaultGenes(settings.Training.Optimizer)
	defaults.Training.Optimizer = usual
	return defaults
}

// RunSearch is Run for the search that BeginSearch began, from its last checkpoint.
// The evaluator is LocalPool, or any other that computes the same results.
func (s *Session) RunSearch(ctx context.Context, budget Budget, evaluator fitness.Evaluator) error {
	budget = budget.OrDefault(s.data)
	search := evolve.Search{Settings: s.settings, Data: s.data, Evaluator: s.Journal(mainSearch, evaluator), Ancestors: s.contents.Ancestors}
	saved, measure := s.Snapshot().Search, s.settings.SizeBy
	return s.Run(ctx, budget.Time, func(ctx context.Context) (persist.Stop, error) {
		stop, history := budget.stopAfter(saved.State, measure), saved.History
		if stop != "" {
			return stop, nil
		}
		// The baselines wait for the first front, so that a short search has one.
		var baselines sync.WaitGroup
		defer baselines.Wait()
		addBaselines := sync.OnceFunc(func() { baselines.Go(func() { s.addBaselines(ctx, &search) }) })
		err := search.Evolve(ctx, saved.State, func(state *persist.State) bool {
			history = history.With(state, measure, s.settings.Sizes)
			s.change(func(c *persist.Contents) { c.Searches[mainSearch] = persist.Search{State: state, History: history} })
			addBaselines()
			stop = budget.stopAfter(state, measure)
			return stop != ""
		})
		return stop, err
	})
}
