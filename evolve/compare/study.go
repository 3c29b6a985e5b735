package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coppice/coppice/evolve/compare/internal/estimate"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// Study is the results of a study, so far as it has come.
type Study struct {
	Settings Settings
	// Cells holds those that are done, of the number Planned.
	Cells   []*Cell
	Planned int
	// Summaries go by size and then by method, and end with the dense reference.
	Summaries []Summary
	// Verdicts set the first of the methods against each of the others, at each size.
	Verdicts []Verdict
	// Notes say what a reader must know to judge the rest, a sentence each.
	Notes []string

	rows     estimate.Rows
	testRows int
}

// Read returns the results in a study's snapshot. It needs no data.
func Read(snapshot *run.Snapshot) (*Study, error) {
	settings, err := settingsOf(snapshot)
	if err != nil {
		return nil, err
	}
	cells, err := readCells(settings, snapshot.Cells)
	if err != nil {
		return nil, err
	}
	s := &Study{Settings: settings, testRows: snapshot.TestRows, Planned: len(cells), Cells: slices.DeleteFunc(cells, func(c *Cell) bool { return !c.Done })}
	if snapshot.Exhaustive {
		s.rows = estimate.Whole
	} else if snapshot.Schema.Task == network.Classify {
		s.rows = estimate.Marked
	}
	for _, key := range settings.keys(false) {
		if key.Seed == 1 {
			s.Summaries = append(s.Summaries, s.summarise(key.Method, key.Size))
		}
	}
	s.judge()
	s.note(snapshot)
	return s, nil
}

// Digest hashes the networks of the cells that are done, without times or test scores.
func (s *Study) Digest() string {
	var found persist.State
	for _, cell := range s.Cells {
		if cell.Champion.Network != nil {
			found.Archive = append(found.Archive, cell.Champion)
		}
	}
	return found.Digest()
}

// Found returns the cells of a method at a size that have a network, in the order of their seeds.
func (s *Study) Found(name method.Name, size int) []*Cell {
	return s.found(Key{Method: name, Size: size})
}

func (s *Study) found(like Key) (cells []*Cell) {
	for _, cell := range s.Cells {
		like.Seed = cell.Key.Seed
		if cell.Key == like && cell.Champion.Network != nil {
			cells = append(cells, cell)
		}
	}
	return cells
}

// pairs returns the cells that have a seed in common.
func pairs(first, second []*Cell) (paired [][2]*Cell) {
	for _, cell := range first {
		if other := slices.IndexFunc(second, func(c *Cell) bool { return c.Key.Seed == cell.Key.Seed }); other >= 0 {
			paired = append(paired, [2]*Cell{cell, second[other]})
		}
	}
	return paired
}

const (
	// fewRows is where one test row counts for over half a point.
	fewRows = 200
	// unequalWork is how far from its budget a cell's work may be, unremarked.
	unequalWork = 0.25
)

func (s *Study) note(snapshot *run.Snapshot) {
	add := func(format string, args ...any) { s.Notes = append(s.Notes, fmt.Sprintf(format, args...)) }
	if len(s.Cells) < s.Planned {
		add("The study is not complete: %d of its %d cells are done.", len(s.Cells), s.Planned)
	}
	switch seeds := s.Settings.Seeds; {
	case s.Settings.Against != "":
		add("A search has one seed, so there is no verdict and the intervals cover the test rows alone. For a verdict, run compare on the data.")
	case seeds == 1:
		add("There are too few seeds for a verdict, and with one the intervals cover the test rows alone. Use --seeds %d or more.", leastSeeds)
	case seeds < leastSeeds:
		add("There are too few seeds for a verdict. Use --seeds %d or more.", leastSeeds)
	}
	if snapshot.From != "" {
		add("The search was founded from earlier winners, whose work is not counted, so it had more than its rivals.")
	}
	if snapshot.TestRows < fewRows && !snapshot.Exhaustive {
		add("There are too few test rows, %d, to tell any but large differences.", snapshot.TestRows)
	}
	if found := slices.IndexFunc(s.Cells, func(c *Cell) bool { return c.Rows != nil }); found >= 0 && !snapshot.Split.Division.IsRandom() {
		if groups := len(s.Cells[found].Rows); groups < snapshot.TestRows {
			add("The test rows are not independent, so the intervals count the %d groups or stretches that they come in.", groups)
		} else {
			add("The intervals count test rows. If those are all of one group, they do not show how another would score.")
		}
	}
	var unequal, failed []string
	for _, summary := range s.Summaries {
		name := fmt.Sprintf("%s at %d", summary.Method, summary.Size)
		if summary.Size == 0 {
			name = string(summary.Method)
		}
		if summary.Seeds > 0 && summary.Work > (1+unequalWork)*s.Settings.Work {
			unequal = append(unequal, name)
		}
		if summary.Seeds > 0 && summary.Absent != "" {
			failed = append(failed, name)
		}
	}
	if len(unequal) > 0 {
		add("The work is too little to be equal, since these cannot start for less: %s. Raise --work.", strings.Join(unequal, ", "))
	}
	if len(failed) > 0 {
		add("These found no network under some seeds, which their means leave out: %s.", strings.Join(failed, ", "))
	}
}
