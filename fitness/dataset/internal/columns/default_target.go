package columns

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/network"
)

// defaultTarget is the plain target of a source, or an error that lists the likely ones.
func (t *Table) defaultTarget(src *input.Source) (int, error) {
	names, candidates := src.Names, slices.DeleteFunc(slices.Clone(t.roles.kept), func(place int) bool { return place >= src.Filled })
	if last := len(candidates) - 1; last >= 0 && (!src.Named || src.Table == nil) {
		lacking := "is no header"
		if src.Table == nil {
			lacking = "are no labels apart"
		}
		t.Notes.Addf("there %s, so the target is the last column, number %d", lacking, candidates[last]+1)
		return candidates[last], nil
	}
	if place := plainTarget(names, candidates); place != input.Absent {
		return place, nil
	}
	if last := len(names) - 1; src.Table.Nominal != nil && slices.Contains(candidates, last) {
		t.Notes.Addf("the target is the last attribute, %s, as is usual in ARFF", cell.Quote(names[last]))
		return last, nil
	}
	// The likeliest are those named like a target, then words that repeat, then the two ends.
	rank := map[int]int{}
	for i, place := range candidates {
		sample := src.Sample(place, cell.IsMissing)
		kind, _ := cell.Infer(sample)
		switch repeats := (kind == network.Category || kind == network.Flag) && !sample.Useless(); {
		case delimited.NamesTarget(names[place]):
			rank[place] = 6
		case repeats && i == len(candidates)-1:
			rank[place] = 5
		case repeats:
			rank[place] = 4
		case i == len(candidates)-1:
			rank[place] = 3
		case len(sample.Entries) == 2:
			rank[place] = 2
		case i == 0 && kind == network.Number:
			rank[place] = 1
		}
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return rank[b] - rank[a] })
	likely := make([]string, len(candidates))
	for i, place := range candidates {
		likely[i] = names[place]
	}
	return input.Absent, fmt.Errorf("%s: no one column is plainly the target; pass --target with one of these, the likeliest first: %s", t.Path, input.QuoteSome(likely))
}

// plainTarget finds the one column that is plainly named as the target. A y
// gives way to a better name, and is a coordinate if it follows an x and is not last.
func plainTarget(names []string, candidates []int) int {
	var named []int
	y, afterX := input.Absent, false
	for _, place := range candidates {
		switch name := names[place]; {
		case strings.EqualFold(name, "x"):
			afterX = true
		case strings.EqualFold(name, "y"):
			if !afterX || place == candidates[len(candidates)-1] {
				y = place
			}
		case delimited.NamesTarget(name):
			named = append(named, place)
		}
	}
	switch len(named) {
	case 0:
		return y
	case 1:
		return named[0]
	}
	return input.Absent
}
