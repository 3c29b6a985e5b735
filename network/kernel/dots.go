package kernel

// Pair names the two lanes whose dot product is a weight's gradient.
type Pair struct{ Value, Delta int32 }

// Taps is the number of a group's gradients that TapDots computes at once.
const Taps = 4

// Cell names the delta of one cell of a group, and the values under its taps.
type Cell struct {
	Delta  int32
	Values [Taps]int32
}

// Dots sets gradients[i] to the dot product of pairs[i]. The pairs come in
// whole batches, which share the work of summing across a vector.
func Dots(gradients []float32, values, deltas []Lane, pairs []Pair) {
	active.dots(gradients[:Pad(len(pairs))], values, deltas, pairs)
}

// TapDots returns the gradient of each tap, summed over the cells.
func TapDots(values, deltas []Lane, cells []Cell) [Taps]float32 {
	return active.tapDots(values, deltas, cells)
}

func dotsGo(gradients []float32, values, deltas []Lane, pairs []Pair) {
	for i, pair := range pairs {
		gradients[i] = dot(&values[pair.Value], &deltas[pair.Delta])
	}
}

func tapDotsGo(values, deltas []Lane, cells []Cell) (sums [Taps]float32) {
	for _, cell := range cells {
		for tap, value := range cell.Values {
			sums[tap] += dot(&values[value], &deltas[cell.Delta])
		}
	}
	return sums
}

func dot(x, y *Lane) float32 {
	var a, b, c, d float32
	for r := 0; r < Rows; r += 4 {
		a += x[r] * y[r]
		b += x[r+1] * y[r+1]
		c += x[r+2] * y[r+2]
		d += x[r+3] * y[r+3]
	}
	return (a + c) + (b + d)
}
