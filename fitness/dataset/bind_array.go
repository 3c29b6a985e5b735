package dataset

import (
	"errors"
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/network"
)

func (r *rereader) bindArray(a *arrays.Source) (binding, error) {
	category := slices.IndexFunc(r.schema.Columns, func(column network.Column) bool { return column.Kind == network.Category })
	switch {
	case category >= 0:
		return binding{}, fmt.Errorf("%s: the model's column %s holds categories, which only a table of text can give; save the data as CSV",
			a.Path, cell.Quote(r.schema.Columns[category].Name))
	case a.Shape.Len() > 0 && r.schema.IsImage() && a.Shape != r.schema.Shape && r.split.Reading.Shape == "":
		return binding{}, fmt.Errorf("%s: the images are %s, but the model reads %s; give it images of that shape", a.Path, describeShape(a.Shape), describeShape(r.schema.Shape))
	case r.scoring && !a.Labelled && (a.Sparse || a.Shape.Len() > 0):
		return binding{}, fmt.Errorf("%s: scoring needs labels, and there are none; add them, or for an array pass their file as --target", a.Path)
	case a.Sparse:
		return r.bindSparse(a), nil
	}
	sample := func(place int) *cell.Tally {
		var tally cell.Tally
		// The error either ends the sample, or comes again when the rows are read.
		_ = a.Each(func(row arrays.Row) error {
			if tally.Add(labelOf(row, place), row.Line); row.Line >= sampleRows {
				return errors.New("enough")
			}
			return nil
		})
		return &tally
	}
	return r.bind(offer{index: newIndex(a.Path, arrayNames(a, a.Width)), named: a.Names != nil, filled: a.Width, labelled: a.Labelled, sample: sample})
}

const sampleRows = 1000

// bindSparse matches by index. A file need not show whether it counts from 0,
// so the model's own data has the say, unless the file does use index 0.
func (r *rereader) bindSparse(a *arrays.Source) binding {
	places, width, _ := r.inputPlaces()
	names := r.split.Layout.Columns
	modelFromZero := len(names) > 0 && names[0] == numbered(-1)
	shift := 0
	if modelFromZero && !a.ZeroBased {
		shift = -1
	} else if !modelFromZero && a.ZeroBased && a.Width > width {
		shift = 1
	}
	for i := range places {
		if places[i] += shift; places[i] < 0 {
			places[i] = a.Width
		}
	}
	if a.Width-shift > width {
		r.notes.addf("indices past the model's %d columns are not used", width)
	}
	return binding{places, absent}
}
