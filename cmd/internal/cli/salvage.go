package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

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
	var files outputs
	files.addFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *output == "" {
			return badInputf("salvage needs a new file to write; name it with -o")
		}
		saved, whole, err := salvage(args[0], *output, &files)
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

// salvage replaces a file only once it knows where the run's data is.
func salvage(damaged, path string, files *outputs) (saved *run.Snapshot, whole bool, err error) {
	if isMissing(path) {
		return run.Salvage(damaged, path)
	}
	folder, err := os.MkdirTemp("", "coppice-*")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(folder)
	draft := filepath.Join(folder, "salvaged")
	saved, whole, err = run.Salvage(damaged, draft)
	if err != nil {
		return nil, false, err
	}
	files.sources = []string{damaged}
	files.protect(saved.Origin)
	return saved, whole, files.write(path, func(w io.Writer) error {
		content, err := os.ReadFile(draft)
		if err == nil {
			_, err = w.Write(content)
		}
		return err
	})
}
