package portrait

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

const mostUnusedNames = 12

// importance ranks the columns of a table, or the channels of a signal.
func importance(effects []fitness.Effect, schema *network.Schema) []chart.View {
	if len(effects) == 0 || schema.Shape.Channels == 1 {
		return nil
	}
	var bars []chart.Bar
	var cut chart.Abbreviations
	for _, effect := range effects[:min(len(effects), namedPlaces)] {
		bars = append(bars, chart.Bar{Name: cut.Fit(effect.Column, 54), Value: max(effect.Effect, 0)})
	}
	noun, score := "column", words.HeadlineName(schema.Task, fitness.ByLoss)
	if schema.IsImage() {
		noun = "channel"
	}
	caption := fmt.Sprintf("The validation %s that is lost when a %s is shuffled among the rows.", score, noun)
	if !schema.IsImage() {
		caption += describeUse(effects, schema.Columns)
	}
	axis := chart.Axis{Label: score + " lost", Percent: schema.Task == network.Classify}
	return []chart.View{{Name: "importance", Title: "Which " + noun + "s matter", Caption: caption, Abbreviations: cut, Figure: chart.Bars(axis, noun, bars)}}
}

func describeUse(effects []fitness.Effect, columns []network.Column) string {
	text := fmt.Sprintf(" The network reads %s of %s", words.Thousands(len(effects)), words.Plural(len(columns), "column"))
	if len(effects) > namedPlaces {
		text += fmt.Sprintf("; these %d matter most", namedPlaces)
	}
	if unused := len(columns) - len(effects); unused > 0 && unused <= mostUnusedNames {
		var names []string
		for _, column := range columns {
			if !slices.ContainsFunc(effects, func(e fitness.Effect) bool { return e.Column == column.Name }) {
				names = append(names, words.Printable(column.Name))
			}
		}
		text += ". It does without " + strings.Join(names, ", ")
	}
	return text + "."
}
