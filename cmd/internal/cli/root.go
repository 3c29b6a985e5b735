package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/run"
)

const rootHelp = `Coppice finds the smallest accurate neural network for a data set.

  coppice search                              a first search, on built-in digits
  coppice search wine.csv --target quality    a search on your own data
  coppice export wine.coppice -o wine.h       the winner, as C

Exit status: 0 done, 1 failed, 2 bad usage or input, 130 or 143 stopped by a
signal after saving.`

// Main runs the command that args name and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.Execute()
	status := exitStatus(err)
	if status == exitFailed || status == exitBadInput {
		fmt.Fprintln(stderr, "coppice:", printable(err.Error()))
	}
	return status
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:               "coppice",
		Long:              rootHelp,
		Version:           run.Version(),
		Args:              rejectUnknownCommand,
		RunE:              func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		PersistentPreRunE: checkSizeMeasure,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		newSearchCommand(), newResumeCommand(), newStatusCommand(), newSalvageCommand(), newWorkerCommand(),
		newExportCommand(), newPredictCommand(), newEvalCommand(), newInspectCommand(), newReportCommand(),
		newDataCommand(), newTrainCommand(), newCompareCommand(), newLabCommand(),
	)
	for _, command := range root.Commands() {
		command.Args = explainArguments(command.Args)
		allowOnce(command.Flags(), "target", "test", "validation", "group", "order", "sheet")
	}
	return root
}

// explainArguments turns cobra's complaints about arguments into usage errors.
func explainArguments(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return badInputf("%s was given %s; use: coppice %s",
				cmd.Name(), plural(len(args), "argument"), cmd.Use)
		}
		return nil
	}
}
