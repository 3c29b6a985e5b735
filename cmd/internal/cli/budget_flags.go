package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/coppice/coppice/evolve/run"
)

// budgetFlags are the flags that say when a search stops.
type budgetFlags struct {
	flags *pflag.FlagSet
	given run.Budget
}

func addBudgetFlags(cmd *cobra.Command) *budgetFlags {
	f := &budgetFlags{flags: cmd.Flags()}
	f.flags.DurationVar(&f.given.Time, "time", 0, "stop after this `TIME`, such as 30s or 8h (default: 1m, with no other stop)")
	f.flags.IntVar(&f.given.Generations, "generations", 0, "stop when the run has `N` generations in all")
	f.flags.Float64Var(&f.given.Work, "work", 0, "stop when the run has done this many nominal core-`SECONDS` in all")
	f.flags.Float64Var(&f.given.StopAt, "stop-at", 0, "stop at this validation accuracy, R² or other headline `SCORE` such as 0.97")
	f.flags.IntVar(&f.given.Patience, "patience", 0, "stop after `N` generations in a row without progress, counting a season's overgrown ones")
	f.flags.IntVar(&f.given.Workers, "workers", 0, "run `N` evaluations at once (default: every core)")
	return f
}

// over returns a budget with the flags that were given in place of its own limits.
func (f *budgetFlags) over(budget run.Budget) (run.Budget, error) {
	for _, flag := range []struct {
		name  string
		value float64
	}{
		{"time", f.given.Time.Seconds()}, {"generations", float64(f.given.Generations)},
		{"work", f.given.Work}, {"workers", float64(f.given.Workers)},
	} {
		if flag.name == "workers" && flag.value == 0 && wantsMachines(f.flags) {
			continue
		}
		if f.flags.Changed(flag.name) && !(flag.value > 0) {
			return budget, badInputf("--%s is %s; use a value above zero, or leave it out", flag.name, f.flags.Lookup(flag.name).Value)
		}
	}
	override(f.flags, "time", &budget.Time, f.given.Time)
	override(f.flags, "generations", &budget.Generations, f.given.Generations)
	override(f.flags, "work", &budget.Work, f.given.Work)
	override(f.flags, "stop-at", &budget.StopAt, f.given.StopAt)
	override(f.flags, "patience", &budget.Patience, f.given.Patience)
	override(f.flags, "workers", &budget.Workers, f.given.Workers)
	return budget, badInput(budget.Validate())
}

// remainingFlags spells out the flags that would spend the rest of a budget.
func remainingFlags(budget run.Budget, elapsed time.Duration) string {
	var flags strings.Builder
	if budget.Time > 0 {
		flags.WriteString(" --time " + roughly(max(budget.Time-elapsed, time.Second)))
	}
	for _, flag := range []struct {
		name  string
		value any
	}{
		{"generations", budget.Generations}, {"work", budget.Work}, {"stop-at", budget.StopAt},
		{"patience", budget.Patience}, {"workers", budget.Workers},
	} {
		if value := fmt.Sprint(flag.value); value != "0" {
			fmt.Fprintf(&flags, " --%s %s", flag.name, value)
		}
	}
	return flags.String()
}
