package encode

import (
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/columns"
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
func (f fitter) derive(schema *network.Schema, train []int32) []derive.Proposal {
	room := int(source.MaxValues/int64(f.Len())) - schema.Inputs()
	limit := max(min(mostDerived, len(train)/rowsPerDerived, max(derivedValues/f.Len(), leastDerived), room), 0)
	train = train[:min(len(train), derive.RowsWanted(schema.Inputs()))]
	numbers := renumbering(&f.Schema, schema)
	rows, targets := make([][]float32, len(train)), make([]float32, len(train))
	for i, row := range train {
		rows[i], targets[i] = numbers.apply(slices.Clone(f.Floats[row])), f.Targets[row]
	}
	proposals := derive.Propose(schema, rows, targets, limit)
	for _, proposal := range proposals {
		schema.Derived = append(schema.Derived, proposal.Derived)
	}
	return proposals
}

// forgetUncoded drops the rare categories that no code has a use for, and says what became of them.
func forgetUncoded(schema *network.Schema, notes *columns.Notes) {
	for i := range schema.Columns {
		column := &schema.Columns[i]
		coded := slices.ContainsFunc(schema.Derived, func(d network.Derived) bool { return d.Kind == network.DerivedCode && d.Of[0] == i })
		switch own := len(column.Categories) - column.Rare; {
		case column.Rare == 0:
		case coded:
			notes.Addf("column %q has many categories: the commonest %d have an input each, and %d share a learned code", column.Name, own, len(column.Categories))
		default:
			notes.Addf("column %q has many categories: the commonest %d are used", column.Name, own)
			column.Categories, column.Rare = column.Categories[:own], 0
		}
	}
}
