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
	indices := sparseIndices(r.split.Layout.Columns)
	if len(indices) != width {
		indices = sequence[int](width + 1)[1:]
	}
	first, last := indices[0], indices[len(indices)-1]
	shift, highest := 0, 0
	if len(a.Indices) > 0 {
		highest = a.Indices[len(a.Indices)-1]
	}
	if first == 1 && last == width && a.ZeroBased && highest < width {
		shift = 1
	}
	for i, place := range places {
		var found bool
		places[i], found = slices.BinarySearch(a.Indices, indices[place]-shift)
		if !found {
			places[i] = a.Width
		}
	}
	if highest > last {
		r.notes.addf("indices past %d, the model's last, are not used", last)
	}
	return binding{places, absent}
}

// sparseIndices reads the indices from the names of columns, if they came from a sparse file.
func sparseIndices(names []string) (indices []int) {
	for _, name := range names {
		var index int
		if _, err := fmt.Sscanf(name, "column %d", &index); err != nil {
			return nil
		}
		indices = append(indices, index)
	}
	return indices
}
