package dataset

import (
	"math/bits"

	"github.com/coppice/coppice/fitness/dataset/internal/tails"
	"github.com/coppice/coppice/network"
)

// lostDigits keeps the numbers of a column that a float32 has rounded, for as
// long as they look crowded enough to need an offset.
type lostDigits struct {
	rows    []int32
	numbers []float64
	ample   bool
}

// round returns a row's number as a float32.
func (l *lostDigits) round(row int, number float64) float32 {
	const firstLook = 16
	rounded := float32(number)
	if l.ample || float64(rounded) == number || isMissing(rounded) {
		return rounded
	}
	l.rows, l.numbers = append(l.rows, int32(row)), append(l.numbers, number)
	if count := len(l.numbers); count >= firstLook && bits.OnesCount(uint(count)) == 1 && !tails.MayBeCrowded(l.numbers) {
		*l = lostDigits{ample: true}
	}
	return rounded
}

// takeOffset takes an offset off a column if it needs one, and returns it.
func (l *lostDigits) takeOffset(rows [][]float32, column int) float64 {
	if len(l.rows) == 0 {
		return 0
	}
	numbers := make([]float64, len(rows))
	for row, raw := range rows {
		numbers[row] = float64(raw[column])
	}
	for i, row := range l.rows {
		numbers[row] = l.numbers[i]
	}
	offset := tails.Offset(numbers)
	for row, raw := range rows {
		raw[column] = float32(numbers[row] - offset)
	}
	return offset
}

// noteOffsets tells those who will call an exported model.
func (s *Set) noteOffsets() {
	for _, column := range s.schema.Columns {
		if column.Offset != 0 && column.Kind != network.Unused {
			s.notes.addf("column %q has %s taken off, to keep its detail; callers of an exported model must do the same", column.Name, showNumber(column.Offset))
		}
	}
	if offset := s.schema.TargetOffset; offset != 0 {
		s.notes.addf("the target %q has %s taken off, to keep its detail; callers of an exported model must add it back", s.schema.Target, showNumber(offset))
	}
}
