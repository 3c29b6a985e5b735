package dataset

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/network"
)

const (
	maxClasses = 1000
	// fewClasses is the most whole numbers that are taken for classes unasked,
	// unless the target's name or the images say that they are labels.
	fewClasses = 20
)

// settleTarget chooses the task, by making the target a category or a number.
func (c *collector) settleTarget(whole bool) error {
	target, task := c.target(), c.reading.Task
	name := cell.Quote(target.Name)
	switch {
	case task == network.Regress && target.Kind != network.Date:
		target.Kind = network.Number
		return nil
	case target.Kind == network.Date && task != network.Classify:
		return fmt.Errorf("%s: the target %s holds dates; turn them into numbers, pass --task classify or choose another --target", c.path, name)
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
			c.path, name, maxClasses)
	}
	target.Kind, target.Unit = network.Category, ""
	return nil
}

func (c *collector) lookLikeClasses(values []float64) bool {
	if slices.ContainsFunc(values, func(value float64) bool { return !nearlyWhole(value) }) {
		return false
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(values))))
	const rowsPerLabel = 5
	name := strings.ToLower(c.target().Name)
	if (c.images || c.named && (name == "class" || name == "label")) && distinct <= maxClasses && rowsPerLabel*distinct <= len(c.rows) {
		return true
	}
	return distinct <= 2 || distinct <= fewClasses && 2*distinct <= len(c.rows)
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
	target := c.target()
	if target.tally == nil || target.forced != "" || c.reading.Task == network.Regress || target.tally.Useless() {
		return nil
	}
	if kind, _ := cell.Infer(target.tally); kind != network.Category {
		return nil
	}
	coded := slices.ContainsFunc(target.tally.Entries, func(class cell.Entry) bool { return twoCapitals.MatchString(class.Text) })
	keep := "--categories " + cell.Argument(target.Name)
	for _, entry := range c.doubtful.Entries {
		if common := 10*entry.Count >= len(c.rows)+c.dropped; common || coded && twoCapitals.MatchString(entry.Text) {
			return fmt.Errorf("%s:%d: the target %s holds %q, which may be a class or mark a missing one; pass %s to keep those rows (%d), or --missing %[4]s to drop them",
				c.path, entry.Line, cell.Quote(target.Name), entry.Text, keep, entry.Count)
		}
		c.notes.addf("a target of %q is read as missing; if it is a class, pass %s", entry.Text, keep)
	}
	return nil
}

// adoptTarget takes the task from a settled target, and checks that it can be learned.
func (s *Set) adoptTarget(target *column) error {
	s.schema.Target, s.schema.Classes, s.schema.Task = target.Name, target.Categories, network.Classify
	s.recipe.Layout.TargetUnit = target.Unit
	if target.Kind == network.Number {
		s.schema.Task = network.Regress
		s.schema.TargetOffset = target.Offset
		s.dropTotals()
		if slices.Min(s.main.targets) == slices.Max(s.main.targets) {
			return fmt.Errorf("%s: the target %s has only one value; check --target", s.path, cell.Quote(target.Name))
		}
		return nil
	}
	if len(target.Categories) < 2 {
		return fmt.Errorf("%s: the target %s has only one class, %s; add rows of another, or check --target",
			s.path, cell.Quote(target.Name), cell.Quote(target.Categories[0]))
	}
	var rare []string
	for class, count := range s.Census().ClassRows {
		if count < 3 && s.main.len() > 4 {
			rare = append(rare, s.schema.Classes[class])
		}
	}
	if rare != nil {
		s.notes.addf("classes with under 3 rows, too few to learn and to test: %s", quoteSome(rare))
	}
	return nil
}

// dropTotals drops a last row whose target is the sum of all the others, as a
// spreadsheet's row of totals is, whatever its label and language.
func (s *Set) dropTotals() {
	last := s.main.len() - 1
	others, sum := s.main.targets[:last], 0.0
	for _, value := range others {
		sum += float64(value)
	}
	const tolerance = 1e-5
	if last >= 4 && s.main.floats != nil && math.Abs(sum) > 2*float64(max(slices.Max(others), -slices.Min(others))) &&
		math.Abs(float64(s.main.targets[last])-sum) <= tolerance*math.Abs(sum) {
		s.main.targets, s.main.floats = others, s.main.floats[:last]
		s.notes.addf("the last row is skipped: its target is the total of the others")
	}
}
