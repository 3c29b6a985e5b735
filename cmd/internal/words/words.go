// Package words writes numbers and users' text the same way in the terminal
// and in the report.
package words

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// Printable spells out whatever in a user's text would steer a terminal or break a line.
func Printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:,=+@-]+$`)

// Shell quotes a path for a command that the user is to paste.
func Shell(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(Printable(path), "'", `'\''`) + "'"
}

// Thousands writes 12345 as 12,345.
func Thousands(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural writes a count with a noun that takes an s.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Thousands(n) + " " + noun
}

// Sized writes a size with its measure.
func Sized(size int, measure network.Measure) string {
	if measure == network.ByBytes {
		return Plural(size, "byte")
	}
	return Plural(size, "connection")
}

// HeadlineName names the figure that Headline writes.
func HeadlineName(task network.Task, metric fitness.Metric) string {
	if task == network.Regress {
		return "R²"
	}
	return cmp.Or(map[fitness.Metric]string{fitness.ByBalanced: "balanced accuracy", fitness.ByF1: "F1", fitness.ByAUC: "AUC"}[metric], "accuracy")
}

// Headline writes an accuracy as 97.50%, or an R² as 0.8123.
func Headline(score fitness.Score) string { return Score(score.Task, score.Headline()) }

// Score writes a number as Headline would for that task.
func Score(task network.Task, x float64) string {
	if task == network.Regress {
		return strings.Replace(fmt.Sprintf("%.4f", x), "-0.0000", "0.0000", 1)
	}
	return fmt.Sprintf("%.2f%%", 100*x)
}

// Difference writes one score less another, in points for an accuracy.
func Difference(task network.Task, x float64) string {
	if task == network.Regress {
		return fmt.Sprintf("%+.4f", x)
	}
	return fmt.Sprintf("%+.2f", 100*x)
}

// Amount is a Difference without its plus sign.
func Amount(task network.Task, x float64) string { return strings.TrimPrefix(Difference(task, x), "+") }

// DifferenceUnit names what a Difference counts.
func DifferenceUnit(task network.Task, metric fitness.Metric) string {
	if task == network.Regress {
		return "R²"
	}
	return "points of " + HeadlineName(task, metric)
}

// Percent writes a share as a whole percentage.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Loss keeps the usual losses to one width.
func Loss(loss float64) string {
	if loss >= 0.001 && loss < 10 {
		return fmt.Sprintf("%.4f", loss)
	}
	return fmt.Sprintf("%.4g", loss)
}

// Number writes four significant digits or, of a number that people would write out, all before the point.
func Number(x float64) string {
	if size := math.Abs(x); size >= 1000 && size < 1e9 {
		return Thousands(int(math.Round(x)))
	}
	return fmt.Sprintf("%.4g", x)
}
