package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

var stopPhrases = map[persist.Stop]string{
	persist.OutOfTime:      "its time was up",
	persist.AllGenerations: "it reached the generation asked for",
	persist.OutOfWork:      "it did the work asked for",
	persist.TargetReached:  "it reached the score asked for",
	persist.OutOfPatience:  "it was making no progress",
	persist.Solved:         "it solved the table, and was finding nothing smaller",
	persist.Complete:       "every cell is done",
	persist.Interrupted:    "it was interrupted",
	persist.Killed:         "it was killed or could not save, or this is a copy of a live run",
	persist.Salvaged:       "it was salvaged from a damaged file",
}

func describeStop(s *run.Snapshot) string {
	if s.Running {
		return "running"
	}
	return "stopped: " + stopReason(s)
}

func stopReason(s *run.Snapshot) string {
	if s.Stop == persist.Failed {
		return printable(s.Failure)
	}
	return stopPhrases[s.Stop]
}

func describeData(h *persist.Header) string {
	goal := fmt.Sprintf("%d classes", len(h.Schema.Classes))
	if h.Schema.Task == network.Regress {
		goal = "regression"
	}
	rows := describeSplit(h.TrainRows, h.ValidationRows, h.TestRows)
	if h.Exhaustive {
		rows = "scored on all " + plural(h.TrainRows, "row")
	}
	inputs := plural(h.Schema.Inputs(), "input")
	if h.Schema.IsSignal() {
		inputs = describeSignals(&h.Schema)
	}
	return fmt.Sprintf("%s, %s; %s", inputs, goal, rows)
}

func describeSignals(schema *network.Schema) string {
	text := fmt.Sprintf("signals of %s with %s", plural(schema.Steps(), "step"), plural(len(schema.Channels), "channel"))
	if schema.Rate > 0 {
		text += fmt.Sprintf(", at %s a second", plural(schema.Rate, "sample"))
	}
	return text
}

func describeLadder(s *run.Snapshot) string {
	sizes := strings.Trim(fmt.Sprint(s.Settings.Sizes), "[]")
	return fmt.Sprintf("up to %s %s", strings.ReplaceAll(sizes, " ", ", "), s.Settings.SizeBy)
}

func describeProgress(s *run.Snapshot) string {
	if s.State == nil {
		return "founders, " + plural(len(s.Journal), "evaluation")
	}
	text := fmt.Sprintf("generation %s, %s", thousands(s.State.Generation), plural(s.State.Evaluations+len(s.Journal), "evaluation"))
	if s.State.Failures > 0 {
		text += " (" + describeFailures(s.State) + ")"
	}
	return text
}

func describeFailures(state *persist.State) string {
	text := thousands(state.Failures) + " failed"
	if reason := state.Reasons.Commonest(); reason != "" {
		text += ", most often: " + printable(reason)
	}
	return text
}

// resumeCommand offers what an interruption left of the budget, and otherwise a longer search.
func resumeCommand(path string, s *run.Snapshot, budget run.Budget, elapsed time.Duration) string {
	flags := " --time " + roughly(max(10*time.Minute, min(10*elapsed, 8*time.Hour).Round(10*time.Minute)))
	if s.Stop == persist.Interrupted {
		flags = remainingFlags(budget, elapsed)
	}
	return "coppice resume " + shellWord(path) + flags
}

// ending is what a search prints last: the front, and what to type next.
func ending(path string, s *run.Snapshot, resume string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\nThe search %s.\nSaved in %s: %s.\n\n", describeStop(s), printable(path), describeProgress(s))
	if len(s.Front()) == 0 {
		fmt.Fprintf(&text, "There is no front yet. To go on:\n  %s\n", resume)
		return text.String()
	}
	fmt.Fprintf(&text, "%s\n%s\nTo search further, to save the pick, or to see it all:\n", frontTable(s), frontLegend(s))
	file := shellWord(path)
	fmt.Fprintf(&text, "  %s\n", resume)
	fmt.Fprintf(&text, "  coppice export %s -o %s\n", file, shellWord(s.Name+".model.json"))
	fmt.Fprintf(&text, "  coppice report %s\n", file)
	return text.String()
}
