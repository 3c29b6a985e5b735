package columns

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/network"
)

// labelName is the target's name where the labels come apart from the columns.
const labelName = "label"

// checkSource refuses what has nothing to learn from, and the flags that do not suit an array.
func checkSource(src *input.Source, reading network.Reading) error {
	var fault string
	switch a, images := &src.Array, src.Array.Shape.Len() > 0; {
	case src.Table != nil && !slices.ContainsFunc(src.Table.Head, func(row delimited.Row) bool { return !row.Blank() }):
		return errNoRows(src.Path)
	case src.Table != nil && src.Filled < 2:
		fault = "there is only one column, and a target needs others to be predicted from; add them, or pass the right --delimiter"
	case src.Table != nil:
		return nil
	case a.Width == 0:
		fault = "there are no rows or no columns; give it some"
	case !a.Labelled && a.Classes:
		fault = "the images have no classes; put them in a sub-folder for each class, and name the folder above"
	case !a.Labelled && (images || a.Sparse):
		fault = "there are no labels; add them, or for an array pass their file as --target"
	case !a.Labelled && a.Width == 1:
		fault = "there is only one column; name the array of inputs, and pass the file of labels as --target"
	case a.Labelled && reading.Target != "" && !a.Targeted && reading.Target != labelName:
		fault = "the data comes with its labels; leave out --target"
	case images && len(reading.Ignore) > 0:
		fault = "images keep every pixel; leave out --ignore"
	case images && (NamesColumn(reading.Group) || NamesColumn(reading.Order)):
		fault = "images have no column for --group or --order; leave it out, and give the images to hold out as --test"
	case len(reading.Categories) > 0 && !categorisesLabel(src, reading):
		fault = "only a table of text can have --categories; leave it out, or save the data as CSV"
	default:
		return nil
	}
	return fmt.Errorf("%s: %s", src.Path, fault)
}

func categorisesLabel(src *input.Source, reading network.Reading) bool {
	return src.Array.Labelled && slices.Equal(reading.Categories, []string{labelName})
}

// withoutLabel leaves the flags that name columns. In a sparse file, a number
// is an index, which differs from a place once some are left out.
func withoutLabel(src *input.Source, reading network.Reading) network.Reading {
	reading.Ignore, reading.Numbers = slices.Clone(reading.Ignore), slices.Clone(reading.Numbers)
	if src.Array.Labelled {
		reading.Target, reading.Categories = "", nil
		reading.Numbers = slices.DeleteFunc(reading.Numbers, func(name string) bool { return name == labelName && !slices.Contains(src.Names, name) })
	}
	for _, references := range [][]string{reading.Ignore, reading.Numbers} {
		for i, reference := range references {
			if index, err := strconv.Atoi(reference); err == nil && src.Array.Gaps {
				references[i] = input.Numbered(index - 1)
			}
		}
	}
	return reading
}

// gatherer copies an array's values to a raw row from their places, less their columns' offsets.
type gatherer struct {
	path    string
	places  []int
	markers cell.Markers
	columns []network.Column
}

func newGatherer(path string, places []int, reading network.Reading, schema *network.Schema) gatherer {
	// A pixel may well equal the marker of a missing label.
	if holdsPixels(schema) {
		reading.Missing = nil
	}
	return gatherer{path, places, cell.NewMarkers(reading), schema.Columns}
}

// gather takes a place past the end of a sparse row for zero, and one that is absent for missing.
func (g *gatherer) gather(raw []float32, row input.Row) error {
	for i, place := range g.places {
		switch {
		case place == input.Absent:
			raw[i] = float32(math.NaN())
		case place >= len(row.Values):
			raw[i] = 0
		case len(g.markers) > 0 && g.markers.Has(row.Values[place]):
			raw[i] = float32(math.NaN())
		case row.Values[place] > math.MaxFloat32 || row.Values[place] < -math.MaxFloat32:
			return fmt.Errorf("%s: the value in row %d, column %d is infinite or too large; correct it, or make it NaN to mark it as missing", g.path, row.Line, place+1)
		case i < len(g.columns):
			raw[i] = float32(row.Values[place] - g.columns[i].Offset)
		default:
			raw[i] = float32(row.Values[place])
		}
	}
	return nil
}
