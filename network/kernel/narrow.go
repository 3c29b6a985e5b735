package kernel

import (
	"math"
	"unsafe"
)

// The sparse kernels wait on their loads, so they have twins for lanes of half the size.

// NarrowLane holds a lane as bfloat16 numbers. Word r has row r below and row r+Rows/2 above.
// The upper one is read as the whole word, which saves an instruction and adds less than its
// last place. A zero is then denormal, and so is flushed.
type NarrowLane [Rows / 2]uint32

// upperHalf is the bits of a float32 that a bfloat16 keeps, and halfStep rounds to them.
const upperHalf, halfStep = 0xFFFF0000, 0x8000

// NarrowLanes allocates n of them that start on a cache line.
func NarrowLanes(n int) []NarrowLane {
	return unsafe.Slice((*NarrowLane)(unsafe.Pointer(unsafe.SliceData(Floats(n*Rows/2)))), n)
}

// Narrow rounds lanes to narrow ones.
func Narrow(out []NarrowLane, in []Lane) { active.narrow(out[:len(in)], in) }

// Widen is the way back.
func Widen(out []Lane, in []NarrowLane) { active.widen(out[:len(in)], in) }

// NarrowLoad is LoadBytes into narrow lanes.
func NarrowLoad(lanes []NarrowLane, tile, next [][Rows]uint8, loading Loading) {
	active.narrowLoad(lanes, tile, next, loading)
}

// NarrowForward is Forward on narrow lanes. Each node has an even number of terms.
func NarrowForward(values []NarrowLane, weights []float32, nodes []Node, terms []Term) {
	active.narrowForward(values, weights, nodes, terms)
}

// NarrowBackward is Backward on narrow lanes. Each node has an even number of terms.
func NarrowBackward(deltas, values []NarrowLane, weights []float32, nodes []Node, terms []Term) {
	active.narrowBackward(deltas, values, weights, nodes, terms)
}

// NarrowDots is Dots on narrow lanes.
func NarrowDots(gradients []float32, values, deltas []NarrowLane, pairs []Pair) {
	active.narrowDots(gradients[:Pad(len(pairs))], values, deltas, pairs)
}

func narrowGo(out []NarrowLane, in []Lane) {
	for i := range in {
		for r := range out[i] {
			out[i][r] = (math.Float32bits(in[i][r])+halfStep)>>16 | (math.Float32bits(in[i][r+Rows/2])+halfStep)&upperHalf
		}
	}
}

func widenGo(out []Lane, in []NarrowLane) {
	for i := range in {
		for r, word := range &in[i] {
			out[i][r], out[i][r+Rows/2] = math.Float32frombits(word<<16), flush(math.Float32frombits(word))
		}
	}
}

// Plain Go does not wait on loads, so its twins just widen all lanes and round each result.

func widened(narrow []NarrowLane) []Lane {
	lanes := make([]Lane, len(narrow))
	widenGo(lanes, narrow)
	return lanes
}

func narrowLoadGo(lanes []NarrowLane, tile, next [][Rows]uint8, loading Loading) {
	wide := make([]Lane, len(loading.Loads))
	loadBytesGo(wide, tile, next, loading)
	narrowGo(lanes, wide)
}

// eachRounded computes nodes one at a time in a wide copy of some lanes.
func eachRounded(lanes []NarrowLane, nodes []Node, compute func(wide []Lane, node []Node)) {
	wide := widened(lanes)
	for i, node := range nodes {
		compute(wide, nodes[i:][:1])
		narrowGo(lanes[node.Lane:], wide[node.Lane:][:1])
		widenGo(wide[node.Lane:], lanes[node.Lane:][:1])
	}
}

func narrowForwardGo(values []NarrowLane, weights []float32, nodes []Node, terms []Term) {
	eachRounded(values, nodes, func(wide []Lane, node []Node) { forwardGo(wide, weights, node, terms) })
}

func narrowBackwardGo(deltas, values []NarrowLane, weights []float32, nodes []Node, terms []Term) {
	wideValues := widened(values)
	eachRounded(deltas, nodes, func(wide []Lane, node []Node) { backwardGo(wide, wideValues, weights, node, terms) })
}

func narrowDotsGo(gradients []float32, values, deltas []NarrowLane, pairs []Pair) {
	dotsGo(gradients, widened(values), widened(deltas), pairs)
}

// NarrowPays reports whether the path in use is faster on narrow lanes.
func NarrowPays() bool { return active.name != plain.name }
