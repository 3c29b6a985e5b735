package encode

import (
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/columns"
)

// Span is where a signal lies among the samples of its part. It leaves out the padding of a short one.
type Span struct {
	_        struct{} `cbor:",toarray"`
	From, To int32
}

// Signal returns the scaled samples of a row.
func (t *Tile) Signal(row int) []int16 { return t.Samples[t.Spans[row].From:t.Spans[row].To] }

// signals scales the samples of some rows, once each however the rows overlap, and returns their spans in that order.
func (t tiler) signals(r *columns.Rows, order []int32) (samples []int16, spans []Span) {
	sampler, channels := t.schema.Sampler(), len(t.schema.Channels)
	rows, byRow := slices.Sorted(slices.Values(order)), make([]Span, len(order))
	for i, row := range rows {
		raw, shared := r.Floats[row], 0
		if i > 0 && rows[i-1] == row-1 {
			shared = r.Overlap(row)
		}
		for t.schema.Hop == 0 && len(raw) > 0 && !slices.ContainsFunc(raw[len(raw)-channels:], isPresent) {
			raw = raw[:len(raw)-channels]
		}
		samples = sampler.Append(samples, raw[shared:])
		byRow[i] = Span{From: int32(len(samples) - len(raw)), To: int32(len(samples))}
	}
	for _, row := range order {
		i, _ := slices.BinarySearch(rows, row)
		spans = append(spans, byRow[i])
	}
	return samples, spans
}

func isPresent(sample float32) bool { return !columns.IsMissing(sample) }
