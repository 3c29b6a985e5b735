package dataset

import (
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/network"
)

// binding says where a source has what a model needs.
type binding struct {
	// places has one for each value of the raw row, or absent.
	places []int
	target int
}

// offer is what a source has.
type offer struct {
	index
	// named is false if the columns are only numbered.
	named bool
	// filled is the width without columns that may be the work of trailing delimiters.
	filled int
	// labelled says that the target comes apart from the columns.
	labelled bool
	// sample tallies a column's first cells.
	sample func(place int) *cell.Tally
}

// bind matches columns by name where both sides have names, and otherwise by position.
func (r *rereader) bind(o offer) (b binding, err error) {
	b.target = absent
	switch {
	case o.labelled:
	case r.reading.Target != "":
		b.target, err = o.find("--target", r.reading.Target)
		if err != nil {
			return b, err
		}
	case o.named:
		b.target = o.byName(r.schema.Target)
	}
	lacking := r.bindNames(o, &b)
	used := slices.ContainsFunc(b.places, func(place int) bool { return place != absent })
	switch {
	case o.named && len(b.places) > 0 && lacking == nil:
	case o.named && !r.headless() && (used || !r.schema.IsImage()):
		return b, fmt.Errorf("%s: the model needs the column %s, which is not there; %s", o.path, quoteSome(lacking), o.suggest(lacking[0]))
	default:
		b, err = r.bindPositions(o, b.target)
		if err != nil {
			return b, err
		}
	}
	if r.scoring && b.target == absent && !o.labelled {
		return b, fmt.Errorf("%s: scoring needs the target %s, which is not there; add it, or name its column with --target", o.path, cell.Quote(r.schema.Target))
	}
	return b, nil
}

func (r *rereader) bindNames(o offer, b *binding) (lacking []string) {
	own := map[string]bool{r.schema.Target: true}
	for _, column := range r.schema.Columns {
		own[column.Name] = true
	}
	for _, column := range r.schema.Columns {
		place := o.byName(column.Name)
		// A near match must not be another column's exact one.
		if column.Kind == network.Unused || place != absent && o.names[place] != column.Name && own[o.names[place]] {
			place = absent
		}
		if place == absent && column.Kind != network.Unused {
			lacking = append(lacking, column.Name)
		}
		b.places = append(b.places, place)
	}
	return lacking
}

// headless reports whether the model's columns had no names.
func (r *rereader) headless() bool {
	names := r.split.Layout.Columns
	if len(names) == 0 {
		return len(r.schema.Columns) == 0
	}
	last := names[len(names)-1]
	return last == numbered(len(names)-1) && names[0] == numbered(0) || names[0] == numbered(-1)
}

// inputPlaces returns where the raw row's columns stood among all but the
// target, how many those were, and where the target stood.
func (r *rereader) inputPlaces() (places []int, width, target int) {
	target = slices.Index(r.split.Layout.Columns, r.schema.Target)
	others := slices.DeleteFunc(slices.Clone(r.split.Layout.Columns), func(name string) bool { return name == r.schema.Target })
	x := newIndex("", others)
	for _, column := range r.schema.Columns {
		if place, ok := x.exact[column.Name]; ok {
			places = append(places, place)
		}
	}
	if len(places) != r.schema.RawWidth() {
		return sequence[int](r.schema.RawWidth()), r.schema.RawWidth(), absent
	}
	return places, len(others), target
}

// bindPositions accepts the columns that the model was trained from, with or
// without the target, or else just those of its raw row.
func (r *rereader) bindPositions(o offer, target int) (binding, error) {
	ignored, err := o.findAll("--ignore", r.reading.Ignore)
	if err != nil {
		return binding{}, err
	}
	places, width, targetWas := r.inputPlaces()
	var found []binding
	for _, columns := range slices.Compact([]int{len(o.names), o.filled}) {
		b := binding{places: slices.Clone(places), target: target}
		free := slices.DeleteFunc(sequence[int](columns), func(place int) bool { return place == target || slices.Contains(ignored, place) })
		if len(free) == width+1 && target == absent && !o.labelled {
			at := targetWas
			if at == absent {
				at = r.targetEnd(o, free)
			}
			b.target = free[at]
			free = slices.Delete(free, at, at+1)
		} else if len(free) != width {
			if len(free) != len(places) {
				continue
			}
			b.places = sequence[int](len(places))
		}
		for i, place := range b.places {
			b.places[i] = free[place]
		}
		found = append(found, b)
	}
	switch {
	case len(found) == 0:
		return binding{}, fmt.Errorf("%s: a row has %d values, but the model reads %d, and the target may be added; give it the columns that it was trained on, or --ignore the others",
			o.path, o.filled, width)
	case len(found) > 1 && !slices.Equal(found[0].places, found[1].places):
		return binding{}, fmt.Errorf("%s: the last column is empty, so it is unclear whether the target is there; add a header, or remove the trailing delimiters", o.path)
	}
	return found[0], nil
}

// targetEnd finds the target when the model's own data had it apart: it is
// the last column, unless only the first looks like the model's classes.
func (r *rereader) targetEnd(o offer, free []int) int {
	classes := func(place int) int {
		sample := o.sample(place)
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
