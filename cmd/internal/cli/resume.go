package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/persist"
)

func init() { register(newResumeCommand) }

func newResumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Continue a search or a study, or extend a search that has finished",
		Long: `Resume continues a search with the settings that it began with. The result is
the same as if it had never stopped.`,
		Example: "  coppice resume wine.coppice --time 8h",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().SortFlags = false
	turn := newTurn(cmd)
	var moved persist.Origin
	cmd.Flags().StringVar(&moved.Source, "data", "", "where the `DATA` is now, if it has moved")
	cmd.Flags().StringVar(&moved.Reading.Test, "test", "", "where the test `DATA` is now, if it has moved")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		budget, err := turn.budget.over(run.Budget{})
		if err != nil {
			return err
		}
		path := args[0]
		if isMissing(path) {
			return badInputf("%s: there is no such run; check its name, or start one with coppice search", path)
		}
		if saved, err := run.Read(path); err == nil && saved.Kind == persist.StudyRun {
			return resumeStudy(turn, path, saved, moved)
		}
		return turn.take(path, func(saved *run.Snapshot) (run.Plan, uint64, error) {
			origin, err := locateData(path, saved, moved)
			if err != nil {
				return run.Plan{}, 0, err
			}
			return run.Plan{Origin: origin, Budget: budget}, saved.Split.Seed, nil
		})
	}
	return cmd
}

// locateData returns where a saved run's data is now.
func locateData(path string, saved *run.Snapshot, moved persist.Origin) (persist.Origin, error) {
	switch {
	case saved == nil:
		return moved, badInputf("%s: the run has just been removed", path)
	case saved.Loss != "":
		return moved, badInputf("%s trains for the loss %q; continue it from the Go code that supplies that loss", path, saved.Loss)
	}
	origin := persist.Origin{Source: cmp.Or(moved.Source, saved.Source), Reading: overReading(saved.Reading, moved.Reading)}
	gone := func(source string) bool { return !dataset.IsBuiltIn(source) && isMissing(source) }
	switch {
	case origin.Source == "":
		return origin, badInputf("%s was searched on data in memory; continue it from Go, or give the same rows with --data", path)
	case gone(origin.Source):
		return origin, badInputf("%s: its data is not at %s; say where it is with --data", path, origin.Source)
	case gone(origin.Reading.Test):
		return origin, badInputf("%s: its test data is not at %s; say where it is with --test", path, origin.Reading.Test)
	}
	return origin, nil
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
