package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/grace"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/remote"
)

const workerHelp = `Worker lends this machine's cores to a run that was started with --listen or
--nats. It needs only the join string from that run's .join file.

It may be started or stopped at any time, which never changes the result. While
there is no coordinator it waits for one.`

type workerCommand struct {
	join   string
	worker remote.Worker
}

func newWorkerCommand() *cobra.Command {
	c := &workerCommand{}
	cmd := &cobra.Command{
		Use:     "worker [--join STRING]",
		Short:   "Evaluate candidates for a run on another machine",
		Long:    workerHelp,
		Example: "  coppice worker --join wine.coppice.join",
		Args:    cobra.NoArgs,
		RunE:    c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.join, "join", "", "the join `STRING`, or the .join file that holds it (default: $COPPICE_JOIN)")
	flags.IntVar(&c.worker.Cores, "workers", 0, "run `N` evaluations at once (default: every core)")
	flags.StringVar(&c.worker.Cache, "cache", "", "keep data in this `FOLDER`, or nowhere if empty (default: the user's cache)")
	return cmd
}

func (c *workerCommand) run(cmd *cobra.Command, _ []string) error {
	worker := c.worker
	if err := setJoin(&worker, cmp.Or(c.join, os.Getenv("COPPICE_JOIN"))); err != nil {
		return err
	}
	if !cmd.Flags().Changed("workers") {
		worker.Cores = runtime.GOMAXPROCS(0)
	} else if worker.Cores < 1 || worker.Cores > run.MaxWorkers {
		return badInputf("--workers is %d; use a value from 1 to %d, or leave it out", worker.Cores, run.MaxWorkers)
	}
	if folder, err := os.UserCacheDir(); err == nil && !cmd.Flags().Changed("cache") {
		worker.Cache = filepath.Join(folder, "coppice")
	}
	view := newProgress(cmd.ErrOrStderr(), false)
	worker.Notify = func(line string) { view.say("%s", line) }
	leaveRoomForMessages(worker.Cores)

	ctx, release := untilSignal(cmd.Context())
	defer release()
	_, err := grace.Wait(ctx, leavingGrace, func() (any, error) { return nil, worker.Serve(ctx) })
	if errors.Is(err, remote.ErrRefused) {
		return badInput(err)
	}
	return err
}

// setJoin takes a join string, or the name of its file. It never repeats what
// it was given, which may be most of a secret.
func setJoin(worker *remote.Worker, given string) error {
	if given == "" {
		return badInputf("worker needs a join string; give --join or set COPPICE_JOIN, from the .join file of a run started with --listen")
	}
	if filepath.Ext(given) == ".join" {
		text, err := os.ReadFile(given)
		if err != nil {
			return badInputf("%w; a run writes its .join file when it starts with --listen", err)
		}
		worker.JoinFile, given = given, string(text)
	}
	join, err := remote.ParseJoin(given)
	if err != nil {
		return badInputf("--join or COPPICE_JOIN is %w; copy the one line of the run's .join file", err)
	}
	worker.Join = join
	return nil
}
