package columns

import (
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// checkArray refuses an array that the model cannot read.
func (r *Reader) checkArray(src *input.Source) error {
	a := &src.Array
	category := slices.IndexFunc(r.schema.Columns, func(column network.Column) bool { return column.Kind == network.Category })
	switch {
	case src.Table != nil:
	case category >= 0:
		return fmt.Errorf("%s: the model's column %s holds categories, which only a table of text can give; save the data as CSV",
			a.Path, cell.Quote(r.schema.Columns[category].Name))
	case a.Shape.Len() > 0 && r.schema.IsImage() && a.Shape != r.schema.Shape && r.recipe.Reading.Shape == "":
		return fmt.Errorf("%s: the images are %s, but the model reads %s; give it images of that shape", a.Path, describeShape(a.Shape), describeShape(r.schema.Shape))
	case r.scoring && !a.Labelled && (a.Sparse || a.Shape.Len() > 0):
		return fmt.Errorf("%s: scoring needs labels, and there are none; add them, or for an array pass their file as --target", a.Path)
	}
	return nil
}

// bindSparse matches by index. A file need not show whether it counts from 0,
// so the model's own data has the say, unless the file does use index 0.
func (r *Reader) bindSparse(a *arrays.Source) binding {
	places, width, _ := r.inputPlaces()
	indices := sparseIndices(r.recipe.Layout.Columns)
	if len(indices) != width {
		indices = split.Sequence[int](width + 1)[1:]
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
		r.Notes.Addf("indices past %d, the model's last, are not used", last)
	}
	return binding{places, input.Absent}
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
