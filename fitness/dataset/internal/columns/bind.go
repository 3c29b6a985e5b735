package columns

import (
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// binding says where a source has what a model needs.
type binding struct {
	// places has one for each value of the raw row, or input.Absent.
	places []int
	target int
}

// bind matches columns by name where both sides have names, and otherwise by position.
func (r *Reader) bind(src *input.Source) (b binding, err error) {
	if err := r.checkArray(src); err != nil {
		return b, err
	} else if src.Array.Sparse {
		return r.bindSparse(&src.Array), nil
	}
	if src.Signals != nil {
		return binding{split.Sequence[int](len(src.Names)), input.Absent}, nil
	}
	b.target = input.Absent
	switch {
	case src.Array.Labelled:
	case r.reading.Target != "":
		b.target, err = src.Find("--target", r.reading.Target)
		if err != nil {
			return b, err
		}
	case src.Named:
		b.target = src.ByName(r.schema.Target)
	}
	lacking := r.bindNames(src, &b)
	used := slices.ContainsFunc(b.places, func(place int) bool { return place != input.Absent })
	switch {
	case src.Named && len(b.places) > 0 && lacking == nil:
	case src.Named && !r.headless() && (used || !r.schema.IsImage()):
		return b, fmt.Errorf("%s: the model needs the column %s, which is not there; %s", src.Path, input.QuoteSome(lacking), src.Suggest(lacking[0]))
	default:
		b, err = r.bindPositions(src, b.target)
		if err != nil {
			return b, err
		}
	}
	if r.scoring && b.target == input.Absent && !src.Array.Labelled {
		return b, fmt.Errorf("%s: scoring needs the target %s, which is not there; add it, or name its column with --target", src.Path, cell.Quote(r.schema.Target))
	}
	return b, nil
}

func (r *Reader) bindNames(src *input.Source, b *binding) (lacking []string) {
	own := map[string]bool{r.schema.Target: true}
	for _, column := range r.schema.Columns {
		own[column.Name] = true
	}
	for _, column := range r.schema.Columns {
		place := src.ByName(column.Name)
		// A near match must not be another column's exact one.
		if column.Kind == network.Unused || place != input.Absent && src.Names[place] != column.Name && own[src.Names[place]] {
			place = input.Absent
		}
		if place == input.Absent && column.Kind != network.Unused {
			lacking = append(lacking, column.Name)
		}
		b.places = append(b.places, place)
	}
	return lacking
}

// headless reports whether the model's columns had no names.
func (r *Reader) headless() bool {
	names := r.recipe.Layout.Columns
	if len(names) == 0 {
		return len(r.schema.Columns) == 0
	}
	last := names[len(names)-1]
	return last == input.Numbered(len(names)-1) && names[0] == input.Numbered(0) || names[0] == input.Numbered(-1)
}

// inputPlaces returns where the raw row's columns stood among all but the
// target, how many those were, and where the target stood.
func (r *Reader) inputPlaces() (places []int, width, target int) {
	target = slices.Index(r.recipe.Layout.Columns, r.schema.Target)
	others := slices.DeleteFunc(slices.Clone(r.recipe.Layout.Columns), func(name string) bool { return name == r.schema.Target })
	x := input.NewIndex("", others)
	for _, column := range r.schema.Columns {
		if place := x.ByName(column.Name); place != input.Absent && others[place] == column.Name {
			places = append(places, place)
		}
	}
	if len(places) != r.schema.RawWidth() {
		return split.Sequence[int](r.schema.RawWidth()), r.schema.RawWidth(), input.Absent
	}
	return places, len(others), target
}

// bindPositions accepts the columns that the model was trained from, with or
// without the target, or else just those of its raw row.
func (r *Reader) bindPositions(src *input.Source, target int) (binding, error) {
	ignored, err := src.FindAll("--ignore", r.reading.Ignore)
	if err != nil {
		return binding{}, err
	}
	places, width, targetWas := r.inputPlaces()
	var found []binding
	for _, columns := range slices.Compact([]int{len(src.Names), src.Filled}) {
		b := binding{places: slices.Clone(places), target: target}
		free := slices.DeleteFunc(split.Sequence[int](columns), func(place int) bool { return place == target || slices.Contains(ignored, place) })
		if len(free) == width+1 && target == input.Absent && !src.Array.Labelled {
			at := targetWas
			if at == input.Absent {
				at = r.targetEnd(src, free)
			}
			b.target = free[at]
			free = slices.Delete(free, at, at+1)
		} else if len(free) != width {
			if len(free) != len(places) {
				continue
			}
			b.places = split.Sequence[int](len(places))
		}
		for i, place := range b.places {
			b.places[i] = free[place]
		}
		found = append(found, b)
	}
	switch {
	case len(found) == 0:
		return binding{}, fmt.Errorf("%s: a row has %d values, but the model reads %d, and the target may be added; give it the columns that it was trained on, or --ignore the others",
			src.Path, src.Filled, width)
	case len(found) > 1 && !slices.Equal(found[0].places, found[1].places):
		return binding{}, fmt.Errorf("%s: the last column is empty, so it is unclear whether the target is there; add a header, or remove the trailing delimiters", src.Path)
	}
	return found[0], nil
}

// targetEnd finds the target when the model's own data had it apart: it is
// the last column, unless only the first looks like the model's classes.
func (r *Reader) targetEnd(src *input.Source, free []int) int {
	classes := func(place int) int {
		sample := src.Sample(place, r.style.IsMissing)
		parser := r.targetParser(new(cell.Style), sample)
		for _, entry := range sample.Entries {
			if class, err := parser.Parse(entry.Text); err != nil || class == cell.Unseen {
				return 0
			}
		}
		return len(sample.Entries)
	}
	if last := len(free) - 1; r.schema.Task == network.Regress || classes(free[last]) >= classes(free[0]) {
		return last
	}
	return 0
}
