package cli

import (
	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/persist"
)

func newResumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Continue a search or a study, or extend a search that has finished",
		Long: `Resume continues a search or a study with the settings that it began with. The
result is the same as if it had never stopped.`,
		Example: "  coppice resume wine.coppice --time 8h",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().SortFlags = false
	turn := newTurn(cmd)
	var moved persist.Origin
	cmd.Flags().StringVar(&moved.Source, "data", "", "where the `DATA` is now, if it has moved")
	addMovedFlags(cmd, &moved.Reading)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		budget, err := turn.budget.over(run.Budget{})
		if err != nil {
			return err
		}
		path := args[0]
		if isMissing(path) {
			return badInputf("%s: there is no such run; check its name, or start one with coppice search", path)
		}
		saved, err := run.Read(path)
		if err != nil {
			return badInput(err)
		}
		origin, err := locateData(path, saved, moved)
		if err != nil {
			return err
		}
		if saved.Kind == persist.StudyRun {
			return resumeStudy(turn, path, saved, origin)
		}
		return turn.take(path, run.Plan{Origin: origin, Budget: budget}, saved.Split.Seed)
	}
	return cmd
}
