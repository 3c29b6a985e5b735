package columns

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/network"
)

// noteNumberedTarget says which column a number was taken for, where names are numbers too.
func (t *Table) noteNumberedTarget(names []string) {
	given, target := t.Recipe.Reading.Target, t.roles.target
	number, err := strconv.Atoi(given)
	switch {
	case err != nil || target == input.Absent:
	case names[target] == given && number != target+1:
		t.Notes.Addf("--target %s is taken as a name: the target is the column headed %s, which is number %d from the left", given, cell.Quote(given), target+1)
	case names[target] != given && slices.ContainsFunc(names, input.IsPlace):
		t.Notes.Addf("--target %s is taken as a place: the target is number %d from the left, headed %s", given, number, cell.Quote(names[target]))
	}
}

// questionLastColumn stops where the last column became the target for want of
// a header, but looks like its neighbour while the first alone looks like classes.
func (t *Table) questionLastColumn(target *column) error {
	r, reading, width := t.roles, t.Recipe.Reading, t.Schema.RawWidth()
	if r.target == input.Absent || reading.Target != "" || reading.Task != "" || reading.FirstRelease || width < 2 {
		return nil
	}
	first, neighbour, last := t.outline(0), t.outline(width-1), t.outlineOfTarget(target)
	if !first.likeClasses() || !last.resembles(neighbour) || r.forced[r.kept[0]] != "" {
		return nil
	}
	// Beside words, a few small numbers are no rival, unless they are the last column's two.
	rivals := func(other outline) bool { return other.words || !first.words && other.likeClasses() }
	if rivals(last) || last.likeClasses() && len(last.counts) == 2 {
		return nil
	}
	for i := 1; i < width; i++ {
		if rivals(t.outline(i)) {
			return nil
		}
	}
	return fmt.Errorf("%s: there is no header, and the first column looks like classes while the last looks like its neighbours; pass --target %d to predict the first, or --target %d for the last",
		t.Path, r.kept[0]+1, r.target+1)
}

// outline is a sample of a column.
type outline struct {
	// values are in order, without the missing.
	values []float64
	counts map[float64]int
	// words says that the values only number its categories.
	words, fractions bool
}

func (t *Table) newOutline(words bool, value func(row int) float64) outline {
	const enoughRows = 2000
	o := outline{words: words, counts: map[float64]int{}}
	for row := 0; row < t.Len(); row += 1 + t.Len()/enoughRows {
		if v := value(row); !math.IsNaN(v) {
			o.values, o.fractions = append(o.values, v), o.fractions || v != math.Trunc(v)
			o.counts[v]++
		}
	}
	slices.Sort(o.values)
	return o
}

func (t *Table) outline(column int) outline {
	words := column < len(t.Schema.Columns) && t.Schema.Columns[column].Kind == network.Category
	return t.newOutline(words, func(row int) float64 { return float64(t.At(int32(row), column)) })
}

// outlineOfTarget gives classes that are numbers their values back.
func (t *Table) outlineOfTarget(target *column) outline {
	numbers := make([]float64, len(target.Categories))
	for class, name := range target.Categories {
		var err error
		numbers[class], err = strconv.ParseFloat(name, 64)
		if err != nil {
			return outline{words: true}
		}
	}
	return t.newOutline(false, func(row int) float64 {
		if target.Kind == network.Category {
			return numbers[int(t.Targets[row])]
		}
		return float64(t.Targets[row])
	})
}

// likeClasses reports whether a column has a few whole values, of which most
// repeat and none fills nearly all rows, as black does at the edge of an image.
func (o outline) likeClasses() bool {
	const mostClasses = 100
	repeated, commonest := 0, 0
	for _, count := range o.counts {
		commonest = max(commonest, count)
		if count > 2 {
			repeated++
		}
	}
	classes := len(o.counts)
	if o.fractions || classes > mostClasses || 4*repeated < 3*classes || 10*commonest >= 9*len(o.values) {
		return false
	}
	// Many codes follow one another, where measurements leave gaps.
	return classes <= fewClasses || o.values[len(o.values)-1]-o.values[0] < float64(classes)
}

// resembles reports whether two columns could be the same measurement.
func (o outline) resembles(other outline) bool {
	if o.words || other.words || o.fractions != other.fractions || len(o.values) == 0 || len(other.values) == 0 {
		return false
	}
	return o.surrounds(other) && other.surrounds(o)
}

// surrounds reports whether the other's middle half lies within this one's range, or near it.
func (o outline) surrounds(other outline) bool {
	low, high := o.values[0], o.values[len(o.values)-1]
	margin, quarter := (high-low)/4, len(other.values)/4
	return other.values[quarter] >= low-margin && other.values[len(other.values)-1-quarter] <= high+margin
}
