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

// take searches until the budget or a signal says stop, and prints the outcome. The plan lacks only its data.
func (t *turn) take(path string, plan run.Plan, splitSeed uint64) error {
	began := time.Now()
	limit := timeLimit{began, plan.Budget.Time}
	ctx, release := untilSignal(t.cmd.Context())
	defer release()
	session, data, err := openWithData(ctx, path, limit, &plan.Origin, splitSeed)
	if err != nil {
		return err
	}
	defer session.Close()
	saved := session.Snapshot()
	plan.Data = data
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
