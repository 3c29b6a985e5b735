package kernel

import "unsafe"

// The kernels of banks. A bank keeps each channel as a plane: a run of lanes,
// one for each position.

// Block is the most channels, and the number of taps, that a kernel holds in
// registers at once.
const Block = 5

// Site is some channels at one position. They all sum terms[From:To], with
// weights that lie side by side from each term's slot plus First.
type Site struct {
	Lane, From, To  int32
	First, Channels int32
}

// Convolution is a table of sites whose channels lie Plane lanes apart.
type Convolution struct {
	Sites []Site
	Terms []Term
	Plane int
}

// Convolve sets, for each site and each c below its Channels,
//
//	out[Lane + c·Plane] = Σ weights[term.Slot + First + c] · in[term.Lane]
//
// It serves both the sums of a bank and the deltas of what the bank reads.
func Convolve(out, in []Lane, weights []float32, table Convolution) {
	active.convolve(out, in, weights, table)
}

// Patch is a delta's lane and the lanes under Block taps, as offsets in bytes.
type Patch struct {
	Delta  int32
	Values [Block]int32
}

// LaneBytes turns a lane's number into its offset.
const LaneBytes = 4 * Rows

// Partial is a dot product as Batch running sums.
type Partial [Batch]float32

// Partials allocates n of them that start on a cache line.
func Partials(n int) []Partial {
	return unsafe.Slice((*Partial)(unsafe.Pointer(unsafe.SliceData(Floats(n*Batch)))), n)
}

// Correlation describes the gradients of Block taps in some channels, whose
// deltas lie Plane lanes apart. Those of one tap go Stride from the next.
type Correlation struct {
	Patches                 []Patch
	Channels, Plane, Stride int
}

// Correlate sets partials[t·Stride + c] to the dot product, over all patches,
// of the values under tap t and the deltas of channel c.
func Correlate(partials []Partial, values, deltas []Lane, table Correlation) {
	active.correlate(partials, values, deltas, table)
}

// Totals adds up each partial. They come in whole batches.
func Totals(totals []float32, partials []Partial) { active.totals(totals[:len(partials)], partials) }

// Greatest sets each site's lane of out to the greatest of its terms' lanes of
// in, which are not negative. Weights play no part.
func Greatest(out, in []Lane, table Convolution) { active.greatest(out, in, table) }

// Route adds each site's lane of deltas to the lane of below that belongs to the
// first of its terms to have reached what Greatest wrote in out.
func Route(below, deltas, out, in []Lane, table Convolution) {
	active.route(below, deltas, out, in, table)
}

func convolveGo(out, in []Lane, weights []float32, table Convolution) {
	for _, site := range table.Sites {
		for c := range int(site.Channels) {
			out[int(site.Lane)+c*table.Plane] = gather(in, weights[int(site.First)+c:], table.Terms[site.From:site.To])
		}
	}
}

func correlateGo(partials []Partial, values, deltas []Lane, table Correlation) {
	for t := range Block {
		for c := range table.Channels {
			var partial Partial
			for _, patch := range table.Patches {
				partial[0] += dot(&values[patch.Values[t]/LaneBytes], &deltas[int(patch.Delta/LaneBytes)+c*table.Plane])
			}
			partials[t*table.Stride+c] = partial
		}
	}
}

func totalsGo(totals []float32, partials []Partial) {
	for i := range partials {
		totals[i] = 0
		for _, part := range partials[i] {
			totals[i] += part
		}
	}
}

func greatestGo(out, in []Lane, table Convolution) {
	for _, site := range table.Sites {
		var greatest Lane
		for _, term := range table.Terms[site.From:site.To] {
			for r, value := range &in[term.Lane] {
				greatest[r] = max(greatest[r], value)
			}
		}
		out[site.Lane] = greatest
	}
}

func routeGo(below, deltas, out, in []Lane, table Convolution) {
	for _, site := range table.Sites {
		left := deltas[site.Lane]
		for _, term := range table.Terms[site.From:site.To] {
			for r, value := range &in[term.Lane] {
				if value >= out[site.Lane][r] {
					below[term.Lane][r] += left[r]
					left[r] = 0
				}
			}
		}
	}
}
