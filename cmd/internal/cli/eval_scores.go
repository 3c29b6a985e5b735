package cli

import (
	"fmt"
	"strconv"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// mostConfused is the most classes whose confusion matrix fits a terminal.
const mostConfused = 20

type classJSON struct {
	Class     string  `json:"class"`
	Rows      int     `json:"rows"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

func evalJSON(assessment fitness.Assessment, names []string) map[string]any {
	object := map[string]any{"rows": assessment.Rows}
	for key, figure := range assessment.Score.Figures() {
		object[key] = figure
	}
	if assessment.Score.Task == network.Classify {
		var classes []classJSON
		for i, class := range assessment.Classes() {
			classes = append(classes, classJSON{names[i], class.Rows, class.Precision(), class.Recall(), class.F1()})
		}
		object["classes"], object["confusion"] = classes, assessment.Confusion
	}
	return object
}

func describeAssessment(assessment fitness.Assessment, names []string, rowNoun string) string {
	score := assessment.Score
	text := plural(assessment.Rows, rowNoun) + ": " + describeScore(score)
	if score.Task == network.Regress {
		return text + "\n"
	}
	percent := func(share float64) string { return words.Score(network.Classify, share) }
	text += ", F1 " + percent(score.F1)
	if score.HasAUC {
		text += ", AUC " + percent(score.AUC)
	}
	byClass := newTable("class", "rows", "precision", "recall", "F1")
	for i, class := range assessment.Classes() {
		if class.Rows+class.Answered > 0 {
			byClass.add(names[i], class.Rows, percent(class.Precision()), percent(class.Recall()), percent(class.F1()))
		}
	}
	return fmt.Sprintf("%s\n\n%s\n%s", text, byClass, describeConfusion(assessment.Confusion, names))
}

func describeConfusion(confusion [][]int, names []string) string {
	if len(names) > mostConfused {
		return "The confusion matrix of " + strconv.Itoa(len(names)) + " classes is too wide to show; --json has it.\n"
	}
	heading := []string{""}
	for _, name := range names {
		heading = append(heading, printable(name))
	}
	t := newTable(heading...)
	for class, answers := range confusion {
		row := []any{names[class]}
		for _, rows := range answers {
			row = append(row, rows)
		}
		t.add(row...)
	}
	return "Rows by their true class (down) and the answer given (across):\n" + t.String()
}
