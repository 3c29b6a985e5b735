package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// settingsFlags are the flags for those settings of a search that people often change.
type settingsFlags struct {
	flags     *pflag.FlagSet
	given     evolve.Settings
	families  []string
	optimizer string
}

func addSettingsFlags(cmd *cobra.Command) *settingsFlags {
	f := &settingsFlags{flags: cmd.Flags()}
	given, usual := &f.given, evolve.DefaultSettings()
	f.flags.IntSliceVar(&given.Sizes, "sizes", nil, "size limits, `N,...` (default: a ladder that suits the data)")
	f.flags.StringVar((*string)(&given.SizeBy), "size-by", "", "the `MEASURE` of size: connections or bytes (default: connections, but bytes for signals)")
	addChipFlags(f.flags, given)
	f.flags.StringSliceVar(&f.families, "families", nil, "the `KINDS` of network: graph, stack, switchnet (default: all that suit)")
	f.flags.StringVar((*string)(&given.Geometry), "geometry", "", "let mutations know where pixels lie, `on|off` (default: on for images and signals)")
	f.flags.StringVar((*string)(&given.Tying), "tying", "", "allow convolutions, `on|off` (default: on)")
	f.flags.IntVar(&given.Members, "members", 0, "keep `N` candidates of each size (default: 2 or a few more)")
	addObjectiveFlags(f.flags, given)
	f.flags.StringVar(&f.optimizer, "optimizer", string(usual.Training.Optimizer), "train weights by `adam|sgd`")
	f.flags.Uint64Var(&given.Seed, "seed", usual.Seed, "the number `N` that decides the split and every random choice")
	return f
}

func addChipFlags(flags *pflag.FlagSet, settings *evolve.Settings) {
	flags.IntVar(&settings.Flash, "flash", 0, "fit the integer C, code included, in this many `BYTES` of flash; implies --size-by bytes")
	flags.IntVar(&settings.RAM, "ram", 0, "fit its working memory in this many `BYTES`; implies --size-by bytes")
}

// augmentFlag sets the two settings that --augment stands for.
type augmentFlag struct{ settings *evolve.Settings }

func (augmentFlag) Type() string   { return "string" }
func (augmentFlag) String() string { return "auto" }

func (f augmentFlag) Set(text string) (err error) {
	f.settings.Objective.Augment, f.settings.AutoAugment = 0, ""
	if text == "auto" {
		return nil
	}
	f.settings.Objective.Augment, err = strconv.Atoi(text)
	if err != nil {
		return errors.New("use auto or a whole number")
	}
	if f.settings.Objective.Augment == 0 {
		f.settings.AutoAugment = evolve.Off
	}
	return nil
}

func addObjectiveFlags(flags *pflag.FlagSet, settings *evolve.Settings) {
	objective := &settings.Objective
	flags.StringVar((*string)(&objective.Metric), "metric", "",
		"rank networks by this `NAME`: accuracy, balanced, f1, auc, logloss, rmse, mae or r2 (default: the loss, or balanced if a class would be ignored)")
	flags.BoolVar(&objective.ClassWeights, "class-weights", false, "make every class count equally, however rare")
	flags.Var(augmentFlag{settings}, "augment", "`auto|0|N`: let a search distort training images and signals, distort nothing, or shift images by up to N pixels")
}

// over returns the settings with the flags that were given in place of their own.
func (f *settingsFlags) over(settings evolve.Settings) evolve.Settings {
	var families []network.Family
	for _, name := range f.families {
		families = append(families, network.Family(name))
	}
	override(f.flags, "sizes", &settings.Sizes, f.given.Sizes)
	override(f.flags, "size-by", &settings.SizeBy, f.given.SizeBy)
	override(f.flags, "flash", &settings.Flash, f.given.Flash)
	override(f.flags, "ram", &settings.RAM, f.given.RAM)
	override(f.flags, "families", &settings.Families, families)
	override(f.flags, "geometry", &settings.Geometry, f.given.Geometry)
	override(f.flags, "tying", &settings.Tying, f.given.Tying)
	override(f.flags, "members", &settings.Members, f.given.Members)
	override(f.flags, "metric", &settings.Objective.Metric, f.given.Objective.Metric)
	override(f.flags, "class-weights", &settings.Objective.ClassWeights, f.given.Objective.ClassWeights)
	override(f.flags, "augment", &settings.Objective.Augment, f.given.Objective.Augment)
	override(f.flags, "augment", &settings.AutoAugment, f.given.AutoAugment)
	override(f.flags, "seed", &settings.Seed, f.given.Seed)
	// Rates that suit one optimizer ruin the other.
	if optimizer := fitness.Optimizer(f.optimizer); optimizer != settings.Training.Optimizer {
		override(f.flags, "optimizer", &settings.Training, fitness.DefaultGenes(optimizer))
	}
	return settings
}

// checkSizeMeasure refuses a measure that a chip's limits would silently replace.
func checkSizeMeasure(cmd *cobra.Command, _ []string) error {
	flags := cmd.Flags()
	measure, _ := flags.GetString("size-by") // A command without the flag has not been given it.
	if flags.Changed("size-by") && measure != string(network.ByBytes) && (flags.Changed("flash") || flags.Changed("ram")) {
		return badInputf("--flash and --ram count size in bytes, and --size-by says otherwise; leave --size-by out")
	}
	return nil
}
