package derive

import (
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/parallel"
	"github.com/coppice/coppice/fitness/internal/radix"
	"github.com/coppice/coppice/network"
)

const (
	// A column is cut into about mostBins bins of equal count, unless it holds
	// whole numbers within a span of mostSpan, or few, which get a bin each.
	mostBins, mostSpan = 128, 1000
)

// term is one column's part in the additive model. It sees the column in bins,
// the last of which holds the missing cells.
type term struct {
	column int
	// inputs are the column's plain ones, and input the one that its ramps read.
	inputs []int
	input  int
	binOf  []uint16
	counts []float64
	// values gives each bin's raw value, for categories and for whole numbers with a bin each.
	values []float32
	// levels is each bin's mean input. It is nil for categories.
	levels []float64
	// basis spans the functions of the bin that the term may be. It is orthonormal
	// over the rows. Without one, each bin has an effect of its own.
	basis [][]float64
	// effects holds what the term adds in each bin, for each target.
	effects [][]float64
}

func newTerms(schema *network.Schema, rows [][]float32, targets int) (terms []*term) {
	encodings := schema.Encodings()
	for input, e := range encodings {
		if len(terms) == 0 || terms[len(terms)-1].column != e.Column {
			terms = append(terms, &term{column: e.Column})
		}
		t := terms[len(terms)-1]
		t.inputs = append(t.inputs, input)
		if e.Form == network.Scaled {
			t.input = input
		}
	}
	termOf, columns := make([]*term, len(schema.Columns)), make([]int, len(terms))
	for i, t := range terms {
		termOf[t.column], columns[i] = t, t.column
	}
	parallel.EachColumn(rows, columns, func(i int, cells []float32) {
		t := termOf[i]
		column := &schema.Columns[t.column]
		t.cut(cells, column)
		if column.Kind != network.Category {
			t.straighten(encodings, rows)
		}
		for range targets {
			t.effects = append(t.effects, make([]float64, len(t.counts)))
		}
	})
	return terms
}

// cut puts each row in a bin.
func (t *term) cut(cells []float32, column *network.Column) {
	absent := func(cell float32) bool { return cell != cell || column.Kind == network.Category && cell < 0 }
	sorted := slices.DeleteFunc(slices.Clone(cells), absent)
	radix.Sort(sorted)
	starts := slices.Compact(slices.Clone(sorted))
	unmatchable := func(value float32) bool {
		return float64(value) != math.Trunc(float64(value)) || max(value, -value) > network.MostWhole-mostSpan-1
	}
	switch few := len(starts) <= mostBins; {
	case len(starts) == 0:
	case column.Kind == network.Category, !slices.ContainsFunc(starts, unmatchable) && (few || starts[len(starts)-1]-starts[0] < mostSpan):
		t.values = starts
	case !few:
		starts = starts[:0]
		for at := 0; at < len(sorted); {
			starts = append(starts, sorted[at])
			// A value that many rows hold must not use up the bins, or share one.
			at, _ = slices.BinarySearch(sorted, math.Nextafter32(sorted[min(at+len(sorted)/mostBins, len(sorted)-1)], float32(math.Inf(1))))
		}
	}
	t.binOf, t.counts = make([]uint16, len(cells)), make([]float64, len(starts)+1)
	for row, cell := range cells {
		bin := len(starts)
		if !absent(cell) {
			bin = lastAtMost(starts, cell)
		}
		t.binOf[row] = uint16(bin)
		t.counts[bin]++
	}
}

// lastAtMost is a binary search with no branch to mispredict. The first start is at most the value.
func lastAtMost(starts []float32, value float32) (place int) {
	for left := len(starts); left > 1; left -= left / 2 {
		past := 0
		if starts[place+left/2] <= value {
			past = 1
		}
		place += past * (left / 2)
	}
	return place
}

// straighten starts the basis with a constant and the column's plain inputs.
func (t *term) straighten(encodings network.Encodings, rows [][]float32) {
	t.extend(slices.Repeat([]float64{1}, len(t.counts)))
	for _, input := range t.inputs {
		means := make([]float64, len(t.counts))
		for r, row := range rows {
			means[t.binOf[r]] += float64(encodings.Encode(input, row)) / t.counts[t.binOf[r]]
		}
		t.extend(means)
		if input == t.input {
			t.levels = means
		}
	}
}

// extend adds what is new in a function to the basis, and returns that, or nil if nothing is.
func (t *term) extend(function []float64) []float64 {
	function = slices.Clone(function)
	for _, base := range t.basis {
		addScaled(function, -t.inner(function, base), base)
	}
	norm := math.Sqrt(t.inner(function, function))
	if norm < leastNorm {
		return nil
	}
	for bin := range function {
		function[bin] /= norm
	}
	t.basis = append(t.basis, function)
	return function
}

// leastNorm is below what any one row adds to a function, and above rounding.
const leastNorm = 1e-3

// inner sums the product of two functions over the rows.
func (t *term) inner(a, b []float64) (sum float64) {
	for bin, count := range t.counts {
		sum += float64(count * a[bin] * b[bin])
	}
	return sum
}

// refit makes the term explain what it can of the residuals, and takes that from them.
func (t *term) refit(residuals [][]float64) {
	for k, residual := range residuals {
		t.apply(residual, t.effects[k], 1)
		b := t.summarise(residual)
		if t.basis == nil {
			t.effects[k] = b.shrunkMeans()
		} else {
			clear(t.effects[k])
		}
		for _, base := range t.basis {
			addScaled(t.effects[k], dot(b.sums, base), base)
		}
		t.apply(residual, t.effects[k], -1)
	}
}

func (t *term) apply(residual, effects []float64, sign float64) {
	for row, bin := range t.binOf {
		residual[row] += float64(sign * effects[bin])
	}
}
