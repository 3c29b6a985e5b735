package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/persist"
)

const trainHelp = `Train trains one network on one core, by one of these methods:

  dense      fully connected, with layers of 300 and 100 units unless --hidden says otherwise
  static     one random wiring of those layers, with exactly --size connections
  threshold  a dense network that prunes itself to --size by learned thresholds
  magnitude  a dense network pruned to --size by the magnitudes of its weights
  rigl       sparse from the start, dropping by magnitude and growing by gradient
  narrow     the best of several dense networks that fit --size
  random     the best of several random wirings
  switchnet  a Switch Net, with --hidden layers behind it if any
  convnet    a conventional stack of convolutions, scaled to a size in bytes
  pruned-convnet  a wider one, whose channels are pruned to that size

DATA is a file, a folder or a built-in name; the default is digits.`

// wiringTrials is how many networks narrow and random choose from, without --work.
const wiringTrials = 6

func newTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train [DATA]",
		Short: "Train one network by pruning, regrowth or a fixed wiring",
		Long:  trainHelp,
		Example: `  coppice train mnist --method threshold --size 500 -o small.json
  coppice train mnist --method switchnet --depth 2 --block 4 --epochs 8`,
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().SortFlags = false
	flags := addTrainFlags(cmd)
	output := cmd.Flags().StringP("output", "o", "", "write the model to this JSON `FILE`")
	var files outputs
	files.addFlag(cmd)
	asJSON, reading := addJSONFlag(cmd), addReadingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, err := dataArgument(args)
		if err := cmp.Or(err, flags.check()); err != nil {
			return err
		}
		if persist.IsRunFile(source) {
			return badInputf("%s is a run, not data; give train the data, or set the run against rivals with coppice compare", source)
		}
		files.protect(persist.Origin{Source: source, Reading: *reading})
		if err := checkModelOutput(*output, &files); err != nil {
			return err
		}
		data, err := dataset.Load(source, *reading, flags.seed)
		if err != nil {
			return badInput(err)
		}
		problem, recipe, err := flags.resolve(data)
		if err != nil {
			return badInput(err)
		}
		printNotes(cmd.ErrOrStderr(), data.Notes)
		tuning, err := flags.train(cmd.Context(), problem, recipe)
		if err != nil {
			return err
		}
		net := tuning.Best.Network
		if net.Connections() == 0 {
			printNotes(cmd.ErrOrStderr(), []string{"no path from an input to an output is left, so every row gets the same answer; raise --size or --epochs"})
		}
		if *output != "" {
			model := network.Model{Schema: data.Schema, Split: data.Split, Network: net, Ranges: fitness.Ranges(net, data.Train)}
			if err := files.write(*output, model.Write); err != nil {
				return err
			}
		}
		result := newTrainJSON(tuning, data)
		return printResult(cmd.OutOrStdout(), *asJSON, result, result.text(*output))
	}
	return cmd
}

// checkModelOutput passes an empty path, which asks for no file.
func checkModelOutput(path string, files *outputs) error {
	if path == "" {
		return nil
	}
	if format := formatOf(path); format != "" && format != "json" {
		return badInputf("train writes only JSON; give -o a name such as model.json, and then use: coppice export model.json -o %s", shellWord(path))
	}
	return cmp.Or(files.check(path), checkExtension(path, "JSON", ".json"))
}

func (f *trainFlags) train(ctx context.Context, problem method.Problem, recipe method.Recipe) (tuning *method.Tuning, err error) {
	tuning = problem.NewTuning(recipe)
	if f.flags.Changed("epochs") {
		tuning.Shorter = 0
	}
	switch {
	case f.work > 0:
		err = problem.Tune(ctx, tuning, f.seed, f.work, func() error { return nil })
	case recipe.Method == method.Random, recipe.Method == method.Narrow && !f.flags.Changed("hidden"):
		err = problem.TryWirings(ctx, tuning, f.seed, wiringTrials)
	default:
		err = problem.TryWirings(ctx, tuning, f.seed, 1)
	}
	if err == nil && tuning.Best.Network == nil {
		err = errors.New(tuning.Best.Failure + "; lower --rate, or look for extreme values in the data")
	}
	return tuning, err
}

type trainJSON struct {
	Method method.Name `json:"method"`
	network.Size
	Metric        fitness.Metric `json:"metric"`
	Validation    fitness.Score  `json:"validation"`
	Test          fitness.Score  `json:"test"`
	Kernel        string         `json:"kernel"`
	RowsPerSecond float64        `json:"rows_per_second"`
	Epochs        float64        `json:"epochs"`
	Trials        int            `json:"trials"`
	Work          float64        `json:"work"`
	CPUSeconds    float64        `json:"cpu_seconds"`
	Settings      method.Recipe  `json:"settings"`
}

func newTrainJSON(t *method.Tuning, data *dataset.Data) trainJSON {
	validation, test := fitness.Conclude(t.Best.Network, t.Best.Validation, data)
	report := trainJSON{
		Method: t.Recipe.Method, Size: t.Best.Size, Metric: validation.Metric, Validation: validation, Test: test.Score, Kernel: kernel.Name(),
		Epochs: float64(t.Best.Steps) / float64(len(data.Train.Tiles)),
		Trials: t.Trials, Work: t.Work, CPUSeconds: t.CPUSeconds, Settings: t.Recipe,
	}
	if t.Best.StepSeconds > 0 {
		report.RowsPerSecond = report.Epochs * float64(data.Train.Rows) / t.Best.StepSeconds
	}
	return report
}

func (r trainJSON) text(output string) string {
	var text strings.Builder
	line := labelledLines(&text, len("validation "))
	if r.Trials > 1 {
		line("method", "%s, the best of %d trials", r.Method, r.Trials)
	} else {
		line("method", "%s", r.Method)
	}
	line("size", "%s", describeSize(r.Size))
	line("metric", "%s", r.Metric)
	line("validation", "%s", describeScore(r.Validation))
	line("test", "%s", describeScore(r.Test))
	line("training", "%s at %s rows per second on the %s kernels; %.1f s of CPU in all",
		plural(int(r.Epochs+0.5), "epoch"), thousands(int(r.RowsPerSecond)), r.Kernel, r.CPUSeconds)
	if output != "" {
		line("model", "%s", output)
	}
	return text.String()
}
