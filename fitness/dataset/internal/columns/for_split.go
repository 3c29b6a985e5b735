package columns

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// Plan chooses how the rows are divided, and leaves out the columns that would defeat it.
func (t *Table) Plan(heldOut []split.Side) (*split.Plan, error) {
	view, group, order := t.forSplit()
	view.HeldOut = heldOut
	if t.Recipe.Reading.FirstRelease {
		t.blankLeftOut()
		return split.Random(view), nil
	}
	plan, err := split.Choose(view, group, order)
	if err != nil {
		return nil, err
	}
	for i, column := range t.Schema.Columns {
		if reason := plan.LeftOut[i]; reason != "" && column.Kind != network.Unused {
			t.leaveOut(i, reason)
		}
	}
	t.blankLeftOut()
	t.Recipe.Division, t.Notes = plan.Division, append(t.Notes, plan.Notes...)
	t.hintAtSignals()
	return plan, nil
}

func (t *Table) leaveOut(i int, reason string) {
	column := &t.Schema.Columns[i]
	*column = network.Column{Name: column.Name, Kind: network.Unused}
	t.leftOut = append(t.leftOut, i)
	t.Notes.LeaveOut(column.Name, reason)
}

func (t *Table) blankLeftOut() {
	for _, i := range t.leftOut {
		for _, raw := range t.Floats {
			raw[i] = float32(math.NaN())
		}
	}
}

// forSplit describes the table, and finds the columns of --group and --order in it.
func (t *Table) forSplit() (view *split.Table, group, order split.Asked) {
	view = &split.Table{Path: t.Path, Targets: t.Targets, Classes: len(t.Schema.Classes), Images: t.Schema.IsImage(), Raw: t.At}
	places := slices.Clone(t.roles.kept[:t.Schema.RawWidth()])
	for i, place := range places {
		// A pixel is a measurement, whatever its name.
		c := split.Column{Name: input.Numbered(place), Kind: network.Number, Forced: network.Number, Input: true}
		if !view.Images {
			column := t.Schema.Columns[i]
			c.Name, c.Named, c.Forced, c.Input = column.Name, column.Name != c.Name, t.roles.forced[place], column.Kind != network.Unused
			if !slices.Contains(t.leftOut, i) {
				c.Kind = column.Kind
			}
		}
		view.Columns = append(view.Columns, c)
	}
	for _, c := range t.clues {
		if i := slices.Index(places, c.place); i >= 0 {
			view.Columns[i].Exact, view.Columns[i].Texts = c.Exact, c.Texts
		} else {
			view.Columns, places = append(view.Columns, c.Column), append(places, c.place)
		}
	}
	asked := func(reference string, place int) split.Asked {
		if isNone(reference) {
			return split.None
		}
		return split.Asked(slices.Index(places, place))
	}
	reading := t.Recipe.Reading
	group, order = asked(reading.Group, t.roles.group), asked(reading.Order, t.roles.order)
	// The first of a signal's groups is the one that a flag names.
	if t.Schema.IsSignal() && len(t.clues) > 0 && group != split.None && (reading.Group != "" || t.Recipe.Layout.Recordings) {
		group = split.Asked(t.Schema.RawWidth())
	}
	if reading.Window > 0 {
		view.Starts, view.Overlap, view.InOrder = t.starts, (reading.Window-1)/hopOf(reading), NamesColumn(reading.Order)
	}
	return view, group, order
}

// Units numbers the group of each of some rows that were read for a model, or its block in a log.
func (t *Table) Units(order []int32) []int32 {
	switch by := t.Recipe.Division.By; {
	case t.groups != nil:
		return split.Number(order, func(row int32) float64 { return t.groups[row] })
	case by == network.ByTime || by == network.ByStretch:
		return split.Number(order, func(row int32) float64 { return float64(split.Block(int(row), t.Len())) })
	}
	return nil
}

// ReadApart reads a separate set as a model would, so that it has no say in what
// the columns hold. With no path, it is the test set that came with main.
func (t *Table) ReadApart(side split.Side, path string, main *input.Source, reading network.Reading) (apart *Table, err error) {
	// The recipe knows the target and the ignored columns by now.
	reading.Target, reading.Ignore, reading.Sheet = "", nil, ""
	r, src := NewReader(reading, &t.Schema, &t.Recipe, true), main
	r.usualSheet = t.Recipe.Reading.Sheet
	if path != "" {
		src, err = r.Open(path)
		if err != nil {
			return nil, err
		}
		defer src.Close()
	}
	if src.Test != nil && side == split.Validation {
		return nil, fmt.Errorf("%s holds both training and test rows; give --validation just the rows to choose networks by", path)
	}
	apart, err = r.Collect(cmp.Or(src.Test, src))
	if shared := t.clues.shared(t.Recipe.Division.Column, apart.groups); shared > 0 {
		apart.Notes.Addf("values of %q that also occur in the training data: %d", t.Recipe.Division.Column, shared)
	}
	for _, note := range apart.Notes {
		t.Notes.Addf("in the %s set, %s", side, note)
	}
	return apart, err
}
