package kernel

// Band is the number of lines that Multiply holds in registers at once.
const Band = 6

// Line is one row of a matrix product: where its result goes, and where its
// factors start in the left matrix.
type Line struct{ Out, Left int32 }

// Product describes a matrix product whose right matrix is made of lanes.
type Product struct {
	// Lines come in whole bands; a line may be repeated to fill one.
	Lines []Line
	// Step is the distance between a line's factors.
	Step int
	// Picks are the lanes that the factors multiply.
	Picks []int32
	// Width is how much of each lane is used, in whole batches.
	Width int
}

// Multiply sets, for each line and each c below Width,
//
//	out[Out+c] = Σ left[Left + k·Step] · right[Picks[k]][c]
//
// It serves all three products of a dense block: sums, deltas and gradients.
func Multiply(out, left []float32, right []Lane, product Product) {
	active.multiply(out, left, right, product)
}

// Transpose sets panel[r][i] to lanes[picks[i]][r]. There are at most Rows
// picks, in whole batches.
func Transpose(panel, lanes []Lane, picks []int32) {
	active.transpose(panel[:Rows], lanes, picks)
}

func multiplyGo(out, left []float32, right []Lane, product Product) {
	for _, line := range product.Lines {
		var sum Lane
		for k, pick := range product.Picks {
			sum.add(left[int(line.Left)+k*product.Step], &right[pick])
		}
		copy(out[line.Out:], sum[:product.Width])
	}
}

func transposeGo(panel, lanes []Lane, picks []int32) {
	for i, pick := range picks {
		for r, value := range &lanes[pick] {
			panel[r][i] = value
		}
	}
}
