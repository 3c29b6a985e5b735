package columns

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/network"
)

const (
	maxClasses = 1000
	// fewClasses is the most whole numbers that are taken for classes unasked,
	// unless the target's name or the images say that they are labels.
	fewClasses = 20
)

// newTarget prepares the target's column, with what the source and the flags say of the task.
func (c *collector) newTarget() *column {
	place, src := c.roles.target, c.src
	target := &column{place: place, style: c.style, tally: &cell.Tally{}, enough: maxDistinct, at: func(row int) *float32 { return &c.Targets[row] }}
	target.Name = labelName
	for slices.Contains(src.Names, target.Name) {
		target.Name += "_"
	}
	if place != input.Absent {
		target.Name = src.Names[place]
	} else if src.Signals != nil {
		target.Name = cmp.Or(src.Signals.Target, labelName)
	}
	switch {
	case src.Table == nil:
		if (src.Array.Classes || categorisesLabel(src, c.reading)) && c.reading.Task != network.Regress {
			target.forced, target.style, c.reading.Task = network.Category, c.style.Literal(), network.Classify
		}
	case c.roles.forced[place] != "":
		target.forced = c.roles.forced[place]
		// Among numeric codes, NA is still a gap.
		if kind, _ := cell.Infer(src.Sample(place, c.style.IsMissing)); target.forced == network.Category && (kind == network.Category || kind == network.Unused) {
			target.style = c.style.Literal()
		}
	case src.Table.Nominal != nil && src.Table.Nominal[place]:
		c.reading.Task = cmp.Or(c.reading.Task, network.Classify)
	}
	return target
}

// settleTarget chooses the task, by making the target a category or a number.
func (c *collector) settleTarget(whole bool) error {
	target, task := c.target, c.reading.Task
	name := cell.Quote(target.Name)
	switch {
	case task == network.Regress && target.Kind != network.Date:
		target.Kind = network.Number
		return nil
	case target.Kind == network.Date && task != network.Classify:
		return fmt.Errorf("%s: the target %s holds dates; turn them into numbers, pass --task classify or choose another --target", c.Path, name)
	case target.Kind == network.Number:
		values, err := c.parseTally(target)
		if err != nil {
			return err
		}
		if task == "" && (!whole || target.forced == network.Number || !c.lookLikeClasses(values)) {
			return nil
		}
	}
	if len(target.tally.Entries) > maxClasses || target.tally.Useless() && task == "" {
		return fmt.Errorf("%s: the target %s has too many distinct values to be classes (the limit is %d, and they must repeat); check --target and --task",
			c.Path, name, maxClasses)
	}
	target.Kind, target.Unit = network.Category, ""
	return nil
}

func (c *collector) lookLikeClasses(values []float64) bool {
	if slices.ContainsFunc(values, hasFraction) {
		return false
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(values))))
	rowsPerLabel := 5
	if c.Schema.IsSignal() {
		rowsPerLabel = 2 // The archives have sets with as few.
	}
	name := strings.ToLower(c.target.Name)
	if (c.Schema.IsImage() || c.src.Table != nil && c.src.Named && (name == "class" || name == "label")) && distinct <= maxClasses && rowsPerLabel*distinct <= c.Len() {
		return true
	}
	return distinct <= 2 || distinct <= fewClasses && 2*distinct <= c.Len()
}

// nearlyWhole allows for the rounding in a label that was computed, but not for the fraction of a timestamp.
func nearlyWhole(value float64) bool {
	return math.Abs(value-math.Round(value)) <= min(0x1p-24*math.Abs(value), 1e-6)
}

var twoCapitals = regexp.MustCompile(`^[A-Z]{2}$`)

// questionDropped asks whether a spelling such as NA, among targets that are
// words, is one more class. A few such cells are taken for missing, with a note,
// unless they look like the other classes.
func (c *collector) questionDropped() error {
	target := c.target
	if target.tally == nil || target.forced != "" || c.reading.Task == network.Regress || target.tally.Useless() {
		return nil
	}
	if kind, _ := cell.Infer(target.tally); kind != network.Category {
		return nil
	}
	coded := slices.ContainsFunc(target.tally.Entries, func(class cell.Entry) bool { return twoCapitals.MatchString(class.Text) })
	keep := "--categories " + cell.Argument(target.Name)
	for _, entry := range c.doubtful.Entries {
		if common := 10*entry.Count >= c.Len()+c.dropped; common || coded && twoCapitals.MatchString(entry.Text) {
			return fmt.Errorf("%s:%d: the target %s holds %q, which may be a class or mark a missing one; pass %s to keep those rows (%d), or --missing %[4]s to drop them",
				c.Path, entry.Line, cell.Quote(target.Name), entry.Text, keep, entry.Count)
		}
		c.Notes.Addf("a target of %q is read as missing; if it is a class, pass %s", entry.Text, keep)
	}
	return nil
}

// adoptTarget takes the task from a settled target, and checks that it can be learned.
func (t *Table) adoptTarget(target *column) error {
	t.Schema.Target, t.Schema.Classes, t.Schema.Task = target.Name, target.Categories, network.Classify
	t.Recipe.Layout.TargetUnit = target.Unit
	if target.Kind == network.Number {
		t.Schema.Task = network.Regress
		t.Schema.TargetOffset = target.Offset
		t.dropTotals()
		if slices.Min(t.Targets) == slices.Max(t.Targets) {
			return fmt.Errorf("%s: the target %s has only one value; check --target", t.Path, cell.Quote(target.Name))
		}
		return nil
	}
	if len(target.Categories) < 2 {
		return fmt.Errorf("%s: the target %s has only one class, %s; add rows of another, or check --target",
			t.Path, cell.Quote(target.Name), cell.Quote(target.Categories[0]))
	}
	var rare []string
	for class, count := range t.ClassRows(len(target.Categories)) {
		if count < 3 && t.Len() > 4 {
			rare = append(rare, t.Schema.Classes[class])
		}
	}
	if rare != nil {
		t.Notes.Addf("classes with under 3 rows, too few to learn and to test: %s", input.QuoteSome(rare))
	}
	return nil
}

// dropTotals drops a last row whose target is the sum of all the others, as a
// spreadsheet's row of totals is, whatever its label and language.
func (t *Table) dropTotals() {
	last := t.Len() - 1
	others, sum := t.Targets[:last], 0.0
	for _, value := range others {
		sum += float64(value)
	}
	const tolerance = 1e-5
	if last >= 4 && t.Floats != nil && !t.Schema.IsSignal() && math.Abs(sum) > 2*float64(max(slices.Max(others), -slices.Min(others))) &&
		math.Abs(float64(t.Targets[last])-sum) <= tolerance*math.Abs(sum) {
		t.Targets, t.Floats = others, t.Floats[:last]
		t.Notes.Addf("the last row is skipped: its target is the total of the others")
	}
}
