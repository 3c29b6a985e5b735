package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/configs"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

const searchHelp = `Search evolves networks of several sizes at once, and prints the best of each.

DATA is a file, a folder or a built-in name; the default is digits. To list the
kinds, see coppice data --help.

The search is saved every second. Stop it at any time: the same command, or
coppice resume, continues it.`

type searchCommand struct {
	path, config, from string
	settings           *settingsFlags
	reading            *dataset.Reading
	turn               *turn
}

func newSearchCommand() *cobra.Command {
	c := &searchCommand{}
	cmd := &cobra.Command{
		Use:   "search [DATA]",
		Short: "Find small, accurate networks for a data set",
		Long:  searchHelp,
		Example: `  coppice search
  coppice search wine.csv --target quality --time 10m
  coppice search mnist --sizes 500,3000 --config overnight`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.path, "run", "", "the run `FILE` (default: named after the data, as in wine.coppice)")
	flags.StringVar(&c.config, "config", "", "a TOML `FILE`, or a preset: "+strings.Join(configs.Presets(), ", "))
	flags.StringVar(&c.from, "from", "", "found the run from the winners of an earlier `RUN|MODEL`")
	c.turn = newTurn(cmd)
	c.settings = addSettingsFlags(cmd)
	c.reading = addReadingFlags(cmd)
	return cmd
}

func (c *searchCommand) run(cmd *cobra.Command, args []string) (err error) {
	config := configs.Default()
	if c.config != "" {
		config, err = configs.Load(c.config)
		if err != nil {
			return badInput(err)
		}
	}
	plan := run.Plan{Settings: new(c.settings.over(config.Search))}
	plan.Budget, err = c.turn.budget.over(config.Budget.Budget)
	if err != nil {
		return err
	}
	plan.Origin = persist.Origin{Source: config.Data, Reading: c.reading.Over(config.Reading)}
	source, err := dataArgument(args)
	if err != nil {
		return err
	}
	if len(args) > 0 {
		plan.Origin.Source = source
	}
	splitSeed := plan.Settings.Seed
	if c.from != "" {
		if err := inherit(&plan, c.from); err != nil {
			return badInput(err)
		}
		splitSeed = plan.Ancestors[0].Split.Seed
	}
	plan.Origin.Source = cmp.Or(plan.Origin.Source, source)
	if persist.IsRunFile(plan.Origin.Source) {
		return badInputf("%s is a run, not data; continue it with: coppice resume %s", plan.Origin.Source, shellWord(plan.Origin.Source))
	}
	path := cmp.Or(c.path, dataset.Name(absoluteSource(plan.Origin.Source))+".coppice")
	if sameFile(path, c.from) {
		return badInputf("%s cannot be founded from itself; name a new file with --run", path)
	}
	return c.turn.take(path, plan, splitSeed)
}

// inherit gives a plan the winners of a run or a model, and whatever that
// knows about the data and the plan leaves open.
func inherit(plan *run.Plan, from string) error {
	plan.From = absolutePath(from)
	if !isRun(from) {
		model, err := network.LoadModel(from)
		if err != nil {
			return err
		}
		reading := model.Split.Reading
		for _, source := range reading.Apart {
			if !dataset.IsBuiltIn(*source) {
				*source = filepath.Join(filepath.Dir(absolutePath(plan.Origin.Source)), *source)
			}
		}
		plan.Ancestors, plan.Origin.Reading = []*network.Model{model}, plan.Origin.Reading.Over(reading)
		return nil
	}
	earlier, err := run.Read(from)
	if err != nil {
		return err
	}
	for _, champion := range earlier.Front() {
		plan.Ancestors = append(plan.Ancestors, earlier.Model(&champion))
	}
	if len(plan.Ancestors) == 0 {
		return badInputf("%s has no front to found a run from; give --from a search that has trained its founders", from)
	}
	plan.Origin = overOrigin(earlier.Origin, plan.Origin)
	return nil
}
