package columns

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/network"
)

// roles says what becomes of each of a source's columns.
type roles struct {
	target int
	// kept are the places of the raw row's columns.
	kept    []int
	ignored []int
	forced  map[int]network.Kind
	// group and order are the places that --group and --order name, or input.Absent.
	group, order int
}

func (r roles) asks(place int) bool { return place == r.group || place == r.order }

func isNone(reference string) bool { return strings.EqualFold(reference, "none") }

// NamesColumn reports whether a flag was given, and is not none.
func NamesColumn(reference string) bool { return reference != "" && !isNone(reference) }

// assignRoles applies the flags. With labelled set, no column need be the target.
func (t *Table) assignRoles(src *input.Source, reading network.Reading, labelled bool) (err error) {
	if err := checkSource(src, reading); err != nil && (src.Table == nil || !labelled) {
		return err
	}
	x, r := src.Index, &t.roles
	reading, r.target, r.group, r.order = withoutLabel(src, reading), input.Absent, input.Absent, input.Absent
	ignored, err := x.FindAll("--ignore", reading.Ignore)
	if err == nil && NamesColumn(reading.Group) {
		r.group, err = x.Find("--group", reading.Group)
	}
	if err == nil && NamesColumn(reading.Order) {
		r.order, err = x.Find("--order", reading.Order)
	}
	if err != nil {
		return err
	}
	for place := range x.Names {
		if slices.Contains(ignored, place) || place == r.group {
			r.ignored = append(r.ignored, place)
		} else {
			r.kept = append(r.kept, place)
		}
	}
	if len(r.kept) == 0 {
		return fmt.Errorf("%s: --ignore leaves no column; ignore fewer", x.Path)
	}
	if reading.Target != "" {
		r.target, err = x.Find("--target", reading.Target)
	} else if !labelled {
		r.target, err = t.defaultTarget(src)
	}
	if err != nil {
		return err
	}
	if slices.Contains(ignored, r.target) {
		return fmt.Errorf("%s: the target %s is also in --ignore; take it out there", x.Path, cell.Quote(x.Names[r.target]))
	}
	if r.target != input.Absent && r.asks(r.target) {
		return fmt.Errorf("%s: the target %s cannot decide the split; give --group or --order another column", x.Path, cell.Quote(x.Names[r.target]))
	}
	if r.group != input.Absent && r.group == r.order {
		return fmt.Errorf("%s: column %s is in both --group and --order; choose one", x.Path, cell.Quote(x.Names[r.group]))
	}
	r.kept = slices.DeleteFunc(r.kept, func(place int) bool { return place == r.target })
	if len(r.kept) == 0 {
		return fmt.Errorf("%s: only the target is left, with no column to predict it from; add columns or ignore fewer", x.Path)
	}
	r.forced = map[int]network.Kind{}
	force := func(flag string, references []string, kind network.Kind) error {
		places, err := x.FindAll(flag, references)
		for _, place := range places {
			if other := r.forced[place]; other != "" && other != kind {
				return fmt.Errorf("%s: column %s is in both --categories and --numbers; choose one", x.Path, cell.Quote(x.Names[place]))
			}
			r.forced[place] = kind
		}
		return err
	}
	if err := force("--categories", reading.Categories, network.Category); err != nil {
		return err
	}
	return force("--numbers", reading.Numbers, network.Number)
}
