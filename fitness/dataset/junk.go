package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/tails"
	"github.com/coppice/coppice/network"
)

// clearJunk makes sentinels and wild cells missing, and gives their columns a
// fence so that a model does the same. Like the kind of a column, this is part
// of reading, and so looks at all the main rows.
func (s *Set) clearJunk() error {
	reading := s.recipe.Reading
	if reading.FirstRelease {
		return nil
	}
	for i := range s.schema.Columns {
		column := &s.schema.Columns[i]
		if s.schema.IsImage() || column.Kind != network.Number && column.Kind != network.Date || isAmong(&s.recipe, column.Name, reading.Numbers) {
			continue
		}
		cells := make([]float32, s.main.len())
		for row, raw := range s.main.floats {
			cells[row] = raw[i]
		}
		junk, found := findJunk(cells)
		if !found {
			continue
		}
		column.Fence.Low, column.Fence.High = junk.Fence()
		s.notes.addf("column %q %s; read as missing, unless you pass --numbers %s", column.Name, describeJunk(junk, cells, *column, s.place), cell.Argument(column.Name))
		for _, raw := range s.main.floats {
			if column.Fence.Excludes(raw[i]) {
				raw[i] = float32(math.NaN())
				s.missing[i]++
			}
		}
	}
	if s.schema.Task == network.Classify {
		return s.questionClasses()
	}
	kept, err := soundTargets(s.path, &s.main, &s.schema, &s.recipe, &s.notes)
	if len(kept) < s.main.len() && err == nil {
		s.keepRows(kept)
	}
	return err
}

func (s *Set) keepRows(kept []int32) {
	s.dropped += s.main.len() - len(kept)
	s.main.keep(kept)
	for _, c := range s.clues {
		c.Exact = subset(c.Exact, kept)
	}
	clear(s.missing)
	for _, raw := range s.main.floats {
		for i := range s.missing {
			if isMissing(raw[i]) {
				s.missing[i]++
			}
		}
	}
}

func isAmong(recipe *network.Split, column string, references []string) bool {
	names := recipe.Layout.Columns
	return slices.Contains(references, column) || len(names) > 0 && slices.ContainsFunc(references, func(reference string) bool {
		place, err := newIndex("", names).find("", strings.TrimSpace(reference))
		return err == nil && names[place] == column
	})
}

func findJunk(cells []float32) (tails.Junk, bool) {
	values := make([]float64, 0, len(cells))
	for _, value := range cells {
		if !isMissing(value) {
			values = append(values, float64(value))
		}
	}
	slices.Sort(values)
	return tails.FindJunk(values)
}

// soundTargets lists the rows of a regression whose target is not junk.
func soundTargets(path string, r *rows, schema *network.Schema, recipe *network.Split, notes *notes) ([]int32, error) {
	all, name := sequence[int32](r.len()), schema.Target
	if recipe.Reading.FirstRelease || schema.Task != network.Regress || isAmong(recipe, name, recipe.Reading.Numbers) {
		return all, nil
	}
	junk, found := findJunk(r.targets)
	// Zero beside a narrow band of values is a machine that was off, or a claim never made.
	if !found || slices.Contains(junk.Sentinels, float64(float32(-schema.TargetOffset))) {
		return all, nil
	}
	target := network.Column{Offset: schema.TargetOffset}
	described := describeJunk(junk, r.targets, target, func(row int) string { return r.place(row, recipe) })
	if junk.Doubtful {
		return nil, fmt.Errorf("%s: the target %s %s; pass --missing %s to drop those rows, or --numbers %s to keep them",
			path, cell.Quote(name), described, strings.Join(showAll(junk.Sentinels, target), ","), cell.Argument(name))
	}
	notes.addf("the target %q %s; those rows are dropped, unless you pass --numbers %s", name, described, cell.Argument(name))
	return slices.DeleteFunc(all, func(row int32) bool { return junk.Holds(float64(r.targets[row])) }), nil
}

// questionClasses asks about a class such as -999 beside 0 and 1.
func (s *Set) questionClasses() error {
	if isAmong(&s.recipe, s.schema.Target, s.recipe.Reading.Categories) || s.schema.IsImage() {
		return nil
	}
	var numbers []float64
	for _, class := range s.schema.Classes {
		number, err := strconv.ParseFloat(class, 64)
		if err != nil || math.IsNaN(number) {
			return nil
		}
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	junk, _ := tails.FindJunk(numbers)
	if len(junk.Sentinels) == 0 {
		return nil
	}
	return fmt.Errorf("%s: the target %s holds %s, which may be a class or mark a missing one; pass --missing %[3]s to drop those rows, or --categories %s to keep them",
		s.path, cell.Quote(s.schema.Target), strings.Join(showAll(junk.Sentinels, network.Column{}), ","), cell.Argument(s.schema.Target))
}
