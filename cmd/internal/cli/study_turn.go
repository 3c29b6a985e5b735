package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/persist"
)

// studyTurn is one invocation's work on a study: what compare and resume share.
type studyTurn struct {
	cmd *cobra.Command
	// budget has only a time and workers.
	budget   run.Budget
	machines *machineFlags
	asJSON   *bool
	csv      string
	files    outputs
}

func resumeStudy(t *turn, path string, saved *run.Snapshot, origin persist.Origin) error {
	searchOnly := []string{"generations", "work", "stop-at", "patience"}
	if name := firstFlag(t.cmd.Flags(), func(name string) bool { return slices.Contains(searchOnly, name) }); name != "" {
		return badInputf("%s is a study, which ends when it is complete; leave out --%s, or stop it sooner with --time", path, name)
	}
	study := studyTurn{cmd: t.cmd, budget: t.budget.given, machines: t.machines, asJSON: t.asJSON}
	return study.take(path, compare.Plan{Origin: origin}, saved.Split.Seed)
}

// take works on a study, given a plan that lacks only its data, and prints the results.
func (t *studyTurn) take(path string, plan compare.Plan, splitSeed uint64) error {
	if t.csv != "" {
		t.files.protect(plan.Origin)
		if err := cmp.Or(t.files.check(t.csv), checkExtension(t.csv, "CSV", ".csv")); err != nil {
			return err
		}
	}
	limit := timeLimit{time.Now(), t.budget.Time}
	ctx, release := untilSignal(t.cmd.Context())
	defer release()
	session, data, err := openWithData(ctx, path, limit, &plan.Origin, splitSeed)
	if err != nil {
		return err
	}
	defer session.Close()
	saved := session.Snapshot()
	plan.Data = data
	runner, err := compare.Begin(session, plan)
	if err != nil {
		return badInput(err)
	}

	view := newProgress(t.cmd.ErrOrStderr(), false)
	workers := cmp.Or(t.budget.Workers, runtime.GOMAXPROCS(0))
	evaluator, slots := run.LocalPool(plan.Data, nil, workers), func() int { return workers }
	coordinator, err := t.machines.open(ctx, limit, view, path, t.budget.Workers, 0)
	if err != nil {
		return err
	}
	if coordinator != nil {
		defer closeSoon(coordinator)
		evaluator, slots = coordinator.Evaluator(plan.Data), coordinator.Cores
	}
	view.announceRun(plan.Data, saved, session.Snapshot())
	view.announceStudy(path, runner, saved == nil, slots())
	stopWatching := view.watchStudy(session, runner)
	err = runner.Run(ctx, t.budget.Time, evaluator, slots)
	stopWatching()
	release()
	if ended := session.Snapshot(); ended.Stop != persist.Failed {
		return cmp.Or(err, t.print(view, path, ended))
	}
	return err
}

func (t *studyTurn) print(view *progress, path string, ended *run.Snapshot) error {
	out := t.cmd.OutOrStdout()
	heading := fmt.Sprintf("\nThe study %s. It is saved in %s.\n", describeStop(ended), printable(path))
	if !ended.Exhaustive {
		heading += fmt.Sprintf("Its data is split %s.\n", printable(ended.Split.Division.String()))
	}
	// The study is safe, so output that nobody reads is no failure.
	study, err := printStudy(out, ended, heading, *t.asJSON)
	if study == nil {
		return err
	}
	switch file := shellWord(path); {
	case ended.Stop != persist.Complete && *t.asJSON:
		view.say("To go on: coppice resume %s%s", file, t.machines.again())
	case ended.Stop != persist.Complete:
		fmt.Fprintf(out, "\nTo go on:\n  coppice resume %s%s\n", file, t.machines.again())
	case !*t.asJSON:
		fmt.Fprintf(out, "\nTo see it all:\n  coppice report %s\n", file)
	}
	if t.csv == "" {
		return nil
	}
	return t.files.write(t.csv, func(w io.Writer) error { return writeStudyCSV(w, study) })
}
