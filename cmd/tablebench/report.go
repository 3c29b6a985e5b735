package main

import (
	"fmt"
	"io"
	"math"
	"strings"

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
	}
	against := func(t trial) float64 { return 100 * (t.pick.score - t.peer.Score) }
	againstPooled := func(t trial) float64 { return 100 * (t.pick.score - t.peer.Pooled) }
	connections := column{"Connections", "%.0f", false, func(t trial) float64 { return float64(t.pick.size.Connections) }}
	switch o.rival {
	case mlp:
		all = append(all,
			column{"MLP", "%.1f", false, func(t trial) float64 { return 100 * t.peer.Score }},
			column{"Difference", "%+.1f", true, against},
			column{"Against the pooled MLP", "%+.1f", true, againstPooled},
			connections,
			column{"MLP's weights", "%.0f", false, func(t trial) float64 { return float64(t.peer.Size) }},
			column{"Share", "%.1f%%", false, share},
		)
	case lightGBM:
		all = append(all,
			column{"LightGBM", "%.1f", false, func(t trial) float64 { return 100 * t.peer.Pooled }},
			column{"Difference", "%+.2f", true, againstPooled},
			column{"LightGBM, cut", "%.1f", false, func(t trial) float64 { return 100 * t.peer.Score }},
			column{"Difference", "%+.2f", true, against},
			column{"Against the front's best", "%+.2f", false, func(t trial) float64 { return 100 * (t.pick.score - t.pick.best) }},
			column{"Bytes", "%.0f", false, func(t trial) float64 { return float64(t.pick.size.Bytes) }},
			column{"LightGBM's bytes", "%.0f", false, func(t trial) float64 { return float64(t.peer.Size) }},
		)
	default:
		all = append(all, connections)
	}
	if o.longer == 1 {
		return all
	}
	return append(all,
		column{fmt.Sprintf("Change by %d times the search", o.longer), "%+.1f", true, func(t trial) float64 { return 100 * (t.later.score - t.pick.score) }},
		column{"Connections then", "%.0f", false, func(t trial) float64 { return float64(t.later.size.Connections) }},
	)
}

func share(t trial) float64 { return 100 * float64(t.pick.size.Connections) / float64(t.peer.Size) }

func (o options) caption(version string) string {
	budget, rows := fmt.Sprint(o.budget.Time), "test"
	if o.budget.Work > 0 {
		budget = fmt.Sprint("work ", o.budget.Work)
	}
	if o.bytes > 0 {
		budget += fmt.Sprintf(" within %d bytes", o.bytes)
	}
	if o.tuning {
		rows = "validation"
	}
	rival := map[string]string{mlp: " against the default MLP of scikit-learn ", lightGBM: " against LightGBM "}[o.rival]
	return fmt.Sprintf("The default pick of a search of %s%s%s: %s scores in points, as means of %d splits, with 95%% intervals.", budget, rival, version, rows, o.splits)
}

func report(out io.Writer, o options, results [][]trial) {
	fmt.Fprintf(out, "%s\n\n", o.caption(results[0][0].peer.Version))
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
	if o.rival == mlp {
		fmt.Fprintf(out, "\nThe largest pick has %.1f%% of its MLP's weights.\n", largest)
	}
}

func (c column) summarise(values []float64) string {
	mean, spread := stat.MeanStdDev(values, nil)
	text := fmt.Sprintf(c.format, mean)
	if !c.paired || len(values) < 2 {
		return text
	}
	n := float64(len(values))
	return fmt.Sprintf("%s ± %.1f", text, distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)*spread/math.Sqrt(n))
}
