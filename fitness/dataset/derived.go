package dataset

import (
	"slices"

	"github.com/coppice/coppice/network"
)

const derivedValues = 32 << 20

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
