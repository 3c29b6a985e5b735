package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/persist"
)

const compareHelp = `Compare asks whether evolution beats pruning on your data. It runs a study: each
method gets the same split, trainer and counted work, at each size and under each
seed, and the rivals spend part of theirs on choosing their settings.

  evolved    the search, with its founders' work counted
  threshold  a dense network that prunes itself by learned thresholds
  magnitude  gradual global magnitude pruning
  rigl       sparse from the start, dropping by magnitude and growing by gradient
  narrow     the best dense network within the size, with dense as a reference
  random     random search over fixed sparse wirings
  drift      the search without selection
  random-search  the search with no change of design, which keeps drawing new ones
  switchnet  the search with Switch Nets alone
  convnet    a conventional stack of convolutions, scaled to a size in bytes
  pruned-convnet  a wider one, whose channels are pruned to that size
  dense      a full-size dense network, for reference

A study is saved every second. The same command, or coppice resume, continues it.
Given a search's RUN, compare sets its front against rivals at its sizes and work.`

type compareCommand struct {
	studyTurn
	path     string
	methods  []string
	given    compare.Settings
	reinit   bool
	settings *settingsFlags
	reading  *dataset.Reading
}

func newCompareCommand() *cobra.Command {
	c, usual := &compareCommand{}, compare.DefaultSettings()
	c.cmd = &cobra.Command{
		Use:   "compare [DATA|RUN]",
		Short: "Set evolution against pruning and other rivals, at equal work",
		Long:  compareHelp,
		Example: `  coppice compare wine.csv --target quality
  coppice compare mnist --sizes 500,3000 --methods all --work 45
  coppice compare wine.coppice`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	flags := c.cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.path, "run", "", "the study's `FILE` (default: named after the data, as in wine.study.coppice)")
	flags.StringSliceVar(&c.methods, "methods", nil, "the `METHODS` to compare, or all (default: evolved, threshold, magnitude and narrow, and the convnets for images by bytes)")
	flags.IntVar(&c.given.Seeds, "seeds", usual.Seeds, "repeat everything under `N` seeds")
	flags.Float64Var(&c.given.Work, "work", usual.Work, "nominal core-`SECONDS` for each method, size and seed")
	flags.BoolVar(&c.reinit, "reinit", false, "also retrain each wiring that is found from fresh weights")
	flags.DurationVar(&c.budget.Time, "time", 0, "stop after this `TIME`, such as 8h (default: when the study is complete)")
	flags.IntVar(&c.budget.Workers, "workers", 0, "run `N` evaluations at once (default: every core)")
	c.machines, c.asJSON = addMachineFlags(c.cmd), addJSONFlag(c.cmd)
	flags.StringVar(&c.csv, "csv", "", "also write the results to this CSV `FILE`")
	c.files.addFlag(c.cmd)
	c.settings, c.reading = addSettingsFlags(c.cmd), addReadingFlags(c.cmd)
	return c.cmd
}

func (c *compareCommand) run(cmd *cobra.Command, args []string) error {
	source, err := dataArgument(args)
	if err != nil {
		return err
	}
	// A study's --work is a setting, which is only checked as a budget's would be.
	limits := budgetFlags{flags: cmd.Flags(), given: c.budget}
	limits.given.Work = c.given.Work
	if _, err := limits.over(run.Budget{}); err != nil {
		return err
	}
	settings := compare.DefaultSettings()
	if err := c.chooseMethods(&settings); err != nil {
		return err
	}
	if isRun(source) {
		return c.fromRun(source, settings.Methods)
	}
	settings.Seeds, settings.Work, settings.Search = c.given.Seeds, c.given.Work, c.settings.over(settings.Search)
	plan := compare.Plan{Origin: persist.Origin{Source: source, Reading: *c.reading}, Settings: &settings, Reinit: c.reinit}
	return c.take(cmp.Or(c.path, dataset.Name(absoluteSource(source))+".study.coppice"), plan, settings.Search.Seed)
}

func (c *compareCommand) chooseMethods(settings *compare.Settings) error {
	if !c.cmd.Flags().Changed("methods") {
		return nil
	}
	settings.Methods = []method.Name{}
	for _, typed := range c.methods {
		name := method.Name(strings.TrimSpace(typed))
		if err := checkChoice("methods", name, slices.Concat(compare.Methods, []method.Name{"all"})); err != nil {
			return err
		}
		settings.Methods = append(settings.Methods, name)
	}
	if slices.Contains(settings.Methods, "all") {
		settings.Methods = compare.Methods
	}
	return nil
}

// fromRun continues a study, or starts one on a search.
func (c *compareCommand) fromRun(path string, methods []method.Name) error {
	saved, err := run.Read(path)
	if err != nil {
		return badInput(err)
	}
	open := []string{"reinit", "time", "workers", "listen", "nats", "json", "csv", "force"}
	if saved.Kind == persist.SearchRun {
		open = append(open, "run", "methods")
	}
	if name := firstFlag(c.cmd.Flags(), func(name string) bool { return !slices.Contains(open, name) }); name != "" {
		return badInputf("%s is a %s, which decides --%s; leave that out, or give compare the data instead", path, saved.Kind, name)
	}
	var plan compare.Plan
	studyPath := path
	if saved.Kind == persist.SearchRun {
		plan, err = compare.Against(saved, methods)
		if err != nil {
			return badInputf("%s: %w", path, err)
		}
		// A search that has gone on since needs rivals with more work, and so another study.
		studyPath = cmp.Or(c.path, fmt.Sprintf("%s.study-%d.coppice", strings.TrimSuffix(path, filepath.Ext(path)), saved.State.Generation))
	}
	plan.Reinit = c.reinit
	plan.Origin, err = locateData(path, saved, persist.Origin{})
	if err != nil {
		return err
	}
	return c.take(studyPath, plan, saved.Split.Seed)
}
