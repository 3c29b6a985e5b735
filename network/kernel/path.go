package kernel

import (
	"os"
	"runtime"
)

//go:generate go run -C avo .

// path is one implementation of every kernel.
type path struct {
	name           string
	loadBytes      func(lanes []Lane, tile, next [][Rows]uint8, loading Loading)
	loadFloats     func(lanes, tile, next []Lane, loading Loading)
	forward        func(values []Lane, weights []float32, nodes []Node, terms []Term)
	forwardRow     func(values, weights []float32, nodes []Node, terms []Term)
	backward       func(deltas, values []Lane, weights []float32, nodes []Node, terms []Term)
	dots           func(gradients []float32, values, deltas []Lane, pairs []Pair)
	narrow         func(out []NarrowLane, in []Lane)
	widen          func(out []Lane, in []NarrowLane)
	narrowLoad     func(lanes []NarrowLane, tile, next [][Rows]uint8, loading Loading)
	narrowForward  func(values []NarrowLane, weights []float32, nodes []Node, terms []Term)
	narrowBackward func(deltas, values []NarrowLane, weights []float32, nodes []Node, terms []Term)
	narrowDots     func(gradients []float32, values, deltas []NarrowLane, pairs []Pair)
	tapDots        func(values, deltas []Lane, cells []Cell) [Taps]float32
	multiply       func(out, left []float32, right []Lane, product Product)
	transpose      func(panel, lanes []Lane, picks []int32)
	butterflies    func(lanes []Lane, stride, radix int)
	switchForward  func(out, sums []Lane, layer Switches)
	switchBackward func(gradients []float32, sums, deltas []Lane, layer Switches)
	softmax        func(probabilities, scores []Lane)
	scaleRows      func(lanes []Lane, factors Lane)
	convolve       func(out, in []Lane, weights []float32, table Convolution)
	correlate      func(partials []Partial, values, deltas []Lane, table Correlation)
	totals         func(totals []float32, partials []Partial)
	greatest       func(out, in []Lane, table Convolution)
	route          func(below, deltas, out, in []Lane, table Convolution)
	clamp          func(out, in []Lane, a Affine)
	floor          func(out, in []Lane, a Affine, step float32)
	moments        func(values []Lane) [2]float32
	passed         func(deltas, values []Lane, a Affine) [2]float32
	mix            func(deltas, values []Lane, factors [3]float32)
	round          func(out, in []float32, grid Grid)
	adam, sgd      func(state State, step Step)
	peak           func(multiplyAdds int)
}

var plain = path{
	name:      "go",
	loadBytes: loadBytesGo, loadFloats: loadFloatsGo,
	forward: forwardGo, forwardRow: forwardRowGo, backward: backwardGo,
	dots: dotsGo, tapDots: tapDotsGo,
	narrow: narrowGo, widen: widenGo, narrowLoad: narrowLoadGo,
	narrowForward: narrowForwardGo, narrowBackward: narrowBackwardGo, narrowDots: narrowDotsGo,
	multiply: multiplyGo, transpose: transposeGo,
	butterflies: butterfliesGo, switchForward: switchForwardGo, switchBackward: switchBackwardGo,
	softmax: softmaxGo, scaleRows: scaleRowsGo,
	convolve: convolveGo, correlate: correlateGo, totals: totalsGo, greatest: greatestGo, route: routeGo,
	clamp: clampGo, floor: floorGo, moments: momentsGo, passed: passedGo, mix: mixGo, round: roundGo,
	adam: adamGo, sgd: sgdGo,
	peak: func(multiplyAdds int) { runtime.KeepAlive(peakGo(multiplyAdds)) },
}

var active = choose(os.Getenv("COPPICE_KERNEL"))

// choose returns the named path if this processor has it, or else the fastest.
func choose(name string) path {
	paths := append(vectorPaths(), plain)
	for _, candidate := range paths {
		if candidate.name == name {
			return candidate
		}
	}
	return paths[0]
}

// Name is the path in use: "avx512", "avx2", "neon" or "go".
func Name() string { return active.name }
