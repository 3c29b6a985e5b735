// Command ablate measures what parts of the search are worth, by switching them
// off in short searches. It prints a Markdown table. See docs/benchmarks.md.
//
//	ablate [flags] DATA PART...
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"os"

	"github.com/coppice/coppice/configs"
	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/dataset"
)

func main() {
	config := flag.String("config", "digits", "a config or preset, whose budget should be in generations or work")
	searches := flag.Int("searches", 32, "how many searches: a power of two, and at least twice the parts")
	flag.Parse()
	if flag.NArg() < 2 {
		fmt.Fprintln(os.Stderr, "ablate: give flags, then DATA, then mutations or any of migration, seasons, selection, threshold_rate and exponent")
		os.Exit(2)
	}
	if err := ablate(os.Stdout, *config, flag.Arg(0), flag.Args()[1:], *searches); err != nil {
		fmt.Fprintln(os.Stderr, "ablate:", err)
		os.Exit(1)
	}
}

func ablate(out io.Writer, configName, path string, parts []string, searches int) error {
	off, err := design(len(parts), searches)
	if err != nil {
		return err
	}
	config, err := configs.Load(configName)
	if err != nil {
		return err
	}
	data, err := dataset.Load(path, config.Reading, config.Search.Seed)
	if err != nil {
		return err
	}
	usual, err := config.Search.Resolve(data)
	if err != nil {
		return err
	}
	losses := make([]float64, searches)
	for i := range losses {
		settings, err := without(usual, parts, off[i])
		if err != nil {
			return err
		}
		settings.Seed += uint64(i)
		losses[i], err = logLoss(run.Plan{Data: data, Settings: &settings, Budget: config.Budget.Budget})
		if err != nil {
			return err
		}
	}
	changes, reach := effects(off, losses)
	fmt.Fprint(out, "| Without | Validation loss | 95% interval |\n|---|--:|--:|\n")
	percent := func(logRatio float64) float64 { return 100 * math.Expm1(logRatio) }
	for i, change := range changes {
		fmt.Fprintf(out, "| `%s` | %+.1f%% | %+.1f to %+.1f |\n", parts[i], percent(change), percent(change-reach), percent(change+reach))
	}
	return nil
}

// without returns the settings with some of the parts switched off.
func without(settings evolve.Settings, parts []string, off []bool) (evolve.Settings, error) {
	settings.Mutations = maps.Clone(settings.Mutations)
	for i, part := range parts {
		switchOff, known := map[string]func(){
			"migration":      func() { settings.Migration = evolve.Off },
			"seasons":        func() { settings.Overgrowth = 1 },
			"selection":      func() { settings.Drift = true },
			"threshold_rate": func() { settings.Training.ThresholdRate = 0 },
			"exponent":       func() { settings.Training.Exponent = 0 },
		}[part]
		if !known {
			_, known = settings.Mutations[part]
			if !known {
				return settings, fmt.Errorf("%q is no mutation or other part of the search", part)
			}
			switchOff = func() { settings.Mutations[part] = 0 }
		}
		if off[i] {
			switchOff()
		}
	}
	return settings, nil
}

// logLoss runs a search, and averages the logarithm of its validation loss over its sizes.
func logLoss(plan run.Plan) (mean float64, err error) {
	snapshot, err := run.Search(context.Background(), "", plan)
	if err != nil {
		return 0, err
	}
	for _, size := range plan.Settings.Sizes {
		best := snapshot.Front().AtMost(plan.Settings.SizeBy, size)
		if best == nil {
			return 0, fmt.Errorf("a search found nothing within %d; raise the budget", size)
		}
		mean += math.Log(best.Validation.Loss) / float64(len(plan.Settings.Sizes))
	}
	return mean, nil
}
