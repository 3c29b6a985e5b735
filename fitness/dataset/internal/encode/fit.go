package encode

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/columns"
	"github.com/coppice/coppice/fitness/dataset/internal/parallel"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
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

type fitter struct{ *columns.Table }

// fit completes the schema from the training rows, and says what it left out.
func (f fitter) fit(train []int32) (schema network.Schema, notes columns.Notes, err error) {
	schema = f.Schema
	if schema.Task == network.Regress {
		targets := make([]float64, len(train))
		for i, row := range train {
			targets[i] = float64(f.Targets[row])
		}
		target := tails.MomentsOf(targets)
		schema.TargetMean, schema.TargetSpread = float32(target.Mean()), float32(target.Spread())
		if schema.TargetSpread == 0 {
			return schema, nil, fmt.Errorf("%s: the target %q is the same in all training rows; add rows or pass another --target", f.Path, schema.Target)
		}
	}
	if schema.IsSignal() {
		return f.fitChannels(schema, train)
	} else if schema.IsImage() {
		return f.fitPixels(schema, train)
	}
	schema.Columns, schema.Clipped = slices.Clone(schema.Columns), !f.Recipe.Reading.FirstRelease
	var used []int
	for i, column := range schema.Columns {
		if column.Kind != network.Unused {
			used = append(used, i)
		}
	}
	rows, said := make([][]float32, len(train)), make([]columns.Notes, len(schema.Columns))
	for i, row := range train {
		rows[i] = f.Floats[row]
	}
	parallel.EachColumn(rows, used, func(i int, cells []float32) {
		values := columns.Present(cells)
		schema.Columns[i].MarksMissing = len(values) > 0 && len(values) < len(train)
		f.fitColumn(&schema.Columns[i], values, &said[i])
	})
	notes = slices.Concat(said...)
	if schema.Inputs() == 0 {
		return schema, nil, f.errNothingVaries()
	}
	return schema, notes, nil
}

func (f fitter) errNothingVaries() error {
	return fmt.Errorf("%s: no column varies among the training rows, so there is nothing to learn from; check --target and --ignore", f.Path)
}

func (f fitter) fitColumn(column *network.Column, values []float64, notes *columns.Notes) {
	moments := tails.MomentsOf(values)
	switch constant := moments.Spread() < tails.SmallestSpread; {
	case constant && !column.MarksMissing:
		*column = network.Column{Name: column.Name, Kind: network.Unused}
		notes.LeaveOut(column.Name, "constant in the training rows")
	case column.Kind == network.Category:
		f.fitCategories(column, values)
	case constant:
		column.Mean, column.Scale = float32(moments.Mean()), 1
	case f.Recipe.Reading.FirstRelease:
		column.Mean, column.Scale = float32(moments.Mean()), float32(1/moments.Spread())
	default:
		straight := network.Scaling{Mean: float32(moments.Mean()), Scale: float32(moments.BoundedScale())}
		column.Mean, column.Scale = straight.Mean, straight.Scale
		logged, log, heavy := tails.FitLog(values, moments)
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
		if len(f.Schema.Columns) <= narrowColumns && f.Values() <= derivedValues {
			column.Straight = straight
		}
	}
}

func (f fitter) fitCategories(column *network.Column, values []float64) {
	names := commonest(column.Categories, values)
	own := min(len(names), maxCategories)
	column.Categories = names[:own]
	if !f.Recipe.Reading.FirstRelease {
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
	order := slices.DeleteFunc(split.Sequence[int32](len(categories)), func(i int32) bool { return counts[i] == 0 })
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(categories[a], categories[b]))
	})
	names := make([]string, len(order))
	for i, category := range order {
		names[i] = categories[category]
	}
	return names
}
