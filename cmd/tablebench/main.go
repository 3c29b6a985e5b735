// Command tablebench compares a search's default pick with scikit-learn's
// default MLP, on identical splits of each table given, and prints a Markdown
// table. See docs/data.md for the method.
//
//	tablebench [flags] TABLE[:TARGET]...
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/dataset"
)

type options struct {
	python         string
	budget         run.Budget
	splits, longer int
}

func main() {
	var o options
	flag.StringVar(&o.python, "python", "python3", "a Python that has scikit-learn")
	flag.DurationVar(&o.budget.Time, "time", 10*time.Second, "time for each search")
	flag.IntVar(&o.budget.Workers, "workers", 0, "workers for each search (default: every core)")
	flag.IntVar(&o.splits, "splits", 5, "splits of each table")
	flag.IntVar(&o.longer, "longer", 1, "also carry each search on to this many times its time")
	flag.Parse()
	if flag.NArg() == 0 || o.splits < 2 || o.longer < 1 || o.budget.Time <= 0 {
		fmt.Fprintln(os.Stderr, "tablebench: give flags and then TABLE[:TARGET]..., with --splits at least 2, and --longer and --time above 0")
		os.Exit(2)
	}
	if err := compare(os.Stdout, os.Stderr, o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "tablebench:", err)
		os.Exit(1)
	}
}

func compare(out, progress io.Writer, o options, tables []string) error {
	// Every table is read first, so that a mistake does not cost the searches before it.
	sets := make([]*dataset.Set, len(tables))
	for i, path := range tables {
		var reading dataset.Reading
		if colon := strings.LastIndex(path, ":"); colon > len(filepath.VolumeName(path)) {
			path, reading.Target = path[:colon], path[colon+1:]
		}
		var err error
		if sets[i], err = dataset.Read(path, reading); err != nil {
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
			fmt.Fprintf(progress, "%s, split %d: %.4f with %d connections; the MLP %.4f\n", t.name, split+1, t.pick.score, t.pick.connections, t.peer.Score)
			results[i] = append(results[i], t)
		}
	}
	report(out, o, results)
	return nil
}

// trial is the results on one split.
type trial struct {
	name, measure string
	peer          peerResult
	// later is the pick after the longer search.
	pick, later pick
}

type pick struct {
	score       float64
	connections int
}

func try(set *dataset.Set, seed uint64, o options) (t trial, err error) {
	data, err := set.Split(seed)
	if err != nil {
		return t, err
	}
	t.name, t.measure = data.Name, measures[data.Schema.Task]
	if t.peer, err = fitPeer(o.python, data); err != nil {
		return t, err
	}
	folder, err := os.MkdirTemp("", "tablebench")
	if err != nil {
		return t, err
	}
	defer os.RemoveAll(folder)
	settings := evolve.DefaultSettings()
	settings.Seed = seed
	path, plan := filepath.Join(folder, "search.coppice"), run.Plan{Data: data, Settings: &settings, Budget: o.budget}
	if t.pick, err = search(path, plan); err == nil && o.longer > 1 {
		plan.Budget.Time *= time.Duration(o.longer - 1)
		t.later, err = search(path, plan)
	}
	return t, err
}

func search(path string, plan run.Plan) (pick, error) {
	snapshot, err := run.Search(context.Background(), path, plan)
	if err != nil {
		return pick{}, err
	}
	champion := snapshot.Front().Pick()
	if champion == nil {
		return pick{}, fmt.Errorf("%s: the search found no network in %s; raise --time", plan.Data.Name, plan.Budget.Time)
	}
	return pick{champion.Test.Score.Headline(), champion.Size.Connections}, nil
}
