package cli

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

func newPredictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict MODEL DATA",
		Short: "Predict each row of some data, as CSV",
		Long: `Predict prints a header and then a line for each row of DATA, with the
prediction first. Columns are matched by name, in any order, and the target
need not be there. MODEL is a JSON model or a run. DATA may be - for a table on
standard input.`,
		Args: cobra.ExactArgs(2),
	}
	cmd.Flags().SortFlags = false
	probabilities := cmd.Flags().Bool("probabilities", false, "add a column with the probability of each class")
	keep := cmd.Flags().StringSlice("keep", nil, "`COLUMNS` to copy to the output as they are written, such as an id")
	chosen, reading := addChoiceFlags(cmd), addFileFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		model, err := chosen.load(args[0])
		if err != nil {
			return err
		}
		if *probabilities && model.Schema.Task == network.Regress {
			return badInputf("%s predicts a value, not a class; leave out --probabilities", args[0])
		}
		predictor, err := network.NewPredictor(model)
		if err != nil {
			return badInput(err)
		}
		out := &predictions{w: cmd.OutOrStdout(), predictor: predictor, classes: model.Schema.Classes, offset: model.Schema.TargetOffset, keep: *keep, probabilities: *probabilities}
		if file, ok := out.w.(*os.File); ok {
			out.terminal = term.IsTerminal(int(file.Fd()))
		}
		notes, readErr := dataset.Scan(args[1], *reading, &model.Schema, &model.Split, out.add, *keep...)
		// The rows above a faulty one are still answered.
		if err := out.flush(); err != nil {
			return err
		}
		if readErr != nil {
			return badInput(readErr)
		}
		printNotes(cmd.ErrOrStderr(), notes)
		return nil
	}
	return cmd
}

// predictions writes CSV, a tile of rows at a time.
type predictions struct {
	w                       io.Writer
	predictor               *network.Predictor
	offset                  float64
	classes, keep           []string
	probabilities, terminal bool

	rows              [][]float32
	hasFile, hasStart bool
	// copied holds each row's kept cells, and its file and start if it has those.
	copied  [][]string
	written int
	err     error
}

func (p *predictions) add(row dataset.Row) error {
	copied := slices.Clone(row.Kept)
	if row.File != "" {
		copied = append(copied, row.File)
	}
	if row.Start > 0 {
		copied = append(copied, strconv.Itoa(row.Start))
	}
	p.hasFile, p.hasStart = row.File != "", row.Start > 0
	p.rows, p.copied = append(p.rows, slices.Clone(row.Raw)), append(p.copied, copied)
	if len(p.rows) < kernel.Rows {
		return nil
	}
	return p.flush()
}

func (p *predictions) flush() error {
	if p.err != nil || len(p.rows) == 0 {
		return p.err
	}
	var text strings.Builder
	if p.written == 0 {
		text.WriteString(p.header())
	}
	var answers []network.Prediction
	answers, p.err = p.predictor.PredictBatch(p.rows)
	for i, answer := range answers {
		p.written++
		if slices.ContainsFunc(answer.Scores, func(score float32) bool { return score*0 != 0 }) {
			p.err = badInputf("row %d holds values too large for the model to compute with; correct them", p.written)
			break
		}
		text.WriteString(p.line(answer, p.copied[i]))
	}
	p.rows, p.copied = p.rows[:0], p.copied[:0]
	if _, err := io.WriteString(p.w, text.String()); err != nil {
		p.err = err
	}
	return p.err
}

func (p *predictions) header() string {
	cells := []string{"prediction"}
	for _, name := range p.keep {
		cells = append(cells, p.cell(strings.TrimSpace(name)))
	}
	if p.hasFile {
		cells = append(cells, "file")
	}
	if p.hasStart {
		cells = append(cells, "start")
	}
	if p.probabilities {
		for _, class := range p.classes {
			cells = append(cells, p.cell("p("+class+")"))
		}
	}
	return strings.Join(cells, ",") + "\n"
}

func (p *predictions) line(answer network.Prediction, copied []string) string {
	if len(p.classes) == 0 {
		answer.Label = strconv.FormatFloat(float64(answer.Scores[0]), 'f', -1, 32)
		if p.offset != 0 {
			short, _ := strconv.ParseFloat(answer.Label, 64)
			answer.Label = strconv.FormatFloat(short+p.offset, 'g', 15, 64)
		}
	}
	cells := []string{p.cell(answer.Label)}
	for _, text := range copied {
		cells = append(cells, p.cell(text))
	}
	if p.probabilities {
		for _, probability := range answer.Probabilities() {
			cells = append(cells, strconv.FormatFloat(probability, 'g', 7, 64))
		}
	}
	return strings.Join(cells, ",") + "\n"
}

var (
	formulaStart = regexp.MustCompile(`^\s*[=+\-@＝＋－＠]`)
	plainNumber  = regexp.MustCompile(`^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
)

// startsPlainly spares most cells the regular expressions.
func startsPlainly(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) || unicode.IsDigit(first)
}

// cell keeps text as text. An apostrophe stops a spreadsheet from running it as
// a formula, and quotes stop one that splits at semicolons from starting another.
func (p *predictions) cell(text string) string {
	if !startsPlainly(text) && formulaStart.MatchString(text) && !plainNumber.MatchString(text) {
		text = "'" + text
	}
	if p.terminal {
		text = printable(text)
	}
	if strings.ContainsAny(text, ",;\t\"\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
