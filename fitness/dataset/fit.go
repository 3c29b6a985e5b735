package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

// maxCategories bounds the inputs of one column. Rarer categories are treated
// like those never seen.
const maxCategories = 100

// fit completes the schema from the training rows, and says what it left out.
func (s *Set) fit(train []int32) (schema network.Schema, notes notes, err error) {
	schema = s.schema
	if schema.Task == network.Regress {
		var target moments
		for _, row := range train {
			target.add(s.main.targets[row])
		}
		schema.TargetMean, schema.TargetSpread = float32(target.mean()), float32(target.spread())
		if schema.TargetSpread == 0 {
			return schema, nil, fmt.Errorf("%s: the target %q is the same in all training rows; add rows or pass another --target", s.path, schema.Target)
		}
	}
	varies := false
	if schema.IsImage() {
		brightest := s.main.largest(train)
		schema.PixelScale, varies = 1/brightest, brightest >= smallestSpread
	} else {
		schema.Columns, notes = s.fitColumns(train)
		varies = len(schema.Encodings()) > 0
	}
	if !varies {
		return schema, nil, fmt.Errorf("%s: no column varies among the training rows, so there is nothing to learn from; check --target and --ignore", s.path)
	}
	return schema, notes, nil
}

// smallestSpread keeps a scale, which is the inverse of a spread, finite.
const smallestSpread = 1e-37

func (s *Set) fitColumns(train []int32) (columns []network.Column, notes notes) {
	columns = slices.Clone(s.schema.Columns)
	stats := make([]moments, len(columns))
	counts := make([][]int, len(columns))
	for i, column := range columns {
		counts[i] = make([]int, len(column.Categories))
	}
	for _, row := range train {
		for i, value := range s.main.floats[row] {
			if isMissing(value) {
				continue
			}
			stats[i].add(value)
			if len(counts[i]) > 0 {
				counts[i][int(value)]++
			}
		}
	}
	for i := range columns {
		column, stat := &columns[i], &stats[i]
		if column.Kind == network.Unused {
			continue
		}
		constant := stat.spread() < smallestSpread
		column.MarksMissing = stat.count > 0 && stat.count < len(train)
		switch {
		case constant && !column.MarksMissing:
			*column = network.Column{Name: column.Name, Kind: network.Unused}
			notes.leaveOut(column.Name, "constant in the training rows")
		case column.Kind == network.Category:
			column.Categories = commonest(column.Categories, counts[i])
			if len(column.Categories) > maxCategories {
				notes.addf("column %q has %d categories: the commonest %d are used", column.Name, len(column.Categories), maxCategories)
				column.Categories = column.Categories[:maxCategories]
			}
			slices.Sort(column.Categories)
		case constant:
			column.Mean, column.Scale = float32(stat.mean()), 1
		default:
			column.Mean, column.Scale = float32(stat.mean()), float32(1/stat.spread())
		}
	}
	return columns, notes
}

// commonest lists the categories that occur, the most frequent first.
func commonest(categories []string, counts []int) []string {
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

// largest is the greatest magnitude in the chosen rows.
func (r *rows) largest(chosen []int32) float32 {
	var largest float32
	for _, row := range chosen {
		if r.bytes != nil {
			if largest = max(largest, float32(slices.Max(r.bytes[row]))); largest == math.MaxUint8 {
				break
			}
			continue
		}
		for _, value := range r.floats[row] {
			if !isMissing(value) {
				largest = max(largest, value, -value)
			}
		}
	}
	return largest
}

// moments sums values relative to the first, which keeps the spread exact for
// a constant and accurate far from zero.
type moments struct {
	count               int
	first, sum, squares float64
}

func (m *moments) add(value float32) {
	if m.count == 0 {
		m.first = float64(value)
	}
	offset := float64(value) - m.first
	m.count++
	m.sum += offset
	// The conversion forbids a fused multiply-add, which only some processors would use.
	m.squares += float64(offset * offset)
}

func (m *moments) mean() float64 { return m.first + m.sum/float64(m.count) }

func (m *moments) spread() float64 {
	if m.count == 0 {
		return 0
	}
	n := float64(m.count)
	return math.Sqrt(max(m.squares-m.sum*m.sum/n, 0) / n)
}
