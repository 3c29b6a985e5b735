package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// measureImportance shuffles the validation rows of the data that a model was trained from, or all
// rows of any other. It lists every column, and says which rows those were.
func measureImportance(model *network.Model, source string, reading dataset.Reading, stderr io.Writer) (effects []fitness.Effect, rows string, err error) {
	const tiles = 8192
	schema := &model.Schema
	if schema.Shape.Height > 1 {
		return nil, "", badInputf("--data ranks a table's columns or a signal's channels, and this model reads images; leave it out")
	}
	part, noun, err := unseenRows(model, source, reading, stderr, func(data *dataset.Data) dataset.Part { return data.Validation }, "validation row")
	if err != nil {
		return nil, "", err
	}
	net := model.Network
	if noun != "row" {
		net = model.Judgeable()
	}
	effects = append([]fitness.Effect{}, fitness.Importance(net, schema, part, max(tiles, len(schema.Columns)))...)
	if !schema.IsImage() {
		effects = withUnread(effects, schema.Columns)
	}
	return effects, plural(part.Rows, noun), nil
}

// withUnread adds the columns that have no effect because they are not read, above any that chance put below zero.
func withUnread(effects []fitness.Effect, columns []network.Column) []fitness.Effect {
	read, place := map[string]bool{}, 0
	for _, effect := range effects {
		read[effect.Column] = true
		if effect.Effect >= 0 {
			place++
		}
	}
	var unread []fitness.Effect
	for _, column := range columns {
		if !read[column.Name] {
			unread = append(unread, fitness.Effect{Column: column.Name})
		}
	}
	return slices.Insert(effects, place, unread...)
}

func describeImportance(effects []fitness.Effect, task network.Task, rows string) string {
	t := newTable("column", "effect")
	for _, effect := range effects {
		t.add(effect.Column, words.Amount(task, effect.Effect))
	}
	return fmt.Sprintf("The %s lost on %s when a column is shuffled:\n%s", words.DifferenceUnit(task, fitness.ByLoss), rows, t.top(mostColumnsShown))
}
