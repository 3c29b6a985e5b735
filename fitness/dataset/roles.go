package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/network"
)

// roles says what becomes of each of a source's columns.
type roles struct {
	target int
	// kept are the places of the raw row's columns.
	kept    []int
	ignored []int
	forced  map[int]network.Kind
	// group and order are the places that --group and --order name, or absent.
	group, order int
}

func (r roles) asks(place int) bool { return place == r.group || place == r.order }

func isNone(reference string) bool { return strings.EqualFold(reference, "none") }

func namesColumn(reference string) bool { return reference != "" && !isNone(reference) }

// findOptional resolves a flag that may be left out or be none.
func (x index) findOptional(flag, reference string) (int, error) {
	if !namesColumn(reference) {
		return absent, nil
	}
	return x.find(flag, reference)
}

// assignRoles applies the flags. It asks defaultTarget only if they name no target.
func assignRoles(x index, reading Reading, defaultTarget func(candidates []int) (int, error)) (r roles, err error) {
	ignored, err := x.findAll("--ignore", reading.Ignore)
	if err != nil {
		return r, err
	}
	if r.group, err = x.findOptional("--group", reading.Group); err != nil {
		return r, err
	}
	if r.order, err = x.findOptional("--order", reading.Order); err != nil {
		return r, err
	}
	for place := range x.names {
		if slices.Contains(ignored, place) || place == r.group {
			r.ignored = append(r.ignored, place)
		} else {
			r.kept = append(r.kept, place)
		}
	}
	if len(r.kept) == 0 {
		return r, fmt.Errorf("%s: --ignore leaves no column; ignore fewer", x.path)
	}
	if reading.Target != "" {
		r.target, err = x.find("--target", reading.Target)
	} else {
		r.target, err = defaultTarget(r.kept)
	}
	if err != nil {
		return r, err
	}
	if slices.Contains(ignored, r.target) {
		return r, fmt.Errorf("%s: the target %s is also in --ignore; take it out there", x.path, cell.Quote(x.names[r.target]))
	}
	if r.target != absent && r.asks(r.target) {
		return r, fmt.Errorf("%s: the target %s cannot decide the split; give --group or --order another column", x.path, cell.Quote(x.names[r.target]))
	}
	if r.group != absent && r.group == r.order {
		return r, fmt.Errorf("%s: column %s is in both --group and --order; choose one", x.path, cell.Quote(x.names[r.group]))
	}
	r.kept = slices.DeleteFunc(r.kept, func(place int) bool { return place == r.target })
	if len(r.kept) == 0 {
		return r, fmt.Errorf("%s: only the target is left, with no column to predict it from; add columns or ignore fewer", x.path)
	}
	r.forced = map[int]network.Kind{}
	force := func(flag string, references []string, kind network.Kind) error {
		places, err := x.findAll(flag, references)
		for _, place := range places {
			if other := r.forced[place]; other != "" && other != kind {
				return fmt.Errorf("%s: column %s is in both --categories and --numbers; choose one", x.path, cell.Quote(x.names[place]))
			}
			r.forced[place] = kind
		}
		return err
	}
	if err := force("--categories", reading.Categories, network.Category); err != nil {
		return r, err
	}
	return r, force("--numbers", reading.Numbers, network.Number)
}

// defaultTarget is the plain target of a table, or an error that lists the likely ones.
func (s *Set) defaultTarget(t *delimited.Table, names []string, candidates []int) (int, error) {
	if t.Names == nil && len(candidates) > 0 {
		last := candidates[len(candidates)-1]
		s.notes.addf("there is no header, so the target is the last column, number %d", last+1)
		return last, nil
	}
	if place := plainTarget(names, candidates); place != absent {
		return place, nil
	}
	if last := len(names) - 1; t.Nominal != nil && slices.Contains(candidates, last) {
		s.notes.addf("the target is the last attribute, %s, as is usual in ARFF", cell.Quote(names[last]))
		return last, nil
	}
	// The likeliest are those named like a target, then words that repeat, then the two ends.
	rank := map[int]int{}
	for i, place := range candidates {
		sample := sampleColumn(t, place, cell.IsMissing)
		kind, _ := cell.Infer(sample)
		switch {
		case delimited.NamesTarget(names[place]):
			rank[place] = 5
		case (kind == network.Category || kind == network.Flag) && !sample.Useless():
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
	return absent, fmt.Errorf("%s: no one column is plainly the target; pass --target with one of these, the likeliest first: %s", t.Path, quoteSome(likely))
}

// plainTarget finds the one column that is plainly named as the target. A y
// gives way to a better name, and is a coordinate if it follows an x and is not last.
func plainTarget(names []string, candidates []int) int {
	var named []int
	y, afterX := absent, false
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
	return absent
}
