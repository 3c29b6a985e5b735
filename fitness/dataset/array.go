package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// labelName is the target's name where the labels come apart from the columns.
const labelName = "label"

func arrayNames(a *arrays.Source, width int) []string {
	if a.Gaps {
		names := make([]string, width)
		for place, index := range a.Indices {
			names[place] = numbered(index - 1)
		}
		return names
	}
	if !a.ZeroBased {
		return nameColumns(a.Names, width)
	}
	return append([]string{numbered(-1)}, nameColumns(nil, width-1)...)
}

func (s *Set) readArray(a *arrays.Source, reading Reading) error {
	s.path, s.notes = a.Path, a.Notes
	if a.Labelled && slices.Equal(reading.Categories, []string{labelName}) {
		a.Classes, reading.Categories = true, nil
	}
	if a.Labelled && !slices.Contains(a.Names, labelName) {
		reading.Numbers = slices.DeleteFunc(slices.Clone(reading.Numbers), func(name string) bool { return name == labelName })
	}
	width := a.Width
	if a.Sparse {
		width = max(width, s.schema.Shape.Len())
	}
	names := arrayNames(a, width)
	r, err := arrayRoles(a, names, reading)
	if err != nil {
		return err
	}
	if !s.schema.IsImage() {
		s.schema.Shape = a.Shape
	} else if s.schema.Shape.Len() != len(r.kept) {
		return errShape(a.Path, s.schema.Shape, len(r.kept))
	}
	if !s.schema.IsImage() || len(r.kept) < len(names) {
		s.recipe.Layout.Columns = names
		for _, place := range r.kept {
			s.schema.Columns = append(s.schema.Columns, network.Column{Name: names[place], Kind: network.Number})
		}
		s.missing = make([]int, len(r.kept))
	}
	labels, err := labelCollector(a, names, r, reading)
	if err != nil {
		return err
	}
	labels.images = s.schema.IsImage()
	raw, markers := make([]float32, len(r.kept)), inputMarkers(reading, &s.schema)
	s.roles, s.clues = r, newClues(names, r)
	lost := make([]lostDigits, len(s.missing))
	err = a.Each(func(row arrays.Row) error {
		kept := len(labels.rows)
		if err := labels.add([]string{labelOf(row, r.target)}, row.Line); err != nil || len(labels.rows) == kept {
			return err
		}
		if err := source.CheckSize(len(labels.rows), len(raw)); err != nil {
			return source.Wrap(a.Path, err)
		}
		if err := gather(raw, a, row, r.kept, markers, nil); err != nil {
			return err
		}
		for i := range s.missing {
			if isMissing(raw[i]) {
				s.missing[i]++
			} else if r.kept[i] < len(row.Values) {
				lost[i].round(len(labels.rows)-1, row.Values[r.kept[i]])
			}
		}
		s.main.add(raw, s.schema.IsImage())
		s.clues.addValues(row.Values)
		return nil
	})
	if err != nil {
		return err
	}
	labelled, err := labels.finish()
	if err != nil {
		return err
	}
	for i := 0; i < len(lost) && !s.schema.IsImage() && !reading.FirstRelease; i++ {
		s.schema.Columns[i].Offset = lost[i].takeOffset(s.main.floats, i)
	}
	s.main.lines = labelled.lines
	s.main.targets, s.dropped, s.notes = labelled.targets, labels.dropped, slices.Concat(s.notes, labels.notes)
	if r.target != absent {
		if err := s.questionLastColumn(labels.target(), r); err != nil {
			return err
		}
	}
	if err := s.adoptTarget(labels.target()); err != nil {
		return err
	}
	if !s.schema.IsImage() {
		s.leaveOutRowNumbers(r)
	}
	return nil
}

