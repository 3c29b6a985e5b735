package cli

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

func newStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status RUN",
		Short: "Show a run's front and history, even while it is searching",
		Long:  "Status shows a run's last checkpoint. It needs no data and changes nothing.",
		Args:  cobra.ExactArgs(1),
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		snapshot, err := run.Read(args[0])
		if err != nil {
			return badInput(err)
		}
		if snapshot.Kind == persist.StudyRun {
			_, err := printStudy(cmd.OutOrStdout(), snapshot, statusText(args[0], snapshot), *asJSON)
			return err
		}
		return printResult(cmd.OutOrStdout(), *asJSON, newStatusJSON(snapshot), statusText(args[0], snapshot))
	}
	return cmd
}

func statusText(path string, s *run.Snapshot) string {
	var text strings.Builder
	line := labelledLines(&text, len("settings "))
	seconds := func(s float64) string { return roughly(time.Duration(s * float64(time.Second))) }
	line(string(s.Kind), "%s, %s", path, describeStop(s))
	line("data", "%s: %s", s.Name, describeData(s.Header))
	if !s.Exhaustive {
		line("split", "%s", s.Split.Division)
	}
	if s.Kind == persist.SearchRun {
		line("settings", "seed %d, %s", s.Settings.Seed, describeLadder(s))
		line("progress", "%s", describeProgress(s))
		line("gaining", "%s", describeGain(s))
	}
	if s.Loss != "" {
		line("loss", "%s", s.Loss)
	}
	if s.Kernel != "" { // A salvage may have lost it.
		line("time", "%s, using %s of CPU on the %s kernels", seconds(s.Seconds), seconds(s.CPUSeconds), s.Kernel)
	}
	for _, worker := range slices.Sorted(maps.Keys(s.Workers)) {
		line("worker", "%s: %s", worker, plural(s.Workers[worker], "evaluation"))
	}
	if s.State != nil {
		line("digest", "%s", s.State.Digest())
	}
	if front := s.Front(); len(front) > 0 {
		fmt.Fprintf(&text, "\n%s\n%s", championTable(s, front, true), frontLegend(s))
		text.WriteString("Flash and RAM are the bytes that export --integer needs on a Cortex-M0.\n")
		if best := familiesBest(s); len(best) > 1 {
			fmt.Fprintf(&text, "\nThe best of each family:\n%s", championTable(s, best, true))
		}
		fmt.Fprintf(&text, "\nValidation %s by generation and size; the last progress was in generation %s.\n%s",
			headlineName(s.Schema.Task, s.Settings.Objective.Metric), thousands(s.State.Improved), historyTable(s))
	}
	return text.String()
}

// familiesBest returns each family's champion with the best validation score.
func familiesBest(s *run.Snapshot) (champions []persist.Champion) {
	best := map[network.Family]persist.Champion{}
	for _, champion := range s.State.Archive {
		family := champion.Network.Family()
		if rival, found := best[family]; !found || champion.Validation.Compare(rival.Validation) < 0 {
			best[family] = champion
		}
	}
	for _, family := range slices.Sorted(maps.Keys(best)) {
		champions = append(champions, best[family])
	}
	return champions
}

// historyTable shows generations ever further apart, for as many rungs as fit a terminal.
func historyTable(s *run.Snapshot) string {
	const mostRungs, mostRows = 6, 8
	sizes := s.Settings.Sizes
	heading, shown := []string{"generation", "evaluations"}, min(len(sizes), mostRungs)
	var rungs []int
	for column := range shown {
		rung := column * (len(sizes) - 1) / max(shown-1, 1)
		heading, rungs = append(heading, thousands(sizes[rung])), append(rungs, rung)
	}
	doublings := bits.Len(uint(s.State.Generation))/(mostRows-1) + 1
	t, due := newTable(heading...), 0
	for _, point := range s.History {
		if point.Generation < due && point.Generation < s.State.Generation {
			continue
		}
		due = max(1, point.Generation<<doublings)
		row := []any{point.Generation, point.Evaluations}
		for _, rung := range rungs {
			if best := point.Rungs[rung].Best; best.Task != "" {
				row = append(row, headline(best))
			} else {
				row = append(row, "-")
			}
		}
		t.add(row...)
	}
	return t.String()
}
