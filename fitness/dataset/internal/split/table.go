package split

import (
	"math"

	"github.com/coppice/coppice/network"
)

// Table is what the split knows of the rows that it divides.
type Table struct {
	// Path is what errors call the data.
	Path string
	// Targets are values, or indices below Classes if that is not 0.
	Targets []float32
	Classes int
	Images  bool
	// Columns are all but the target: first the raw row's, in order, and then any that are ignored.
	Columns []Column
	// Raw returns a value of a raw row.
	Raw func(row int32, column int) float32
	// Starts is set if the rows are windows, and marks those that begin a recording. A window shares
	// samples with the next Overlap of its recording. InOrder asks for the last to be held out.
	Starts  []bool
	Overlap int
	InOrder bool
	// HeldOut lists the sides to fill, in order: those that were not given apart.
	HeldOut []Side
}

// Column is one column of a Table.
type Column struct {
	Name string
	// Named is false if the name is only a number.
	Named bool
	// Kind is what the cells hold, and Forced any kind that the user gave.
	Kind, Forced network.Kind
	// Input is false for a column that is ignored or left out.
	Input bool
	// Exact replaces the raw rows' values, where those are absent or cannot tell
	// long identifiers apart. Texts are then some of its distinct cells.
	Exact []float64
	Texts []string
}

// Side is where a row goes.
type Side uint8

// The sides. A row in a gap is on none of the three.
const (
	Train Side = iota
	Validation
	Test
	inGap
)

func (s Side) String() string { return [...]string{"training", "validation", "test", "gap"}[s] }

func (t *Table) len() int { return len(t.Targets) }

func (t *Table) value(row int32, column int) float64 {
	if exact := t.Columns[column].Exact; exact != nil {
		return exact[row]
	}
	return float64(t.Raw(row, column))
}

// class is 0 throughout a regression.
func (t *Table) class(row int32) int {
	if t.Classes == 0 {
		return 0
	}
	return int(t.Targets[row])
}

func (t *Table) countClasses(rows []int32) []int {
	counts := make([]int, max(t.Classes, 1))
	for _, row := range rows {
		counts[t.class(row)]++
	}
	return counts
}

func (t *Table) byClass(rows []int32) [][]int32 {
	classes := make([][]int32, max(t.Classes, 1))
	for _, row := range rows {
		classes[t.class(row)] = append(classes[t.class(row)], row)
	}
	return classes
}

// gather lists the rows that share each value, in the order first met. Missing cells are one value.
func gather(rows []int32, value func(row int32) float64) (groups [][]int32) {
	groupOf := map[float64]int{}
	for _, row := range rows {
		key := value(row)
		if math.IsNaN(key) {
			key = math.Inf(1)
		}
		group, seen := groupOf[key]
		if !seen {
			group = len(groups)
			groupOf[key], groups = group, append(groups, nil)
		}
		groups[group] = append(groups[group], row)
	}
	return groups
}

// Number gives each of some rows the number of its group, counting from 0.
func Number(rows []int32, group func(row int32) float64) []int32 {
	return unitsOf(len(rows), gather(Sequence[int32](len(rows)), func(place int32) float64 { return group(rows[place]) }))
}

// Sequence counts from 0 to n−1.
func Sequence[T int | int32](n int) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = T(i)
	}
	return items
}
