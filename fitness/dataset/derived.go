package dataset

import (
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/derive"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// A table gets at most mostDerived derived inputs, and one for every rowsPerDerived
// training rows. A long one gets as many as fit in derivedValues, but leastDerived if the limits allow.
const (
	mostDerived, leastDerived = 192, 16
	rowsPerDerived            = 10
	derivedValues             = 32 << 20
)

// derive adds to a fitted schema the inputs that the training rows give reason to offer.
func (s *Set) derive(schema *network.Schema, train []int32) []derive.Proposal {
	if schema.IsImage() || s.builtIn || s.recipe.Reading.FirstRelease {
		return nil
	}
	room := int(source.MaxValues/int64(s.main.len())) - schema.Inputs()
	limit := max(min(mostDerived, len(train)/rowsPerDerived, max(derivedValues/s.main.len(), leastDerived), room), 0)
	train = train[:min(len(train), derive.RowsWanted(schema.Inputs()))]
	numbers := renumbering(&s.schema, schema)
	rows, targets := make([][]float32, len(train)), make([]float32, len(train))
	for i, row := range train {
		rows[i], targets[i] = numbers.apply(slices.Clone(s.main.floats[row])), s.main.targets[row]
	}
	proposals := derive.Propose(schema, rows, targets, limit)
	for _, proposal := range proposals {
		schema.Derived = append(schema.Derived, proposal.Derived)
	}
	return proposals
}

// forgetUncoded drops the rare categories that no code has a use for, and says what became of them.
func forgetUncoded(schema *network.Schema, notes *notes) {
	for i := range schema.Columns {
		column := &schema.Columns[i]
		coded := slices.ContainsFunc(schema.Derived, func(d network.Derived) bool { return d.Kind == network.DerivedCode && d.Of[0] == i })
		switch own := len(column.Categories) - column.Rare; {
		case column.Rare == 0:
		case coded:
			notes.addf("column %q has many categories: the commonest %d have an input each, and %d share a learned code", column.Name, own, len(column.Categories))
		default:
			notes.addf("column %q has many categories: the commonest %d are used", column.Name, own)
			column.Categories, column.Rare = column.Categories[:own], 0
		}
	}
}