func arrayRoles(a *arrays.Source, names []string, reading Reading) (roles, error) {
	switch {
	case a.Width == 0:
		return roles{}, fmt.Errorf("%s: there are no rows or no columns; give it some", a.Path)
	case !a.Labelled && a.Classes:
		return roles{}, fmt.Errorf("%s: the images have no classes; put them in a sub-folder for each class, and name the folder above", a.Path)
	case !a.Labelled && (a.Shape.Len() > 0 || a.Sparse):
		return roles{}, fmt.Errorf("%s: there are no labels; add them, or for an array pass their file as --target", a.Path)
	case !a.Labelled && a.Width == 1:
		return roles{}, fmt.Errorf("%s: there is only one column; name the array of inputs, and pass the file of labels as --target", a.Path)
	case a.Labelled && reading.Target != "" && !a.Targeted && reading.Target != labelName:
		return roles{}, fmt.Errorf("%s: the data comes with its labels; leave out --target", a.Path)
	case a.Shape.Len() > 0 && len(reading.Ignore) > 0:
		return roles{}, fmt.Errorf("%s: images keep every pixel; leave out --ignore", a.Path)
	case a.Shape.Len() > 0 && slices.ContainsFunc([]string{reading.Group, reading.Order}, namesColumn):
		return roles{}, fmt.Errorf("%s: images have no column for --group or --order; leave it out, and give the images to hold out as --test", a.Path)
	case len(reading.Categories) > 0:
		return roles{}, fmt.Errorf("%s: only a table of text can have --categories; leave it out, or save the data as CSV", a.Path)
	}
	if a.Labelled {
		reading.Target = ""
	}
	if a.Gaps {
		reading.Ignore, reading.Numbers = asIndices(reading.Ignore), asIndices(reading.Numbers)
	}
	return assignRoles(newIndex(a.Path, names), reading, func(candidates []int) (int, error) {
		if a.Labelled {
			return absent, nil
		}
		return candidates[len(candidates)-1], nil
	})
}

// asIndices makes numbers mean a sparse file's indices, which differ from places once some are left out.
func asIndices(references []string) (names []string) {
	for _, reference := range references {
		if index, err := strconv.Atoi(reference); err == nil {
			reference = numbered(index - 1)
		}
		names = append(names, reference)
	}
	return names
}

// labelCollector reads labels as a table of one column.
func labelCollector(a *arrays.Source, names []string, r roles, reading Reading) (*collector, error) {
	name, alone := labelName, roles{forced: map[int]network.Kind{}}
	if r.target != absent {
		name = names[r.target]
	}
	for r.target == absent && slices.Contains(names, name) {
		name += "_"
	}
	if a.Classes && reading.Task != network.Regress {
		alone.forced[0], reading.Task = network.Category, network.Classify
	}
	reading.Decimal = "point"
	style, err := cell.NewStyle(reading, "", network.Layout{})
	if err != nil {
		return nil, err
	}
	c := newCollector(a.Path, style, reading, []string{name}, alone)
	if alone.forced[0] == network.Category {
		c.target().style = style.Literal()
	}
	if r.target != absent && reading.Target == "" {
		c.notes.addf("there are no labels apart, so the target is the last column, number %d", r.target+1)
	}
	return c, nil
}

func labelOf(row arrays.Row, target int) string {
	if target == absent {
		return row.Label
	}
	value, bits := row.Values[target], 64
	if float64(float32(value)) == value {
		bits = 32
	}
	return strconv.FormatFloat(value, 'f', -1, bits)
}

// inputMarkers spares pixels, which may well equal the marker of a missing label.
func inputMarkers(reading Reading, schema *network.Schema) cell.Markers {
	if schema.IsImage() {
		return nil
	}
	return cell.NewMarkers(reading)
}

// gather copies values to a raw row from their places, less their columns' offsets. One past the end of a
// sparse row is zero, and one that is absent is missing.
func gather(raw []float32, a *arrays.Source, row arrays.Row, places []int, markers cell.Markers, columns []network.Column) error {
	for i, place := range places {
		switch {
		case place == absent:
			raw[i] = float32(math.NaN())
		case place >= len(row.Values):
			raw[i] = 0
		case len(markers) > 0 && markers.Has(row.Values[place]):
			raw[i] = float32(math.NaN())
		case row.Values[place] > math.MaxFloat32 || row.Values[place] < -math.MaxFloat32:
			return fmt.Errorf("%s: the value in row %d, column %d is infinite or too large; correct it, or make it NaN to mark it as missing", a.Path, row.Line, place+1)
		case i < len(columns):
			raw[i] = float32(row.Values[place] - columns[i].Offset)
		default:
			raw[i] = float32(row.Values[place])
		}
	}
	return nil
}
