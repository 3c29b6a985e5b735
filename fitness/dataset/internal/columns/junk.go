package columns

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/parallel"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/fitness/dataset/internal/tails"
	"github.com/coppice/coppice/network"
)

// clearJunk makes sentinels and wild cells missing, and gives their columns a
// fence so that a model does the same. Like the kind of a column, this is part
// of reading, and so looks at all the main rows.
func (t *Table) clearJunk() error {
	reading := t.Recipe.Reading
	if reading.FirstRelease {
		return nil
	}
	var measured []int
	for i, column := range t.Schema.Columns {
		if !t.Schema.IsImage() && (column.Kind == network.Number || column.Kind == network.Date) && !t.isAmong(column.Name, reading.Numbers) {
			measured = append(measured, i)
		}
	}
	notes := make([]Notes, len(t.Schema.Columns))
	parallel.EachColumn(t.Floats, measured, func(i int, cells []float32) {
		junk, found := findJunk(cells)
		if !found {
			return
		}
		column := &t.Schema.Columns[i]
		column.Fence.Low, column.Fence.High = junk.Fence()
		notes[i].Addf("column %q %s; read as missing, unless you pass --numbers %s", column.Name, describeJunk(junk, cells, *column, t.Place), cell.Argument(column.Name))
		for _, raw := range t.Floats {
			if column.Fence.Excludes(raw[i]) {
				raw[i] = float32(math.NaN())
			}
		}
	})
	t.Notes = append(t.Notes, slices.Concat(notes...)...)
	t.Recipe.Layout.Brightest = t.flatBrightest()
	if t.Schema.Task == network.Classify {
		return t.questionClasses()
	}
	err := t.dropJunkTargets()
	t.Recipe.Layout.TargetRange = network.Range{Low: slices.Min(t.Targets), High: slices.Max(t.Targets)}
	return err
}

// isAmong reports whether a flag's references include a column.
func (t *Table) isAmong(column string, references []string) bool {
	names := t.Recipe.Layout.Columns
	return slices.Contains(references, column) || len(names) > 0 && slices.ContainsFunc(references, func(reference string) bool {
		place, err := input.NewIndex("", names).Find("", strings.TrimSpace(reference))
		return err == nil && names[place] == column
	})
}

func findJunk(cells []float32) (tails.Junk, bool) { return tails.FindJunk(Present(cells)) }

// dropJunkTargets drops the rows of a regression whose target is a sentinel or wild.
func (t *Table) dropJunkTargets() error {
	name, target := t.Schema.Target, network.Column{Offset: t.Schema.TargetOffset}
	if t.Recipe.Reading.FirstRelease || t.Schema.Task != network.Regress || t.isAmong(name, t.Recipe.Reading.Numbers) {
		return nil
	}
	junk, found := findJunk(t.Targets)
	// A value that is rare among new rows is still true if the model's own data reached it.
	if known := t.Recipe.Layout.TargetRange; found && known != (network.Range{}) {
		junk = junk.Sparing(float64(known.Low), float64(known.High))
		found = slices.ContainsFunc(t.Targets, func(value float32) bool { return junk.Holds(float64(value)) })
	}
	// Zero beside a narrow band of values is a machine that was off, or a claim never made.
	if !found || slices.Contains(junk.Sentinels, float64(float32(-target.Offset))) {
		return nil
	}
	described := describeJunk(junk, t.Targets, target, t.Place)
	if junk.Doubtful {
		toDrop := "empty those cells"
		if len(junk.Sentinels) > 0 {
			toDrop = "pass --missing " + strings.Join(showAll(junk.Sentinels, target), ",")
		}
		return fmt.Errorf("%s: the target %s %s; %s to drop those rows, or pass --numbers %s to keep them", t.Path, cell.Quote(name), described, toDrop, cell.Argument(name))
	}
	t.Notes.Addf("the target %q %s; those rows are dropped, unless you pass --numbers %s", name, described, cell.Argument(name))
	kept := slices.DeleteFunc(split.Sequence[int32](t.Len()), func(row int32) bool { return junk.Holds(float64(t.Targets[row])) })
	t.keep(kept)
	t.starts = subset(t.starts, kept)
	for _, c := range t.clues {
		c.Exact = subset(c.Exact, kept)
	}
	return nil
}

// questionClasses asks about a class such as -999 beside 0 and 1.
func (t *Table) questionClasses() error {
	if t.isAmong(t.Schema.Target, t.Recipe.Reading.Categories) || t.Schema.IsImage() {
		return nil
	}
	var numbers []float64
	for _, class := range t.Schema.Classes {
		number, err := strconv.ParseFloat(class, 64)
		if err != nil || math.IsNaN(number) {
			return nil
		}
		numbers = append(numbers, number)
	}
	junk, _ := tails.FindJunk(numbers)
	if len(junk.Sentinels) == 0 {
		return nil
	}
	return fmt.Errorf("%s: the target %s holds %s, which may be a class or mark a missing one; pass --missing %[3]s to drop those rows, or --categories %s to keep them",
		t.Path, cell.Quote(t.Schema.Target), strings.Join(showAll(junk.Sentinels, network.Column{}), ","), cell.Argument(t.Schema.Target))
}
