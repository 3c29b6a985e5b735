package dataset

import (
	"fmt"
	"math"

	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// A larger truth table has rows to spare for a split.
const largestTruthTable = 1 << 12

// planCopies decides what a random split does about rows with equal inputs.
//
// Copies normally stay together, or the test would reward learning by heart.
// But where the inputs can take only a few combinations, as in a survey of
// yes/no questions, new rows will repeat them too, and holding a combination
// out would only hide it from training.
func (s *Set) planCopies() error {
	rows, distinct := s.main.len(), len(s.copies)
	switch {
	case !s.plan.IsRandom():
		return nil
	case rows == distinct && s.isTruthTable():
		s.exhaustive = true
		s.notes.addf("this is a whole truth table, so all its rows are trained on and scored, with no split")
	case rows < split.FewestRows:
		return fmt.Errorf("%s: only %d rows, too few to split for training, validation and test; add rows", s.path, rows)
	case rows == distinct:
	case s.rowsThatFit() <= split.HeldOut(rows) || s.repeatsByNature():
		s.notes.addf("the inputs take only %d combinations, so equal rows fall on all sides of the split", distinct)
		all := sequence[int32](rows)
		s.copies = make([][]int32, rows)
		for row := range s.copies {
			s.copies[row] = all[row : row+1]
		}
	default:
		s.notes.addf("duplicate rows, each kept on the same side of the split as its original: %d", rows-distinct)
	}
	s.plan.Groups = s.copies
	return nil
}

// repeatsByNature reports whether most rows are repeats because the columns
// allow little else: the rows fill much of the grid of their values, or are
// all yes or no, as categories are once someone has encoded them.
func (s *Set) repeatsByNature() bool {
	rows, distinct := s.main.len(), len(s.copies)
	if s.schema.IsImage() || 2*distinct > rows {
		return false
	}
	return s.combinations(4*distinct) <= 4*distinct || 10*distinct <= rows && s.isBinary()
}

func (s *Set) isBinary() bool {
	for column := range s.schema.Columns {
		if s.levels(column, 2) > 2 {
			return false
		}
	}
	return true
}

// rowsThatFit counts the rows whose group is small enough to be held out.
func (s *Set) rowsThatFit() (rows int) {
	for _, group := range s.copies {
		if len(group) <= split.HeldOut(s.main.len()) {
			rows += len(group)
		}
	}
	return rows
}

// isTruthTable reports whether distinct rows hold every combination of two-valued inputs.
func (s *Set) isTruthTable() bool {
	rows := s.main.len()
	if s.schema.Task != network.Classify || s.rowsApart() > 0 || s.schema.IsImage() || rows > largestTruthTable {
		return false
	}
	return s.isBinary() && s.combinations(rows) == rows
}

// combinations counts the rows that the columns' values could form, as far as just past limit.
func (s *Set) combinations(limit int) int {
	count := 1
	for column := 0; column < len(s.schema.Columns) && count <= limit; column++ {
		count *= s.levels(column, limit/count)
	}
	return count
}

// levels counts a column's distinct values, as far as just past limit.
func (s *Set) levels(column, limit int) int {
	seen := map[float32]bool{}
	for _, group := range s.copies {
		value := s.main.floats[group[0]][column]
		if isMissing(value) {
			value = float32(math.Inf(1))
		}
		seen[value] = true
		if len(seen) > limit {
			break
		}
	}
	return len(seen)
}
