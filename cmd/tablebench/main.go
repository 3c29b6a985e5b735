// Command tablebench compares a search's default pick with a rival, scikit-learn's
// default MLP or LightGBM, on identical splits of each table given, and prints
// a Markdown table. See docs/benchmarks.md for the method.
//
//	tablebench [flags] TABLE[:TARGET]...
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
)

// The rivals.
const mlp, lightGBM, noRival = "mlp", "lightgbm", "none"

type options struct {
	python, rival, metric string
	budget                run.Budget
	bytes, splits, longer int
	// tuning keeps the test rows out of sight.
	tuning bool
}

func main() {
	var o options
	flag.StringVar(&o.python, "python", "python3", "a Python that has scikit-learn, and LightGBM if that is the rival")
	flag.StringVar(&o.rival, "rival", mlp, "mlp, lightgbm or none")
	flag.StringVar(&o.metric, "metric", string(fitness.ByLoss), "the search's metric, or \"\" for its default; the rivals train on the loss")
	flag.DurationVar(&o.budget.Time, "time", 10*time.Second, "time for each search")
	flag.Float64Var(&o.budget.Work, "work", 0, "work for each search, in place of time")
	flag.IntVar(&o.budget.Workers, "workers", 0, "workers for each search (default: every core)")
	flag.IntVar(&o.bytes, "bytes", 0, "search for a quarter, half and all of this many bytes (default: by connections)")
	flag.IntVar(&o.splits, "splits", 5, "splits of each table")
	flag.IntVar(&o.longer, "longer", 1, "also carry each search on to this many times its time or work")
	flag.BoolVar(&o.tuning, "validation", false, "score the validation rows, for tuning, instead of the test rows")
	flag.Parse()
	if o.budget.Work > 0 {
		o.budget.Time = 0
	}
	if err := o.check(flag.NArg()); err != nil {
		fmt.Fprintln(os.Stderr, "tablebench:", err)
		os.Exit(2)
	}
	if err := compare(os.Stdout, os.Stderr, o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "tablebench:", err)
		os.Exit(1)
	}
}

func (o options) check(tables int) error {
	switch {
	case tables == 0:
		return errors.New("give flags, and then each table as TABLE[:TARGET]")
	case o.splits < 1 || o.longer < 1 || o.bytes < 0 || o.budget.Time <= 0 && o.budget.Work <= 0:
		return errors.New("--splits, --longer, --bytes and --time or --work must be above 0")
	case !slices.Contains([]string{mlp, lightGBM, noRival}, o.rival):
		return fmt.Errorf("--rival is %q; use mlp, lightgbm or none", o.rival)
	case o.rival == lightGBM && o.bytes == 0:
		return errors.New("LightGBM is also cut to the search's size, so it needs --bytes")
	}
	return nil
}

func compare(out, progress io.Writer, o options, tables []string) (err error) {
	// Every table is read first, so that a mistake does not cost the searches before it.
	sets := make([]*dataset.Set, len(tables))
	for i, path := range tables {
		var reading dataset.Reading
		if colon := strings.LastIndex(path, ":"); colon > len(filepath.VolumeName(path)) {
			path, reading.Target = path[:colon], path[colon+1:]
		}
		sets[i], err = dataset.Read(path, reading)
		if err != nil {
			return err
		}
	}
	results := make([][]trial, len(sets))
	for i, set := range sets {
		for split := range o.splits {
			t, err := try(set, uint64(split+1), o)
			if err != nil {
				return err
			}
			fmt.Fprintf(progress, "%s, split %d: %.4f with %d connections in %d bytes\n", t.name, split+1, t.pick.score, t.pick.size.Connections, t.pick.size.Bytes)
			results[i] = append(results[i], t)
		}
	}
	report(out, o, results)
	return nil
}
