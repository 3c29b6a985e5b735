package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/run"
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
	// The lock comes before the data, so that a refusal never waits for a long read.
	session, err := run.Open(path)
	if err != nil {
		return badInput(err)
	}
	defer session.Close()
	ctx, release := untilSignal(t.cmd.Context())
	defer release()
	saved := session.Snapshot()
	plan, splitSeed, err := makePlan(saved)
	if err != nil {
		return err
	}
	limit := timeLimit{began, plan.Budget.Time}
	plan.Data, err = loadUntil(ctx, limit, &plan.Origin, splitSeed)
	if err != nil {
		return err
	}
	plan.Budget = plan.Budget.OrDefault(plan.Data)
	if err := session.BeginSearch(plan); err != nil {
		return badInput(err)
	}

	view := newProgress(t.cmd.ErrOrStderr(), *t.debug)
	evaluator := run.LocalPool(plan.Data, nil, plan.Budget.Workers)
	coordinator, err := t.machines.open(ctx, limit, view, path, plan.Budget.Workers, session.Snapshot().Settings.Width())
	if err != nil {
		return err
	}
	if coordinator != nil {
		defer closeSoon(coordinator)
		evaluator = coordinator.Evaluator(plan.Data)
	}
	view.announceSearch(path, plan, saved, session.Snapshot())
	stopWatching := view.watchSearch(session, path, plan.Budget, began)
	err = session.RunSearch(ctx, plan.Budget, evaluator)
	stopWatching()
	// All is saved, so a signal may now end the process, even while its output is blocked.
	release()

	ended := session.Snapshot()
	if ended.Stop == persist.Failed {
		return err
	}
	// The run is safe, so output that nobody reads is no failure.
	resume := resumeCommand(path, ended, plan.Budget, time.Since(began)) + t.machines.again()
	if *t.asJSON {
		_ = printJSON(t.cmd.OutOrStdout(), newStatusJSON(ended))
		view.say("To go on: %s", resume)
	} else {
		fmt.Fprint(t.cmd.OutOrStdout(), ending(path, ended, resume))
	}
	return err
}
