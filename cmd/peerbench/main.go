// Command peerbench times Coppice's training against PyTorch's, in alternation
// on one core, and then times its kernels against the core's peak. It prints
// Markdown tables. See docs/benchmarks.md for the method.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/coppice/coppice/network/kernel"
)

type options struct {
	python string
	rounds int
	// turn is the CPU time of one side's turn, and rows is the size of the data.
	turn time.Duration
	rows int
}

func main() {
	o := options{rows: 54_016}
	flag.StringVar(&o.python, "python", "python3", "a Python that has PyTorch 2.4 or later")
	flag.IntVar(&o.rounds, "rounds", 5, "turns that each side takes at each network")
	flag.DurationVar(&o.turn, "turn", 500*time.Millisecond, "CPU time of a turn")
	flag.Parse()
	if flag.NArg() > 0 || o.rounds < 1 || o.turn < time.Millisecond {
		fmt.Fprintln(os.Stderr, "peerbench: give flags only, with --rounds at least 1 and --turn at least 1ms")
		os.Exit(2)
	}
	if err := run(os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "peerbench:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, o options) error {
	torch, err := startPeer(o.python)
	if err != nil {
		return err
	}
	defer torch.stop()
	fmt.Fprintf(out, "Coppice on %s against PyTorch %s. Rows trained per CPU second, medians of %d rounds.\n\n",
		kernel.Name(), torch.version, o.rounds)
	if err := race(out, o, torch.rowsPerSecond); err != nil {
		return err
	}
	timeKernels(out, o)
	timeTransforms(out, o)
	return nil
}
