package dataset

import (
	"maps"
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// planSplit chooses how the main rows are divided, and leaves out the columns that would defeat it.
func (s *Set) planSplit(reading Reading, heldOut []split.Side) (err error) {
	s.table = s.tableOf(&s.main)
	s.table.HeldOut, s.plan = heldOut, &split.Plan{}
	if !reading.FirstRelease {
		t, group, order := s.describeColumns(*s.table, reading)
		s.plan, err = split.Choose(&t, group, order)
	}
	if err != nil {
		return err
	}
	for _, i := range slices.Sorted(maps.Keys(s.plan.LeftOut)) {
		if i < len(s.schema.Columns) && s.schema.Columns[i].Kind != network.Unused {
			s.leaveOut(i, s.plan.LeftOut[i])
		}
	}
	for _, i := range s.leftOut {
		for _, raw := range s.main.floats {
			raw[i] = float32(math.NaN())
		}
	}
	s.recipe.Division, s.notes = s.plan.Division, append(s.notes, s.plan.Notes...)
	return nil
}

// leaveOut makes a column no input. Its values are there to be read until the split is planned.
func (s *Set) leaveOut(i int, reason string) {
	column := &s.schema.Columns[i]
	*column = network.Column{Name: column.Name, Kind: network.Unused}
	s.leftOut = append(s.leftOut, i)
	s.notes.leaveOut(column.Name, reason)
}

func (s *Set) tableOf(r *rows) *split.Table {
	return &split.Table{Path: s.path, Targets: r.targets, Classes: len(s.schema.Classes), Raw: r.at}
}

// describeColumns adds the columns to a table, and finds those of --group and --order among them.
func (s *Set) describeColumns(t split.Table, reading Reading) (_ split.Table, group, order split.Asked) {
	places := slices.Clone(s.roles.kept[:s.schema.RawWidth()])
	for i, place := range places {
		c := split.Column{Name: numbered(place), Kind: network.Number, Forced: s.roles.forced[place], Input: true}
		if s.schema.IsImage() {
			// A pixel is a measurement, whatever its name.
			c.Forced = network.Number
		} else if column := s.schema.Columns[i]; slices.Contains(s.leftOut, i) {
			c.Name, c.Input = column.Name, false
		} else {
			c.Name, c.Kind, c.Input = column.Name, column.Kind, column.Kind != network.Unused
		}
		c.Named = c.Name != numbered(place)
		t.Columns = append(t.Columns, c)
	}
	for _, c := range s.clues {
		if i := slices.Index(places, c.place); i >= 0 {
			t.Columns[i].Exact, t.Columns[i].Texts = c.Exact, c.Texts
		} else {
			t.Columns, places = append(t.Columns, c.Column), append(places, c.place)
		}
	}
	asked := func(reference string, place int) split.Asked {
		if isNone(reference) {
			return split.None
		}
		return split.Asked(slices.Index(places, place))
	}
	return t, asked(reading.Group, s.roles.group), asked(reading.Order, s.roles.order)
}

// divide lists the rows of each side, as indices among the main rows or those that were given apart.
func (s *Set) divide(seed uint64) (parts [3]split.Part) {
	if s.exhaustive {
		all := split.Part{Rows: split.Shuffle(s.table, split.Train, seed)}
		return [3]split.Part{all, all, all}
	}
	parts = s.plan.Divide(s.table, seed)
	for side := range s.apart {
		if r := &s.apart[side]; r.len() > 0 {
			order := split.Shuffle(s.tableOf(r), split.Side(side), seed)
			parts[side] = split.Part{Rows: order, Units: r.units(order, s.recipe.Division)}
		}
	}
	return parts
}

// units numbers the group of each of some rows that were read for a model, or its block in a log.
func (r *rows) units(order []int32, d network.Division) []int32 {
	switch {
	case r.groups != nil:
		return split.Number(order, func(row int32) float64 { return r.groups[row] })
	case d.By == network.ByTime || d.By == network.ByStretch:
		return split.Number(order, func(row int32) float64 { return float64(split.Block(int(row), r.len())) })
	}
	return nil
}
