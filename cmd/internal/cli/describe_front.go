package cli

import (
	"fmt"
	"strings"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// frontTable lays out the front, a row for each size, and stars the default pick. Unless
// a chip limits the search, it leaves out flash and RAM, and so fits a narrow terminal.
func frontTable(s *run.Snapshot) string {
	return championTable(s, s.Front(), s.Settings.Flash > 0 || s.Settings.RAM > 0)
}

func championTable(s *run.Snapshot, champions []persist.Champion, memory bool) string {
	heading := []string{"  id", "family", "connections", "bytes", "parameters"}
	if memory {
		heading = append(heading, "flash", "ram")
	}
	t, metric, pick := newTable(append(heading, "loss", "validation", "test")...), shownMetric(s), s.Front().Pick()
	for _, c := range champions {
		mark := "  "
		if c.ID == pick.ID {
			mark = "* "
		}
		row := []any{mark + c.ID, c.Network.Family(), c.Size.Connections, c.Size.Bytes, c.Size.Parameters}
		if memory {
			size := withMemory(c.Size, s.Model(&c))
			row = append(row, orDash(size.Flash), orDash(size.RAM))
		}
		t.add(append(row, words.Loss(c.Validation.Loss), headline(c.Validation.By(metric)), headline(c.Test.Score.By(metric)))...)
	}
	return t.String()
}

// shownMetric is the run's own, unless that would hide that the pick misses a whole class.
func shownMetric(s *run.Snapshot) fitness.Metric {
	metric := s.Settings.Objective.Metric
	if metric == fitness.ByLoss && words.Missed(s.Front().Pick().Test, s.Schema.Classes) != "" {
		return fitness.ByBalanced
	}
	return metric
}

// frontLegend explains a frontTable that has rows.
func frontLegend(s *run.Snapshot) string {
	var legend strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&legend, format+"\n", args...) }
	pick, metric, loss := s.Front().Pick(), shownMetric(s), "loss is"
	if metric == fitness.ByMAE {
		loss = "loss is the MAE"
	}
	line("Scores are %s, and %s on the validation rows.", headlineName(s.Schema.Task, metric), loss)
	line("* The default pick: the smallest %s.", words.PickRule(pick.Validation))
	if pick.LearnedValidation() {
		line("  Once chosen, it trained on the validation rows too. Its validation scores are from before that.")
	}
	const uneven = 0.02
	switch test := pick.Test.Score; {
	case metric == fitness.ByMAE:
		line("  Its test MAE is %s.", words.Number(test.MAE))
	case test.Task == network.Regress:
		line("  Its test RMSE is %s.", words.Number(test.RMSE))
	case metric == fitness.ByBalanced:
		line("  Its plain test accuracy, with every row counting equally, is %.2f%%.", 100*test.Accuracy)
	case s.Settings.Objective.ClassWeights || test.Accuracy-test.BalancedAccuracy > uneven:
		line("  Its balanced test accuracy, with every class counting equally, is %.2f%%.", 100*test.BalancedAccuracy)
	}
	if missed := words.Missed(pick.Test, s.Schema.Classes); missed != "" {
		line("  It finds none of the test rows of %s.", missed)
	}
	var baselines []string
	for _, baseline := range s.Baselines {
		baselines = append(baselines, baseline.Name+" "+headline(baseline.Test.By(metric)))
	}
	if baselines != nil {
		line("Baselines on the same test rows: %s.", strings.Join(baselines, ", "))
	}
	if s.Front()[0].Size.Connections == 0 {
		line("A network with no connections gives every row the same answer: it is the score to beat.")
	}
	return legend.String()
}
