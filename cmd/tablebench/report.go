package main

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/coppice/coppice/network"
)

var measures = map[network.Task]string{network.Classify: "accuracy", network.Regress: "R²"}

// column is one figure of a trial. A paired one is a difference, shown with its interval.
type column struct {
	heading, format string
	paired          bool
	of              func(trial) float64
}

func columns(o options) []column {
	all := []column{
		{"Coppice", "%.1f", false, func(t trial) float64 { return 100 * t.pick.score }},
		{"MLP", "%.1f", false, func(t trial) float64 { return 100 * t.peer.Score }},
		{"Difference", "%+.1f", true, func(t trial) float64 { return 100 * (t.pick.score - t.peer.Score) }},
		{"Against the pooled MLP", "%+.1f", true, func(t trial) float64 { return 100 * (t.pick.score - t.peer.Pooled) }},
		{"Connections", "%.0f", false, func(t trial) float64 { return float64(t.pick.connections) }},
		{"MLP's weights", "%.0f", false, func(t trial) float64 { return float64(t.peer.Weights) }},
		{"Share", "%.1f%%", false, share},
	}
	if o.longer == 1 {
		return all
	}
	longer := o.budget.Time * time.Duration(o.longer)
	return append(all,
		column{fmt.Sprintf("Change by %s", longer), "%+.1f", true, func(t trial) float64 { return 100 * (t.later.score - t.pick.score) }},
		column{"Connections then", "%.0f", false, func(t trial) float64 { return float64(t.later.connections) }},
	)
}

func share(t trial) float64 { return 100 * float64(t.pick.connections) / float64(t.peer.Weights) }

func report(out io.Writer, o options, results [][]trial) {
	fmt.Fprintf(out, "The default pick of a %s search against the default MLP of scikit-learn %s: test scores in points, as means of %d splits, with 95%% intervals.\n\n",
		o.budget.Time, results[0][0].peer.Version, o.splits)
	columns := columns(o)
	fmt.Fprint(out, "| Table |")
	for _, c := range columns {
		fmt.Fprintf(out, " %s |", c.heading)
	}
	fmt.Fprintf(out, "\n|---|%s\n", strings.Repeat("--:|", len(columns)))
	// Each value is a mean over tables, so that the last row has a value for each split too.
	row := func(name string, tables [][]trial) {
		fmt.Fprintf(out, "| %s |", name)
		for _, c := range columns {
			values := make([]float64, o.splits)
			for _, trials := range tables {
				for split, t := range trials {
					values[split] += c.of(t) / float64(len(tables))
				}
			}
			fmt.Fprintf(out, " %s |", c.summarise(values))
		}
		fmt.Fprintln(out)
	}
	largest := 0.0
	for i, trials := range results {
		row(fmt.Sprintf("%s (%s)", trials[0].name, trials[0].measure), results[i:i+1])
		for _, t := range trials {
			largest = max(largest, share(t))
		}
	}
	row("Mean", results)
	fmt.Fprintf(out, "\nThe largest pick has %.1f%% of its MLP's weights.\n", largest)
}

func (c column) summarise(values []float64) string {
	mean, spread := stat.MeanStdDev(values, nil)
	text := fmt.Sprintf(c.format, mean)
	if !c.paired {
		return text
	}
	n := float64(len(values))
	return fmt.Sprintf("%s ± %.1f", text, distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)*spread/math.Sqrt(n))
}
