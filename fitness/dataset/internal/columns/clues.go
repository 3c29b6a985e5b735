package columns

import (
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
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

func newClues(src *input.Source, r roles, style *cell.Style) (found clues) {
	for i := 0; src.Signals != nil && i < len(src.Signals.GroupNames); i++ {
		found = append(found, &clue{Column: split.Column{Name: src.Signals.GroupNames[i], Kind: network.Category}, place: len(src.Names) + i, read: split.Identify})
	}
	for i, place := range slices.Concat(r.ignored, r.kept) {
		ignored := i < len(r.ignored)
		// The raw rows hold an array's columns well enough.
		if !ignored && (src.Table == nil || place == r.order) || len(found) >= mostClues && !r.asks(place) {
			continue
		}
		c, cells := &clue{place: place, read: split.Identify}, src.Sample(place, style.IsMissing)
		if !ignored && !split.MayNameGroups(src.Names[place], cells) {
			continue
		}
		kind, _ := cell.Infer(cells)
		if place != r.group && (kind == network.Date || kind == network.Number && (place == r.order || split.NamesTime(src.Names[place]))) {
			c.read = lenient(style, cells)
		}
		c.Name, c.Kind, found = src.Names[place], kind, append(found, c)
	}
	return found
}

// lenient reads a stray word as a missing cell, since an ignored column may hold anything.
func lenient(style *cell.Style, cells *cell.Tally) func(text string) float64 {
	kind, unit := cell.Infer(cells)
	parser := style.Parser(network.Column{Kind: kind, Unit: unit}, cells)
	return func(text string) float64 {
		value, err := parser.Exact(text)
		if err != nil {
			return math.NaN()
		}
		return value
	}
}

func (cs clues) add(row input.Row, style *cell.Style) {
	for _, c := range cs {
		text := row.Text(c.place)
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

// shared counts the groups of a separate set that the main rows have too.
func (cs clues) shared(column string, groups []float64) int {
	unseen := map[float64]bool{}
	for _, group := range groups {
		unseen[group] = true
	}
	all := len(unseen)
	for _, c := range cs {
		for i := 0; c.Name == column && i < len(c.Exact); i++ {
			delete(unseen, c.Exact[i])
		}
	}
	return all - len(unseen)
}
