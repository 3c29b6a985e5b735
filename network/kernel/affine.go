package kernel

import "math"

// Affine is x·Scale + Bias, held between Low and High.
type Affine struct{ Scale, Bias, Low, High float32 }

// Clamp sets out to the affine map of in.
func Clamp(out, in []Lane, a Affine) { active.clamp(out[:len(in)], in, a) }

// Floor sets out to step times the affine map of in, rounded down. The map is
// rounded just once before that, so it is exact for what fits in 24 bits.
func Floor(out, in []Lane, a Affine, step float32) { active.floor(out[:len(in)], in, a, step) }

// Moments returns the sum of the values and the sum of their squares.
func Moments(values []Lane) [2]float32 { return active.moments(values) }

// Passed zeroes each delta where the affine map of its value is held at a
// bound. It returns the sum of the deltas, and of their products with the values.
func Passed(deltas, values []Lane, a Affine) [2]float32 {
	return active.passed(deltas[:len(values)], values, a)
}

// Mix sets each delta to delta·factors[0] + value·factors[1] + factors[2].
func Mix(deltas, values []Lane, factors [3]float32) {
	active.mix(deltas[:len(values)], values, factors)
}

// Grid says what each slot is rounded to: a whole number, from Low to High, of
// its Step. The slices have one length, in whole batches.
type Grid struct{ Step, Low, High []float32 }

// Round sets out to the nearest point of the grid to in, the higher of two. A slot
// whose Step is zero is copied. The two may be the same.
func Round(out, in []float32, grid Grid) {
	n := len(grid.Step)
	active.round(out[:n], in[:n], Grid{grid.Step, grid.Low[:n], grid.High[:n]})
}

func (a Affine) of(x float32) float32 { return float32(float64(x)*float64(a.Scale) + float64(a.Bias)) }

func floor(x float32) float32 { return float32(math.Floor(float64(x))) }

func clampGo(out, in []Lane, a Affine) {
	mapped := Flat(out)
	for i, x := range Flat(in) {
		mapped[i] = min(max(a.of(x), a.Low), a.High)
	}
}

func floorGo(out, in []Lane, a Affine, step float32) {
	clampGo(out, in, a)
	mapped := Flat(out)
	for i, x := range mapped {
		mapped[i] = floor(x) * step
	}
}

func momentsGo(values []Lane) [2]float32 { return sumAndDot(values, values) }

func passedGo(deltas, values []Lane, a Affine) [2]float32 {
	passed := Flat(deltas)
	for i, x := range Flat(values) {
		if y := a.of(x); y <= a.Low || y >= a.High {
			passed[i] = 0
		}
	}
	return sumAndDot(deltas, values)
}

func sumAndDot(xs, ys []Lane) [2]float32 {
	var sum, product float64
	others := Flat(ys)
	for i, x := range Flat(xs) {
		sum, product = sum+float64(x), product+float64(x)*float64(others[i])
	}
	return [2]float32{float32(sum), float32(product)}
}

func mixGo(deltas, values []Lane, factors [3]float32) {
	mixed := Flat(deltas)
	for i, x := range Flat(values) {
		mixed[i] = mixed[i]*factors[0] + x*factors[1] + factors[2]
	}
}

func roundGo(out, in []float32, grid Grid) {
	for i, step := range grid.Step {
		out[i] = in[i]
		if step > 0 {
			out[i] = step * min(max(floor(in[i]/step+0.5), grid.Low[i]), grid.High[i])
		}
	}
}
