package dataset

import (
	"fmt"

	"github.com/coppice/coppice/fitness/dataset/internal/split"
)

// sidesToFill lists the held-out sides that do not come apart from the main rows.
func sidesToFill(main input, reading Reading) (sides []split.Side) {
	if reading.Validation == "" {
		sides = append(sides, split.Validation)
	}
	if reading.Test == "" && !main.hasTest() {
		sides = append(sides, split.Test)
	}
	return sides
}

func (in input) hasTest() bool { return in.array != nil && in.array.Test != nil }

// readApart reads the separate validation and test sets.
func (s *Set) readApart(main input, reading Reading) error {
	if reading.Validation != "" {
		if err := s.readSide(split.Validation, reading.Validation, input{}, reading); err != nil {
			return err
		}
	}
	switch {
	case reading.Test != "":
		if main.hasTest() {
			s.notes.addf("the test set that came with the data is not used, since --test gives another")
		}
		return s.readSide(split.Test, reading.Test, input{}, reading)
	case main.hasTest():
		return s.readSide(split.Test, "", main, reading)
	}
	return nil
}

// readSide reads a separate set as a model would, so that it has no say in what the columns hold.
// It opens path, unless that is empty.
func (s *Set) readSide(side split.Side, path string, in input, reading Reading) (err error) {
	// The recipe knows the target and the ignored columns by now.
	reading.Target, reading.Ignore, reading.Sheet = "", nil, ""
	r := newRereader(reading, &s.schema, &s.recipe, true)
	r.usualSheet = s.recipe.Reading.Sheet
	if path != "" {
		in, err = r.open(path)
		if err != nil {
			return err
		}
		defer in.close()
	}
	if in.hasTest() && side == split.Validation {
		return fmt.Errorf("%s holds both training and test rows; give --validation just the rows to choose networks by", path)
	} else if in.hasTest() {
		in.array = in.array.Test
	}
	s.apart[side], err = r.collect(in)
	if shared := s.clues.shared(s.plan.Column, s.apart[side].groups); shared > 0 {
		r.notes.addf("values of %q that also occur in the training data: %d", s.plan.Column, shared)
	}
	for _, note := range r.notes {
		s.notes.addf("in the %s set, %s", side, note)
	}
	return err
}

// rowsOf returns the rows that a side is drawn from.
func (s *Set) rowsOf(side split.Side) *rows {
	if s.apart[side].len() > 0 {
		return &s.apart[side]
	}
	return &s.main
}

func (s *Set) rowsApart() int { return s.apart[split.Validation].len() + s.apart[split.Test].len() }
