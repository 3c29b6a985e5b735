package dataset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/columns"
	"github.com/coppice/coppice/fitness/dataset/internal/encode"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// Set is data that has been read but not split. It may be split many times,
// from many goroutines.
type Set struct {
	name string
	main *columns.Table
	// apart holds, by side, the validation and test rows that came apart from the main ones.
	apart map[split.Side]*columns.Table
	plan  *split.Plan
	// builtIn sets are puzzles that are defined by their inputs, and get no others.
	builtIn bool
}

// read finds a source's columns and plans its split, neither of which depends on a seed.
func (s *Set) read(src *input.Source, reading Reading, shape network.Shape) (err error) {
	s.main, err = columns.Find(src, reading, shape)
	if err != nil {
		return err
	}
	paths := map[split.Side]string{split.Validation: reading.Validation, split.Test: reading.Test}
	toFill := slices.DeleteFunc(slices.Clone(heldOut), func(side split.Side) bool { return paths[side] != "" || side == split.Test && src.Test != nil })
	s.plan, err = s.main.Plan(toFill)
	if err != nil {
		return err
	}
	if src.Test != nil && reading.Test != "" {
		s.main.Notes.Addf("the test set that came with the data is not used, since --test gives another")
	}
	s.apart = map[split.Side]*columns.Table{}
	for _, side := range heldOut {
		if !slices.Contains(toFill, side) && err == nil {
			s.apart[side], err = s.main.ReadApart(side, paths[side], src, reading)
		}
	}
	if err != nil {
		return err
	}
	note, err := s.plan.KeepCopies(s.hashRows())
	if note != "" {
		s.main.Notes = append(s.main.Notes, note)
	}
	return err
}

var heldOut = []split.Side{split.Validation, split.Test}

// Split divides the rows, fits the schema on the training rows and lays all
// three parts out in tiles. The seed decides which rows go where, and their order.
func (s *Set) Split(seed uint64) (*Data, error) {
	sides := s.plan.Divide(seed)
	encoder, err := encode.Fit(s.main, sides[split.Train].Rows, s.builtIn)
	if err != nil {
		return nil, err
	}
	data := &Data{Name: s.name, Schema: encoder.Schema, Split: s.main.Recipe, Exhaustive: s.plan.Exhaustive}
	data.Split.Seed = seed
	spare := s.main.Len()
	for i, part := range []*Part{&data.Train, &data.Validation, &data.Test} {
		side, from, chosen := split.Side(i), s.main, sides[i]
		spare -= len(chosen.Rows)
		if s.apart[side] != nil {
			from = s.apart[side]
			chosen.Rows = split.Shuffle(from.Targets, len(data.Schema.Classes), side, seed)
			chosen.Units = from.Units(chosen.Rows)
			err = cmp.Or(err, from.CheckExposure(fmt.Sprintf("%s's %s set", s.main.Path, side), &data.Schema))
			for _, note := range from.FarCells(&data.Schema) {
				encoder.Notes.Addf("in the %s set, %s", side, note)
			}
		}
		*part = Part{Rows: len(chosen.Rows), Tiles: encoder.Tiles(&from.Rows, chosen.Rows, side), Groups: chosen.Units}
	}
	if err != nil {
		return nil, err
	}
	if spare > 0 {
		encoder.Notes.Addf("rows on no side of the split, as they lie in a gap or are more than scoring needs: %d", spare)
	}
	data.Notes = slices.Concat(s.main.Notes, encoder.Notes).Shortened()
	return data, nil
}

// Census counts what was read.
type Census struct {
	// Rows includes separate sets, but not rows that had no target.
	Rows int
	// ClassRows counts the rows of each class.
	ClassRows []int
	// Missing counts the missing cells of each column, separate sets aside.
	Missing []int
}

// Census counts the rows, the classes and the missing cells.
func (s *Set) Census() Census {
	census := Census{Missing: slices.Clone(s.main.Missing)}
	all := columns.Rows{Targets: slices.Clone(s.main.Targets)}
	for _, apart := range s.apart {
		all.Targets = append(all.Targets, apart.Targets...)
	}
	census.Rows = all.Len()
	if s.main.Schema.Task == network.Classify {
		census.ClassRows = all.ClassRows(len(s.main.Schema.Classes))
	}
	return census
}
