package columns

import (
	"math"
	"slices"
)

// windowStore keeps copies of rows. Windows that overlap share their samples,
// so that memory follows the samples however short the hop.
type windowStore struct {
	// hop is the values from the start of one window to that of the next, or zero.
	hop   int
	chunk []float32
}

func (s *windowStore) keep(row []float32) []float32 {
	const chunkRows, leastChunk = 8, 1 << 16
	if s.hop == 0 || s.hop >= len(row) {
		return slices.Clone(row)
	}
	shared := len(row) - s.hop
	alike := func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }
	if len(s.chunk) < shared || !slices.EqualFunc(s.chunk[len(s.chunk)-shared:], row[:shared], alike) {
		shared = 0
	}
	if len(s.chunk)+len(row)-shared > cap(s.chunk) {
		s.chunk, shared = make([]float32, 0, max(chunkRows*len(row), leastChunk)), 0
	}
	s.chunk = append(s.chunk, row[shared:]...)
	return slices.Clip(s.chunk[len(s.chunk)-len(row):])
}

// Overlap returns how many of a row's first values are the last of the row before it.
func (r *Rows) Overlap(row int32) int {
	hop, values := r.store.hop, r.Floats[row]
	if row == 0 || hop == 0 || hop >= len(values) || &r.Floats[row-1][hop] != &values[0] {
		return 0
	}
	return len(values) - hop
}
