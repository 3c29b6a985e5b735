package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/configs"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

func newDataCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "data DATA",
		Short: "Show how data is read and split",
		Long: `Data shows what a search would make of DATA: its rows, each column's kind and
missing cells, the target, the classes and the split.

DATA is a table (CSV, TSV, xlsx, Parquet, ARFF), a NumPy, LIBSVM, IDX or .ts
file, a folder of IDX or NumPy files, a folder of images or recordings, or one
of digits, xor, parity, spirals, edges, mnist and fashion-mnist.`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().SortFlags = false
	seed := cmd.Flags().Uint64("seed", configs.Default().Search.Seed, "the number `N` that decides the split")
	asJSON, reading := addJSONFlag(cmd), addReadingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if persist.IsRunFile(args[0]) {
			return badInputf("%s is a run, not data; see it with: coppice status %s", args[0], shellWord(args[0]))
		}
		set, err := dataset.Read(args[0], *reading)
		if err != nil {
			return badInput(err)
		}
		data, err := set.Split(*seed)
		if err != nil {
			return badInput(err)
		}
		summary := summariseData(data, set.Census())
		return printResult(cmd.OutOrStdout(), *asJSON, summary, summary.String())
	}
	return cmd
}

type dataSummary struct {
	Rows int `json:"rows"`
	// Features counts the columns or pixels used, and Inputs what they are encoded to.
	Features  int                     `json:"features"`
	Inputs    int                     `json:"inputs"`
	Shape     network.Shape           `json:"shape,omitzero"`
	Channels  []network.SignalChannel `json:"channels,omitempty"`
	Rate      int                     `json:"rate,omitempty"`
	Target    string                  `json:"target"`
	Task      network.Task            `json:"task"`
	Classes   []string                `json:"classes"`
	ClassRows []int                   `json:"class_rows"`
	Split     struct {
		Train      int `json:"train"`
		Validation int `json:"validation"`
		Test       int `json:"test"`
		network.Division
	} `json:"split"`
	Columns []columnSummary `json:"columns"`
	Hash    string          `json:"hash"`
	Notes   []string        `json:"notes"`

	data *dataset.Data
}

type columnSummary struct {
	Name       string       `json:"name"`
	Kind       network.Kind `json:"kind"`
	Missing    int          `json:"missing"`
	Categories []string     `json:"categories,omitempty"`
}

func summariseData(data *dataset.Data, census dataset.Census) *dataSummary {
	schema := &data.Schema
	s := &dataSummary{
		Rows: census.Rows, Features: schema.RawWidth(), Inputs: schema.Inputs(), Shape: schema.Shape,
		Channels: schema.Channels, Rate: schema.Rate, Target: schema.Target, Task: schema.Task, Hash: data.Split.DataHash, data: data,
		// Lists stay lists in JSON when they are empty.
		Classes: append([]string{}, schema.Classes...), ClassRows: append([]int{}, census.ClassRows...),
		Columns: []columnSummary{}, Notes: append([]string{}, data.Notes...),
	}
	s.Split.Train, s.Split.Validation, s.Split.Test = data.Train.Rows, data.Validation.Rows, data.Test.Rows
	s.Split.Division = data.Split.Division
	for i, column := range schema.Columns {
		if column.Kind == network.Unused {
			s.Features--
		}
		if !schema.IsImage() {
			s.Columns = append(s.Columns, columnSummary{column.Name, column.Kind, census.Missing[i], column.Categories})
		}
	}
	return s
}

func (s *dataSummary) String() string {
	var text strings.Builder
	schema := &s.data.Schema
	features := fmt.Sprintf("%s used, as %s", plural(s.Features, "column"), plural(s.Inputs, "input"))
	if schema.IsSignal() {
		features = describeSignals(schema)
	} else if schema.IsImage() {
		features = fmt.Sprintf("images of %d×%d with %s", s.Shape.Height, s.Shape.Width, plural(s.Shape.Channels, "channel"))
	}
	goal := fmt.Sprintf("%d classes", len(s.Classes))
	if s.Task == network.Regress {
		goal = fmt.Sprintf("mean %s, spread %.4g", showMean(schema.TargetMean, schema.TargetOffset), schema.TargetSpread)
	}
	split := describeSplit(s.Split.Train, s.Split.Validation, s.Split.Test) + "\n        " + printable(s.Split.String())
	if s.data.Exhaustive {
		split = "none"
	}
	fmt.Fprintf(&text, "data    %s: %s; %s\ntarget  %s\ntask    %s: %s\nsplit   %s\n",
		printable(s.data.Name), plural(s.Rows, "row"), features, printable(s.Target), s.Task, goal, split)
	if len(s.Columns) > 0 {
		columns := newTable("column", "kind", "missing", "in the training rows")
		for i, column := range s.Columns {
			columns.add(column.Name, column.Kind, column.Missing, describeColumn(schema.Columns[i]))
		}
		fmt.Fprintf(&text, "\n%s", columns)
	}
	if schema.IsSignal() {
		channels := newTable("channel", "offset", "factor")
		for _, channel := range s.Channels {
			channels.add(channel.Name, fmt.Sprintf("%.6g", channel.Offset), fmt.Sprintf("%.4g", channel.Factor))
		}
		fmt.Fprintf(&text, "\n%s", channels)
	}
	if len(s.Classes) > 0 {
		classes := newTable("class", "rows", "share")
		for i, class := range s.Classes {
			classes.add(class, s.ClassRows[i], fmt.Sprintf("%.1f%%", 100*float64(s.ClassRows[i])/float64(s.Rows)))
		}
		fmt.Fprintf(&text, "\n%s", classes)
	}
	if len(s.Notes) > 0 {
		text.WriteString("\n")
		printNotes(&text, s.Notes)
	}
	return text.String()
}

// showMean gives a mean six digits of its own, after those of any offset.
func showMean(mean float32, offset float64) string {
	short, _ := strconv.ParseFloat(fmt.Sprintf("%.6g", mean), 64)
	return fmt.Sprintf("%.15g", short+offset)
}

func describeColumn(column network.Column) string {
	straight := column.Straight
	if column.Log == (network.Log{}) {
		straight = network.Scaling{Mean: column.Mean, Scale: column.Scale}
	}
	switch column.Kind {
	case network.Number:
		unit := column.Unit
		if example := network.Conversion(unit); example != "" {
			unit = "(" + example + ")"
		}
		if straight.Scale == 0 {
			return strings.TrimSpace("a heavy tail " + unit)
		}
		text := strings.TrimSpace(fmt.Sprintf("mean %s, spread %.4g %s", showMean(straight.Mean, column.Offset), 1/straight.Scale, unit))
		if column.Log != (network.Log{}) {
			text += "; a heavy tail"
		}
		return text
	case network.Date:
		if straight.Scale == 0 {
			return "a heavy tail"
		}
		return fmt.Sprintf("around %s, spread %.5g days", time.Unix(0, 0).UTC().AddDate(0, 0, int(float64(straight.Mean)+column.Offset)).Format(time.DateOnly), 1/straight.Scale)
	case network.Flag:
		return fmt.Sprintf("%.0f%% yes", 100*column.Mean)
	case network.Category:
		const shown = 5
		if more := len(column.Categories) - shown; more > 0 {
			return fmt.Sprintf("%s and %d more", strings.Join(column.Categories[:shown], ", "), more)
		}
		return strings.Join(column.Categories, ", ")
	}
	return ""
}
