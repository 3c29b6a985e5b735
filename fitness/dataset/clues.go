package dataset

import (
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

const (
	// mostClues bounds the columns that are kept for the split unasked, and mostTexts the cells that show what each holds.
	mostClues = 32
	mostTexts = 20
)

// clue is a column that is kept for the split's sake: one that is ignored, or
// one of identifiers, which a raw row may blur or lack.
type clue struct {
	split.Column
	place int
	read  func(text string) float64
}

type clues []*clue

// newClues serves a source of numbers, whose raw rows hold all but the ignored columns well enough.
func newClues(names []string, r roles) (found clues) {
	for _, place := range r.ignored {
		if len(found) < mostClues || r.asks(place) {
			found = append(found, &clue{Column: split.Column{Name: names[place], Kind: network.Number}, place: place})
		}
	}
	return found
}

// newTextClues serves a table of text.
func newTextClues(names []string, r roles, style *cell.Style, sample func(place int) *cell.Tally) clues {
	found := newClues(names, r)
	for _, place := range r.kept {
		if len(found) < mostClues && place != r.order && split.MayNameGroups(names[place], sample(place)) {
			found = append(found, &clue{Column: split.Column{Name: names[place]}, place: place})
		}
	}
	for _, c := range found {
		var unit string
		cells := sample(c.place)
		c.Kind, unit = cell.Infer(cells)
		c.read = split.Identify
		if c.place != r.group && (c.Kind == network.Date || c.Kind == network.Number && (c.place == r.order || split.NamesTime(c.Name))) {
			c.read = lenient(style.Parser(network.Column{Kind: c.Kind, Unit: unit}, cells))
		}
	}
	return found
}

// lenient reads a stray word as a missing cell, since an ignored column may hold anything.
func lenient(parser *cell.Parser) func(text string) float64 {
	return func(text string) float64 {
		value, err := parser.Exact(text)
		if err != nil {
			return math.NaN()
		}
		return value
	}
}

func (cs clues) addCells(cells []string, style *cell.Style) {
	for _, c := range cs {
		text := cells[c.place]
		if style.IsMissing(text) {
			c.Exact = append(c.Exact, math.NaN())
			continue
		}
		c.Exact = append(c.Exact, c.read(text))
		if len(c.Texts) < mostTexts && !slices.Contains(c.Texts, text) {
			c.Texts = append(c.Texts, text)
		}
	}
}

func (cs clues) addValues(values []float64) {
	for _, c := range cs {
		c.Exact = append(c.Exact, 0)
		// A sparse row ends at its last value.
		if c.place < len(values) {
			c.Exact[len(c.Exact)-1] = values[c.place]
		}
	}
}

// shared counts the groups of a separate set that the main rows have too.
func (cs clues) shared(column string, groups []float64) (count int) {
	i := slices.IndexFunc(cs, func(c *clue) bool { return c.Name == column })
	if i < 0 {
		return 0
	}
	unseen := map[float64]bool{}
	for _, group := range groups {
		unseen[group] = true
	}
	for _, group := range cs[i].Exact {
		if unseen[group] {
			unseen[group] = false
			count++
		}
	}
	return count
}
