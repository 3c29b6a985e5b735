package cli

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

func newEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval MODEL DATA",
		Short: "Score a model on data that has the target",
		Long: `Eval scores a JSON model, or a network of a run: by default, its pick.

With --split all it scores every row of any data that has the model's columns.
If that is the data that the model was trained from, the score of its test rows
comes first, since only that one is fair.

With --split test, DATA must be what the model was trained from: it is read and
split again as the model records, and the test rows are scored.`,
		Args: cobra.ExactArgs(2),
	}
	cmd.Flags().SortFlags = false
	split := cmd.Flags().String("split", "all", "the rows to score, `all|test`")
	chosen, asJSON, reading := addChoiceFlags(cmd), addJSONFlag(cmd), addFileFlags(cmd)
	addMovedFlags(cmd, reading)
	cmd.Flags().StringSliceVar(&reading.Numbers, "numbers", nil, "the target's `COLUMN`, to score the rows where it looks like a sentinel or a wild cell")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *split != "all" && *split != "test" {
			return badInputf("--split is %q; use all or test", *split)
		}
		for flag, source := range reading.Apart {
			if *split == "all" && *source != "" {
				return badInputf("--%s goes with --split test; to score a %[1]s set alone, give it as DATA", flag)
			}
		}
		model, err := chosen.load(args[0])
		if err != nil {
			return err
		}
		source, err := makeRereadable(args[1], cmd.InOrStdin())
		if err != nil {
			return err
		}
		defer source.close()
		scores, err := evaluate(model, source.path, *reading, *split == "test")
		if err != nil {
			return source.explain(err)
		}
		printNotes(cmd.ErrOrStderr(), scores.notes)
		return printResult(cmd.OutOrStdout(), *asJSON, scores.json(model.Schema.Classes), scores.text(model.Schema.Classes))
	}
	return cmd
}

// evaluation holds a model's scores on some data.
type evaluation struct {
	// test is nil unless the data is what the model was trained from, and all is nil with --split test.
	test, all *fitness.Assessment
	notes     []string
}

func evaluate(model *network.Model, source string, reading dataset.Reading, testOnly bool) (e evaluation, err error) {
	assess := func(part dataset.Part) *fitness.Assessment {
		return new(fitness.Assess(model.Network, &model.Schema, part))
	}
	data, err := ownData(model, source, reading)
	if err == nil && (testOnly || !data.Exhaustive) {
		e.test = assess(data.Test)
	}
	if testOnly || errors.Is(err, dataset.ErrSetApart) {
		return e, err
	}
	part, notes, err := dataset.Encode(source, reading, &model.Schema, &model.Split)
	if err != nil {
		return e, err
	}
	e.all, e.notes = assess(part), notes
	return e, nil
}

// ownData splits the data that a model was trained from as it was split then, and refuses any other.
func ownData(model *network.Model, source string, reading dataset.Reading) (*dataset.Data, error) {
	reading.Numbers = nil // The split was made with the model's own.
	data, err := dataset.Resplit(source, reading, &model.Split)
	if err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(data.Schema.Encodings(), model.Schema.Encodings()) || !slices.Equal(data.Schema.Channels, model.Schema.Channels) {
		return nil, fmt.Errorf("%s: the model's scaling is not that of its recorded split; export the model again, or use --split all", source)
	}
	return data, nil
}

func (e evaluation) json(classes []string) map[string]any {
	object := evalJSON(*cmp.Or(e.all, e.test), classes)
	if e.test != nil {
		object["test"] = evalJSON(*e.test, classes)
	}
	return object
}

func (e evaluation) text(classes []string) string {
	if e.test == nil {
		return describeAssessment(*e.all, classes, "row")
	}
	text := describeAssessment(*e.test, classes, "test row")
	if e.all != nil {
		text += fmt.Sprintf("\nAll %s: %s. The model was trained on most of these, which flatters it.\n", plural(e.all.Rows, "row"), describeScore(e.all.Score))
	}
	return text
}
