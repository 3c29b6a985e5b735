package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/persist"
)

// turn is one invocation's work on a search: what search and resume share.
type turn struct {
	cmd           *cobra.Command
	budget        *budgetFlags
	machines      *machineFlags
	asJSON, debug *bool
}

func newTurn(cmd *cobra.Command) *turn {
	return &turn{
		cmd: cmd, budget: addBudgetFlags(cmd), machines: addMachineFlags(cmd), asJSON: addJSONFlag(cmd),
		debug: cmd.Flags().Bool("debug", false, "log memory and the cost of checkpoints every ten seconds"),
	}
}

// planner returns a plan that lacks only its data, and the seed to split that
// by. It is given the run as it was saved, or nil for a new one.
type planner func(saved *run.Snapshot) (plan run.Plan, splitSeed uint64, err error)

// take searches until the budget or a signal says stop, and prints the outcome.
func (t *turn) take(path string, makePlan planner) error {
	began := time.Now()
	ctx, release := untilSignal(t.cmd.Context())
	defer release()
	// The lock comes before the data, so that a refusal never waits for a long read.
	session, err := run.Open(path)
	if err != nil {
		return badInput(err)
	}
	defer session.Close()
	saved := session.Snapshot()
	plan, splitSeed, err := makePlan(saved)
	if err != nil {
		return err
	}
	if plan.Data, err = loadUntil(ctx, plan.Origin, splitSeed); err != nil {
		return err
	}
	plan.Origin.Source, plan.Origin.Reading.Test = absoluteSource(plan.Origin.Source), absoluteSource(plan.Origin.Reading.Test)
	if err := session.BeginSearch(plan); err != nil {
		return badInput(err)
	}

	view := newProgress(t.cmd.ErrOrStderr(), *t.debug)
	evaluator := run.LocalPool(plan.Data, nil, plan.Budget.Workers)
	coordinator, err := t.machines.open(view, path, plan.Budget.Workers, session.Snapshot().Settings.Width())
	if err != nil {
		return err
	}
	if coordinator != nil {
		defer coordinator.Close()
		evaluator = coordinator.Evaluator(plan.Data)
	}
	announce(view.log, path, plan, saved, session.Snapshot())
	stopWatching := view.watch(session, path, plan.Budget, began)
	err = session.RunSearch(ctx, plan.Budget, evaluator)
	stopWatching()
	// All is saved, so a signal may now end the process, even while its output is blocked.
	release()

	ended := session.Snapshot()
	if ended.Stop == persist.Failed {
		return err
	}
	// The run is safe, so output that nobody reads is no failure.
	if *t.asJSON {
		_ = printJSON(t.cmd.OutOrStdout(), newStatusJSON(ended))
	} else {
		fmt.Fprint(t.cmd.OutOrStdout(), ending(path, ended, plan.Budget, time.Since(began), t.machines.again()))
	}
	return err
}

// loadUntil loads data, but gives up on it when ctx ends.
func loadUntil(ctx context.Context, origin persist.Origin, splitSeed uint64) (*dataset.Data, error) {
	var (
		data   *dataset.Data
		loaded = make(chan error, 1)
	)
	go func() {
		var err error
		data, err = dataset.Load(origin.Source, origin.Reading, splitSeed)
		loaded <- err
	}()
	select {
	case err := <-loaded:
		return data, badInput(err)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// announce says what is about to happen. saved is nil for a new run.
func announce(log zerolog.Logger, path string, plan run.Plan, saved, now *run.Snapshot) {
	say := func(event *zerolog.Event, format string, args ...any) {
		event.Msg(printable(fmt.Sprintf(format, args...)))
	}
	say(log.Info(), "%s: %s", now.Name, describeData(now.Header))
	for _, note := range plan.Data.Notes {
		say(log.Info(), "%s", note)
	}
	switch {
	case saved == nil:
		say(log.Info(), "Starting %s, at %s", path, describeLadder(now))
	case saved.State == nil:
		say(log.Info(), "Continuing %s from its founders", path)
	default:
		say(log.Info(), "Continuing %s from generation %d", path, saved.State.Generation)
	}
	if saved != nil && !saved.SameArithmetic() {
		say(log.Warn(), "This is version %s on the %s kernels, and the run was last on %s and %s, so bits may differ from an unbroken run's",
			run.Version(), kernel.Name(), saved.Program, saved.Kernel)
	}
	for _, notice := range now.Settings.Notices(plan.Data) {
		say(log.Info(), "%s", notice)
	}
	if width := now.Settings.Width(); plan.Budget.Workers > width {
		say(log.Warn(), "A generation of this run keeps only %d workers busy; a run with more --members would use the rest", width)
	}
}
