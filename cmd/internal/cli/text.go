package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON object")
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printable spells out whatever in a user's text would steer a terminal or break a line.
func printable(text string) string {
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

// shellWord quotes a path for a command that the user is to paste.
func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(printable(path), "'", `'\''`) + "'"
}

// thousands writes 12345 as 12,345.
func thousands(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// plural writes a count with a noun that takes an s.
func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return thousands(n) + " " + noun
}

// headlineName names the figure that headline writes.
func headlineName(task network.Task) string {
	if task == network.Regress {
		return "R²"
	}
	return "accuracy"
}

// headline writes an accuracy as 97.50%, or an R² as 0.8123.
func headline(score fitness.Score) string {
	if score.Task == network.Regress {
		return fmt.Sprintf("%.4f", score.R2)
	}
	return fmt.Sprintf("%.2f%%", 100*score.Accuracy)
}

// describeScore writes a score's figures with their names.
func describeScore(score fitness.Score) string {
	if score.Task == network.Regress {
		return fmt.Sprintf("R² %s, RMSE %.4g", headline(score), score.RMSE)
	}
	return fmt.Sprintf("accuracy %s, loss %.4g", headline(score), score.Loss)
}
