package cli

import (
	"fmt"
	"os"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

func newEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval MODEL DATA",
		Short: "Score a model on data that has the target",
		Long: `Eval scores a JSON model, or a run's default pick.

With --split all it scores every row of any data that has the model's columns.
With --split test, DATA must be what the model was trained from: it is read and
split again as the model records, and the test rows are scored.`,
		Args: cobra.ExactArgs(2),
	}
	cmd.Flags().SortFlags = false
	split := cmd.Flags().String("split", "all", "the rows to score, `all|test`")
	asJSON, reading := addJSONFlag(cmd), addFileFlags(cmd)
	cmd.Flags().StringVar(&reading.Test, "test", "", "with --split test: where the model's separate test `DATA` is now")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *split != "all" && *split != "test" {
			return badInputf("--split is %q; use all or test", *split)
		}
		if *split == "all" && reading.Test != "" {
			return badInputf("--test goes with --split test; to score a test set alone, give it as DATA")
		}
		model, err := loadModel(args[0])
		if err != nil {
			return err
		}
		var part dataset.Part
		var notes []string
		if *split == "all" {
			part, notes, err = dataset.Encode(args[1], *reading, &model.Schema, &model.Split)
		} else {
			part, err = testRows(model, args[1], *reading)
		}
		if err != nil {
			return badInput(err)
		}
		if !cmd.Flags().Changed("split") && isTrainingData(model, args[1], *reading, part.Rows) {
			notes = append(notes, "the model was trained on most of these rows, which flatters it; --split test scores those that it never saw")
		}
		printNotes(cmd.ErrOrStderr(), notes)
		assessment := fitness.Assess(model.Network, &model.Schema, part)
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), evalJSON(assessment))
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), describeAssessment(assessment, model.Schema.Classes, *split))
		return err
	}
	return cmd
}

func testRows(model *network.Model, source string, reading dataset.Reading) (dataset.Part, error) {
	data, err := dataset.Resplit(source, reading, &model.Split)
	if err != nil {
		return dataset.Part{}, err
	}
	if !reflect.DeepEqual(data.Schema.Encodings(), model.Schema.Encodings()) {
		return dataset.Part{}, fmt.Errorf("%s: the model's scaling is not that of its recorded split; export the model again, or use --split all", source)
	}
	return data.Test, nil
}

// isTrainingData has to read the data again, so it passes over pipes and large data.
func isTrainingData(model *network.Model, source string, reading dataset.Reading, rows int) bool {
	const mostValues = 10_000_000
	info, err := os.Stat(source)
	if !dataset.IsBuiltIn(source) && (err != nil || !info.Mode().IsRegular()) || rows*model.Schema.RawWidth() > mostValues || model.Split.Reading.Test != "" {
		return false
	}
	data, err := dataset.Resplit(source, reading, &model.Split)
	return err == nil && !data.Exhaustive
}

func evalJSON(assessment fitness.Assessment) map[string]any {
	object := map[string]any{"rows": assessment.Rows}
	for key, figure := range assessment.Score.Figures() {
		object[key] = figure
	}
	return object
}

func describeAssessment(assessment fitness.Assessment, classes []string, split string) string {
	rows, score := plural(assessment.Rows, "row"), assessment.Score
	if split == "test" {
		rows = plural(assessment.Rows, "test row")
	}
	if score.Task == network.Regress {
		return fmt.Sprintf("%s: %s\n", rows, describeScore(score))
	}
	byClass := newTable("class", "rows", "right")
	for class, predicted := range assessment.Confusion {
		count := 0
		for _, n := range predicted {
			count += n
		}
		if count > 0 {
			byClass.add(classes[class], count, fmt.Sprintf("%.2f%%", 100*float64(predicted[class])/float64(count)))
		}
	}
	return fmt.Sprintf("%s: %s, balanced accuracy %.2f%%\n\n%s", rows, describeScore(score), 100*score.BalancedAccuracy, byClass)
}
