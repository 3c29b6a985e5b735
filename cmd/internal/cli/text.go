package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// Nearly every line that a command prints uses one of these, so they get short names.
var (
	printable, shellWord   = words.Printable, words.Shell
	thousands, plural      = words.Thousands, words.Plural
	headline, headlineName = words.Headline, words.HeadlineName
)

// describeScore writes a score's figures with their names.
func describeScore(score fitness.Score) string {
	if score.Task == network.Regress {
		return fmt.Sprintf("R² %s, RMSE %.4g, MAE %.4g", headline(score), score.RMSE, score.MAE)
	}
	text := fmt.Sprintf("accuracy %.2f%%, loss %.4g, balanced accuracy %.2f%%", 100*score.Accuracy, score.Loss, 100*score.BalancedAccuracy)
	if score.Metric == fitness.ByF1 || score.Metric == fitness.ByAUC {
		text += ", " + headlineName(score.Task, score.Metric) + " " + headline(score)
	}
	return text
}

func describeSize(size network.Size) string {
	return plural(size.Connections, "connection") + ", " + plural(size.Bytes, "byte") + ", " + plural(size.Parameters, "parameter")
}

func describeMemory(flash, ram int) string {
	return fmt.Sprintf("%s bytes of flash and %s of RAM on a Cortex-M0", thousands(flash), thousands(ram))
}

func describeSplit(train, validation, test int) string {
	return fmt.Sprintf("%s training, %s validation and %s test rows", thousands(train), thousands(validation), thousands(test))
}

func labelledLines(w io.Writer, width int) func(label, format string, args ...any) {
	return func(label, format string, args ...any) {
		fmt.Fprintf(w, "%-*s %s\n", width, label, printable(fmt.Sprintf(format, args...)))
	}
}

func printNotes(w io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(w, "note:", printable(note))
	}
}

// roughly writes a time in at most two units, as a flag would take it.
func roughly(span time.Duration) string {
	span = span.Round(time.Second)
	if span >= time.Hour {
		span = span.Round(time.Minute)
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(span.String())
}
