package columns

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
	if l.ample || float64(rounded) == number || IsMissing(rounded) {
		return rounded
	}
	l.rows, l.numbers = append(l.rows, int32(row)), append(l.numbers, number)
	if count := len(l.numbers); count >= firstLook && bits.OnesCount(uint(count)) == 1 && !tails.MayBeCrowded(l.numbers) {
		*l = lostDigits{ample: true}
	}
	return rounded
}

// takeOffset takes an offset off a column if it needs one, and returns it.
func (l *lostDigits) takeOffset(rows int, at func(row int) *float32) float64 {
	if len(l.rows) == 0 {
		return 0
	}
	numbers := make([]float64, rows)
	for row := range rows {
		numbers[row] = float64(*at(row))
	}
	for i, row := range l.rows {
		numbers[row] = l.numbers[i]
	}
	offset := tails.Offset(numbers)
	for row := range rows {
		*at(row) = float32(numbers[row] - offset)
	}
	return offset
}

// noteOffsets tells those who will call an exported model.
func (t *Table) noteOffsets() {
	for _, column := range t.Schema.Columns {
		if column.Offset != 0 && column.Kind != network.Unused {
			t.Notes.Addf("column %q has %s taken off, to keep its detail; callers of an exported model must do the same", column.Name, showNumber(column.Offset))
		}
	}
	if offset := t.Schema.TargetOffset; offset != 0 {
		t.Notes.Addf("the target %q has %s taken off, to keep its detail; callers of an exported model must add it back", t.Schema.Target, showNumber(offset))
	}
}
