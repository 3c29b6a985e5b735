package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/coppice/coppice/evolve/grace"
	"github.com/coppice/coppice/fitness/remote"
)

// machineFlags are the flags that let workers on other machines join a run.
type machineFlags struct {
	flags        *pflag.FlagSet
	listen, nats string
	// start is nil unless one of them was given.
	start func(remote.Options) (*remote.Coordinator, error)
}

func addMachineFlags(cmd *cobra.Command) *machineFlags {
	f := &machineFlags{flags: cmd.Flags()}
	f.flags.StringVar(&f.listen, "listen", "", "let workers join at `ADDR`: 0.0.0.0:4222 from anywhere, :4222 from this machine")
	f.flags.StringVar(&f.nats, "nats", "", "let workers join through the NATS cluster at `URL`")
	cmd.PreRunE = f.parse
	return f
}

// parse refuses a mistyped address before any data is read.
func (f *machineFlags) parse(*cobra.Command, []string) error {
	if err := checkApart(f.flags, "listen", "nats"); err != nil {
		return err
	}
	switch {
	case f.flags.Changed("listen"):
		address, err := remote.ParseAddress(f.listen)
		if err != nil {
			return badInputf("--listen: %w", err)
		}
		f.start = func(options remote.Options) (*remote.Coordinator, error) { return remote.Listen(address, options) }
	case f.flags.Changed("nats"):
		cluster, err := remote.ParseCluster(f.nats)
		if err != nil {
			return badInputf("--nats: %w", err)
		}
		f.start = func(options remote.Options) (*remote.Coordinator, error) { return remote.Connect(cluster, options) }
	}
	return nil
}

// wantsMachines reports whether workers may join, without which --workers 0 makes no sense.
func wantsMachines(flags *pflag.FlagSet) bool {
	return flags.Changed("listen") || flags.Changed("nats")
}

// open starts the coordinator of the run at path, which the caller has locked,
// or returns nil if the flags ask for none. cores is zero for every core, and
// width is the most jobs that the run has at once, or zero if that varies.
func (f *machineFlags) open(ctx context.Context, limit timeLimit, view *progress, path string, cores, width int) (*remote.Coordinator, error) {
	if f.start == nil {
		return nil, nil
	}
	if !f.flags.Changed("workers") {
		cores = cmp.Or(cores, runtime.GOMAXPROCS(0))
	}
	leaveRoomForMessages(cores)
	if f.flags.Changed("nats") {
		var cancel context.CancelFunc
		ctx, cancel = limit.bound(ctx, "the time was up before the NATS cluster answered")
		defer cancel()
	}
	coordinator, err := grace.Wait(ctx, 0, func() (*remote.Coordinator, error) {
		coordinator, err := f.start(remote.Options{JoinFile: path + ".join", Cores: cores, Width: width, Notify: view.notify})
		return coordinator, badInput(err)
	})
	if err != nil {
		return nil, err
	}
	view.listsWorkers = true
	view.notify(fmt.Sprintf("Workers can join at %s with: coppice worker --join %s", coordinator.Address(), shellWord(path+".join")))
	if cores == 0 {
		view.notify("With --workers 0, nothing is trained until one does")
	}
	return coordinator, nil
}

// closeSoon does not wait for a cluster or a job that is slow to respond. The next coordinator clears up.
func closeSoon(coordinator *remote.Coordinator) {
	ctx, cancel := context.WithTimeout(context.Background(), leavingGrace)
	defer cancel()
	_, _ = grace.Wait(ctx, 0, func() (any, error) {
		coordinator.Close()
		return nil, nil
	})
}

// again spells out the flags that would bring the same workers back. A URL may hold a password.
func (f *machineFlags) again() string {
	var flags string
	switch {
	case f.flags.Changed("listen"):
		flags = " --listen " + shellWord(f.listen)
	case f.flags.Changed("nats") && strings.Contains(f.nats, "@"):
		flags = " --nats URL"
	case f.flags.Changed("nats"):
		flags = " --nats " + shellWord(f.nats)
	}
	if cores, _ := f.flags.GetInt("workers"); f.flags.Changed("workers") && cores == 0 {
		flags += " --workers 0"
	}
	return flags
}

// leaveRoomForMessages gives Go threads to spare. With every one of them
// training, each message would wait up to 10 ms for a turn.
func leaveRoomForMessages(cores int) { runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), cores+2)) }
