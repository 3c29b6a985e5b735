package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/tails"
	"github.com/coppice/coppice/network"
)

const (
	// maxCategories of a column have an input each. Rarer ones, up to maxCoded,
	// show only in a code, and the rest are treated like those never seen.
	maxCategories, maxCoded = 100, 1000
	// In a table of more than narrowColumns, or a very long one, a logarithm replaces the straight scale instead of joining it.
	narrowColumns = 100
)

// fit completes the schema from the training rows, and says what it left out.
func (s *Set) fit(train []int32) (schema network.Schema, notes notes, err error) {
	schema = s.schema
	if schema.Task == network.Regress {
		targets := make([]float64, len(train))
		for i, row := range train {
			targets[i] = float64(s.main.targets[row])
		}
		target := tails.MomentsOf(targets)
		schema.TargetMean, schema.TargetSpread = float32(target.Mean()), float32(target.Spread())
		if schema.TargetSpread == 0 {
			return schema, nil, fmt.Errorf("%s: the target %q is the same in all training rows; add rows or pass another --target", s.path, schema.Target)
		}
	}
	if schema.IsImage() {
		return s.fitPixels(schema, train)
	}
	schema.Columns, schema.Clipped = slices.Clone(schema.Columns), !s.recipe.Reading.FirstRelease
	values := make([]float64, 0, len(train))
	for i := range schema.Columns {
		column := &schema.Columns[i]
		if column.Kind == network.Unused {
			continue
		}
		values = s.main.appendPresent(values[:0], i, train)
		column.MarksMissing = len(values) > 0 && len(values) < len(train)
		s.fitColumn(column, values, &notes)
	}
	if schema.Inputs() == 0 {
		return schema, nil, s.errNothingVaries()
	}
	return schema, notes, nil
}

func (s *Set) errNothingVaries() error {
	return fmt.Errorf("%s: no column varies among the training rows, so there is nothing to learn from; check --target and --ignore", s.path)
}

// appendPresent appends a column's values in the chosen rows, but for the missing.
func (r *rows) appendPresent(values []float64, column int, chosen []int32) []float64 {
	for _, row := range chosen {
		if value := r.floats[row][column]; !isMissing(value) {
			values = append(values, float64(value))
		}
	}
	return values
}

func (s *Set) fitColumn(column *network.Column, values []float64, notes *notes) {
	moments := tails.MomentsOf(values)
	switch constant := moments.Spread() < tails.SmallestSpread; {
	case constant && !column.MarksMissing:
		*column = network.Column{Name: column.Name, Kind: network.Unused}
		notes.leaveOut(column.Name, "constant in the training rows")
	case column.Kind == network.Category:
		s.fitCategories(column, values)
	case constant:
		column.Mean, column.Scale = float32(moments.Mean()), 1
	case s.recipe.Reading.FirstRelease:
		column.Mean, column.Scale = float32(moments.Mean()), float32(1/moments.Spread())
	default:
		straight := network.Scaling{Mean: float32(moments.Mean()), Scale: float32(moments.BoundedScale())}
		column.Mean, column.Scale = straight.Mean, straight.Scale
		logged, log, heavy := tails.FitLog(values)
		if !heavy {
			return
		}
		// The integer export has to tell a value at the fence from one past it.
		for _, limit := range []float32{column.Fence.Low, column.Fence.High} {
			if size := max(limit, -limit); size < math.MaxFloat32 {
				log.Largest = max(log.Largest, size)
			}
		}
		column.Mean, column.Scale, column.Log = logged.Mean, logged.Scale, log
		if len(s.schema.Columns) <= narrowColumns && s.values() <= derivedValues {
			column.Straight = straight
		}
	}
}

func (s *Set) fitCategories(column *network.Column, values []float64) {
	names := commonest(column.Categories, values)
	own := min(len(names), maxCategories)
	column.Categories = names[:own]
	if !s.recipe.Reading.FirstRelease {
		column.Categories = names[:min(len(names), maxCoded)]
		column.Rare = len(column.Categories) - own
	}
	slices.Sort(column.Categories[:own])
}

// commonest lists the categories that occur, the most frequent first.
func commonest(categories []string, values []float64) []string {
	counts := make([]int, len(categories))
	for _, value := range values {
		counts[int(value)]++
	}
	order := slices.DeleteFunc(sequence[int32](len(categories)), func(i int32) bool { return counts[i] == 0 })
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(categories[a], categories[b]))
	})
	names := make([]string, len(order))
	for i, category := range order {
		names[i] = categories[category]
	}
	return names
}
