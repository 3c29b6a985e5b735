package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/persist"
)

func newSalvageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "salvage RUN -o NEW",
		Short: "Save what is left of a damaged run file",
		Long: `Salvage copies every network that still verifies to a new run file, and leaves
the damaged one as it is.`,
		Args: cobra.ExactArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "the `NEW` run file")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *output == "":
			return badInputf("salvage needs a new file to write; name it with -o")
		case !isMissing(*output):
			return badInputf("%s already exists; name a new file with -o", *output)
		}
		saved, whole, err := run.Salvage(args[0], *output)
		if err != nil {
			return badInput(err)
		}
		outcome := "Some records were lost, so the run will not go on exactly as it would have."
		switch {
		case whole:
			outcome = "A whole checkpoint was found, so the run will go on as if it had never been damaged."
		case saved.Kind == persist.StudyRun:
			outcome = "Some records were lost; coppice resume does again whatever cells are missing."
		case saved.State != nil && len(saved.Front()) == 0:
			outcome += " Its front is among them; coppice resume grows another."
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n\n%s", outcome, statusText(*output, saved))
		return err
	}
	return cmd
}
