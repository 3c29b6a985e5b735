package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/switchnet"
)

// trainFlags are the flags that make a recipe.
type trainFlags struct {
	flags  *pflag.FlagSet
	method method.Name
	limit  fitness.Limit
	hidden []int
	epochs int
	work   float64
	genes  fitness.Genes
	mixer  wiring.MixerPlan
	seed   uint64
	// given holds --flash, --ram and the objective.
	given evolve.Settings
}

func addTrainFlags(cmd *cobra.Command) *trainFlags {
	f := &trainFlags{flags: cmd.Flags()}
	f.flags.StringVar((*string)(&f.method), "method", "", "the method's `NAME`")
	f.flags.IntVar(&f.limit.Size, "size", 0, "the size limit, `N` (default: one that suits the data)")
	f.flags.StringVar((*string)(&f.limit.Measure), "size-by", string(network.ByConnections), "the `MEASURE` of size: connections or bytes")
	addChipFlags(f.flags, &f.given)
	f.flags.IntSliceVar(&f.hidden, "hidden", nil, "the widths of the hidden layers, `N,...`, or 0 for none")
	f.flags.IntVar(&f.epochs, "epochs", 0, "make `N` passes over the training rows (default: by method and data)")
	f.flags.Float64Var(&f.work, "work", 0, "tune the settings as a study does, for this many nominal core-`SECONDS`")
	f.flags.IntVar(&f.genes.Sharing.Values, "share", 0, "tie the weights to `N` magnitudes or, by bytes, give them as many bits as that takes")
	f.flags.StringVar((*string)(&f.genes.Optimizer), "optimizer", "", "train weights by `adam|sgd` (default: by method)")
	f.flags.Float64Var(&f.genes.Rate, "rate", 0, "the peak learning `RATE` (default: by method)")
	f.flags.Float64Var(&f.genes.Decay, "decay", 0, "the weight `DECAY` (default: by method)")
	f.flags.Float64Var(&f.genes.Dropout, "dropout", 0, "the `CHANCE` that an input is hidden from a training row")
	f.flags.IntVar(&f.mixer.Depth, "depth", 2, "switchnet: `N` Switch Net layers")
	f.flags.IntVar(&f.mixer.Block, "block", 1, "switchnet: blocks `N` wide, a power of two")
	f.flags.StringVar((*string)(&f.mixer.Signs.Rule), "signs", string(switchnet.Random), "switchnet: the sign `RULE`: "+listed(switchnet.Rules))
	f.flags.IntVar(&f.mixer.Widen, "widen", 1, "switchnet: repeat the inputs `1|2|4` times")
	addObjectiveFlags(f.flags, &f.given)
	f.flags.Uint64Var(&f.seed, "seed", evolve.DefaultSettings().Seed, "the number `N` that decides the split and every random choice")
	return f
}

// check refuses what is wrong whatever the data.
func (f *trainFlags) check() error {
	const mostLayers, most = 32, 10_000_000
	if f.method == "" {
		return badInputf("train needs --method; use one of %s", listed(method.Names))
	}
	if slices.Equal(f.hidden, []int{0}) {
		f.hidden = nil
	}
	checks := []error{
		checkChoice("method", f.method, method.Names),
		checkChoice("signs", f.mixer.Signs.Rule, switchnet.Rules),
		checkChoice("optimizer", cmp.Or(f.genes.Optimizer, fitness.Adam), []fitness.Optimizer{fitness.Adam, fitness.SGD}),
		checkRange(f.flags, "size", f.limit.Size, 1, most),
		checkRange(f.flags, "epochs", f.epochs, 1, most),
		checkRange(f.flags, "work", f.work, 0.01, most),
		checkRange(f.flags, "share", f.genes.Sharing.Values, 0, fitness.MaxShared),
	}
	for _, width := range f.hidden {
		checks = append(checks, checkRange(f.flags, "hidden", width, 1, method.MaxWidth))
	}
	for _, name := range []string{"depth", "block", "signs", "widen"} {
		if f.flags.Changed(name) && f.method != method.SwitchNet {
			checks = append(checks, badInputf("--%s is for --method switchnet; for layers of units use --hidden", name))
		}
	}
	switch {
	case len(f.hidden) > mostLayers:
		checks = append(checks, badInputf("--hidden has %d layers; use at most %d", len(f.hidden), mostLayers))
	case f.method.IsStack() && f.flags.Changed("hidden"):
		checks = append(checks, badInputf("a convnet takes its widths from --size; leave --hidden out"))
	case f.method == method.Dense && f.limited():
		checks = append(checks, badInputf("dense has no size limit; set its widths with --hidden, or use --method narrow"))
	}
	return cmp.Or(checks...)
}

func (f *trainFlags) limited() bool { return f.limit.Size > 0 || f.given.Flash > 0 || f.given.RAM > 0 }

// resolve fills in from the data all that the flags leave open.
func (f *trainFlags) resolve(data *dataset.Data) (problem method.Problem, recipe method.Recipe, err error) {
	// A search of one rung checks the same settings, and knows a size that suits the data.
	settings := evolve.DefaultSettings()
	settings.Seed, settings.Rungs, settings.SizeBy, settings.Objective = f.seed, 1, f.limit.Measure, f.given.Objective
	settings.AutoAugment = evolve.Off
	settings.Flash, settings.RAM, settings.Training.Sharing.Values = f.given.Flash, f.given.RAM, f.genes.Sharing.Values
	if f.method.IsStack() && !f.flags.Changed("size-by") {
		settings.SizeBy = network.ByBytes
	}
	if f.limit.Size > 0 {
		settings.Sizes = []int{f.limit.Size}
	}
	settings, err = settings.Resolve(data)
	if err != nil {
		return problem, recipe, errors.New(strings.ReplaceAll(err.Error(), "--sizes", "--size"))
	}
	size := settings.Sizes[0]
	if !f.limited() && (f.method == method.Dense || f.method == method.SwitchNet) {
		size = 0
	}
	settings.MaxConnections = 0 // The cap is for a search, which trains thousands of networks.
	problem = method.NewProblem(data, settings, size)
	problem.Evaluator = fitness.Local{Data: data}
	recipe = problem.Usual(f.method, f.genes.Optimizer, f.seed)
	override(f.flags, "hidden", &recipe.Hidden, f.hidden)
	if f.method == method.SwitchNet {
		recipe.Mixer = f.mixer
		if len(f.hidden) > 0 || f.mixer.Depth == 0 {
			recipe.Genes.Rate = fitness.DefaultGenes(recipe.Genes.Optimizer).Rate
		}
	}
	override(f.flags, "epochs", &recipe.Steps, f.epochs*len(data.Train.Tiles))
	recipe.Genes.Sharing.Values = settings.Training.Sharing.Values
	if f.genes.Sharing.Values > 0 {
		recipe.Bits = settings.Bits
	}
	override(f.flags, "rate", &recipe.Genes.Rate, f.genes.Rate)
	override(f.flags, "decay", &recipe.Genes.Decay, f.genes.Decay)
	override(f.flags, "dropout", &recipe.Genes.Dropout, f.genes.Dropout)
	if room := wiring.Capacity(&data.Schema, recipe.Hidden); f.method == method.Static && settings.SizeBy == network.ByConnections && f.limit.Size > room {
		return problem, recipe, fmt.Errorf("these layers have room for %d connections, not %d; lower --size or widen --hidden", room, f.limit.Size)
	}
	_, err = problem.Build(recipe)
	return problem, recipe, cmp.Or(recipe.Genes.Validate(), err)
}
