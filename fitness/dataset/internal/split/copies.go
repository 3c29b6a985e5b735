package split

import (
	"fmt"
	"math"
	"slices"
)

// A larger truth table has rows to spare for a
const largestTruthTable = 1 << 12

// KeepCopies decides what a random split does about rows with equal inputs.
//
// Copies normally stay together, or the test would reward learning by heart.
// But where the inputs can take only a few combinations, as in a survey of
// yes/no questions, new rows will repeat them too, and holding a combination
// out would only hide it from training.
func (p *Plan) KeepCopies(copies [][]int32) (note string, err error) {
	if !p.IsRandom() {
		return "", nil
	}
	p.groups = copies
	switch rows, distinct := p.table.len(), len(copies); {
	case rows == distinct && p.isTruthTable():
		p.Exhaustive = true
		return "this is a whole truth table, so all its rows are trained on and scored, with no split", nil
	case rows < fewestRows:
		return "", fmt.Errorf("%s: only %d rows, too few to split for training, validation and test; add rows", p.table.Path, rows)
	case rows == distinct:
		return "", nil
	case p.rowsThatFit() <= heldOut(rows) || p.repeatsByNature():
		p.groups = slices.Collect(slices.Chunk(Sequence[int32](rows), 1))
		return fmt.Sprintf("the inputs take only %d combinations, so equal rows fall on all sides of the split", distinct), nil
	default:
		return fmt.Sprintf("duplicate rows, each kept on the same side of the split as its original: %d", rows-distinct), nil
	}
}

// repeatsByNature reports whether most rows are repeats because the columns
// allow little else: the rows fill much of the grid of their values, or are
// all yes or no, as categories are once someone has encoded them.
func (p *Plan) repeatsByNature() bool {
	rows, distinct := p.table.len(), len(p.groups)
	if p.table.Images || 2*distinct > rows {
		return false
	}
	return p.combinations(4*distinct) <= 4*distinct || 10*distinct <= rows && p.isBinary()
}

func (p *Plan) isBinary() bool {
	for column := range p.table.Columns {
		if p.levels(column, 2) > 2 {
			return false
		}
	}
	return true
}

// rowsThatFit counts the rows whose group is small enough to be held out.
func (p *Plan) rowsThatFit() (rows int) {
	for _, group := range p.groups {
		if len(group) <= heldOut(p.table.len()) {
			rows += len(group)
		}
	}
	return rows
}

// isTruthTable reports whether distinct rows hold every combination of two-valued inputs.
func (p *Plan) isTruthTable() bool {
	rows := p.table.len()
	if p.table.Classes == 0 || len(p.table.HeldOut) < 2 || p.table.Images || rows > largestTruthTable {
		return false
	}
	return p.isBinary() && p.combinations(rows) == rows
}

// combinations counts the rows that the columns' values could form, as far as just past limit.
func (p *Plan) combinations(limit int) int {
	count := 1
	for column := 0; column < len(p.table.Columns) && count <= limit; column++ {
		count *= p.levels(column, limit/count)
	}
	return count
}

// levels counts a column's distinct values, as far as just past limit.
func (p *Plan) levels(column, limit int) int {
	if !p.table.Columns[column].Input {
		return 1
	}
	seen := map[float32]bool{}
	for _, group := range p.groups {
		value := p.table.Raw(group[0], column)
		if math.IsNaN(float64(value)) {
			value = float32(math.Inf(1))
		}
		seen[value] = true
		if len(seen) > limit {
			break
		}
	}
	return len(seen)
}
