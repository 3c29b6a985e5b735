package engine

import (
	"math"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
)

const (
	// normEpsilon is added to every variance.
	normEpsilon = 1e-3
	// Once weights are rounded, so is what noise of this many steps in the values
	// below would add. Otherwise a channel that hardly varies would be amplified
	// until it claimed all the range of its bank's multipliers and offsets.
	noiseSteps = 3
	// normMemory is about how many tiles the running means and spreads remember.
	normMemory = 64
	cellStep   = 1.0 / (1 << program.CellPoint)
)

// planes holds a grid, channel by channel. Each plane ends in a lane or two of
// zeros: taps in the padding read one, and an odd length keeps the planes out
// of one another's way in the cache.
type planes struct {
	lanes             []kernel.Lane
	positions, length int
}

func planesOf(grid program.Shape) planes {
	positions := grid.Height * grid.Width
	return planes{positions: positions, length: (positions + 1) | 1}
}

func newPlanes(grid program.Shape) planes {
	p := planesOf(grid)
	p.lanes = kernel.Lanes(p.length * grid.Channels)
	return p
}

func (p planes) from(channel int) []kernel.Lane { return p.lanes[channel*p.length:] }
func (p planes) of(channel int) []kernel.Lane   { return p.from(channel)[:p.positions] }

// bank computes a program.Bank. In training it normalises each channel by the
// tile's own mean and spread, and keeps running ones in the program's Norms.
type bank struct {
	*program.Bank
	// below is where the deltas of in go, and is empty over the image.
	in, sums, out, deltas, below planes
	// weights has a row of channels for each tap and channel that is read, and
	// transposed has, for each tap and channel, a row of those that are read.
	weights, transposed                     []float32
	scales, biases                          []float32
	gradients, scaleGradient, biasGradients []float32

	forwards, backwards kernel.Convolution
	patches             [][]kernel.Patch // for each block of taps
	partials            []kernel.Partial

	// norms are those of the present tile.
	norms  []program.Norm
	noises []float32
	tiles  int
}

// forward finishes a channel as soon as it has its sums, while those are in the cache.
func (b *bank) forward(finish func(b *bank, channel int)) {
	if b.Kind == program.Full {
		kernel.Convolve(b.sums.lanes, b.in.lanes, b.weights, b.forwards)
	}
	b.tiles++
	for c := range b.Out.Channels {
		switch b.Kind {
		case program.Depthwise, program.MeanPool:
			kernel.Convolve(b.sums.from(c), b.in.from(c), b.weights[c:], b.forwards)
		case program.MaxPool:
			kernel.Greatest(b.sums.from(c), b.in.from(c), b.forwards)
		case program.MeanMax:
			kernel.Convolve(b.sums.from(c), b.in.from(c), b.weights[c:], b.forwards)
			kernel.Greatest(b.sums.from(c)[1:], b.in.from(c), b.forwards)
		}
		finish(b, c)
	}
}

// normalise finishes a channel in training.
func (b *bank) normalise(c int) {
	if b.Kind.Pools() {
		return
	}
	moments, count := kernel.Moments(b.sums.of(c)), float32(b.sums.positions*kernel.Rows)
	mean := moments[0] / count
	spread := float32(math.Sqrt(float64(max(moments[1]/count-float32(mean*mean), 0) + b.noises[c] + normEpsilon)))
	b.norms[c] = program.Norm{Mean: mean, Spread: spread}
	running, share := &b.Norms[c], 1/float32(min(b.tiles, normMemory))
	running.Mean += float32(share * (mean - running.Mean))
	running.Spread += float32(share * (spread - running.Spread))
	kernel.Clamp(b.out.of(c), b.sums.of(c), b.affine(c))
}

func (b *bank) affine(c int) kernel.Affine {
	scale := b.scales[c] / b.norms[c].Spread
	return kernel.Affine{Scale: scale, Bias: b.biases[c] - float32(scale*b.norms[c].Mean), High: program.MostCell * cellStep}
}

// requantise finishes a channel as the integers do.
func (b *bank) requantise(c int) {
	if b.Kind == program.MeanMax {
		greatest := b.sums.of(c)[1:]
		kernel.Clamp(greatest, greatest, kernel.Affine{Scale: float32(b.Taps()), High: math.MaxFloat32})
	}
	kernel.Floor(b.out.of(c), b.sums.of(c), kernel.Affine{
		Scale: float32(math.Ldexp(float64(b.Multipliers[c]), b.InPoint()-b.Shift)),
		Bias:  float32(b.Offsets[c]<<b.OffsetShift) + 0.5, High: program.MostCell,
	}, cellStep)
}

func (b *bank) backward() {
	for c := range b.Out.Channels {
		if !b.Kind.Pools() {
			b.denormalise(c)
		}
		switch b.Kind {
		case program.Depthwise:
			b.correlate(b.in.from(c), c, 1)
			fallthrough
		case program.MeanPool:
			kernel.Convolve(b.below.from(c), b.deltas.from(c), b.weights[c:], b.backwards)
		case program.MaxPool:
			clear(b.below.of(c))
			kernel.Route(b.below.from(c), b.deltas.from(c), b.out.from(c), b.in.from(c), b.forwards)
		case program.MeanMax:
			kernel.Convolve(b.below.from(c), b.deltas.from(c), b.weights[c:], b.backwards)
			kernel.Route(b.below.from(c), b.deltas.from(c)[1:], b.out.from(c)[1:], b.in.from(c), b.forwards)
		}
	}
	if b.Kind == program.Full {
		for first, count := range blocksOf(b.Out.Channels) {
			b.correlate(b.in.lanes, first, count)
		}
		if b.Below != nil {
			b.transpose()
			kernel.Convolve(b.below.lanes, b.deltas.lanes, b.transposed, b.backwards)
		}
	}
	kernel.Totals(b.gradients, b.partials)
}

// denormalise turns the deltas of a channel's cells into those of its sums,
// which the mean and the spread depend on too.
func (b *bank) denormalise(c int) {
	affine, norm, count := b.affine(c), b.norms[c], float32(b.sums.positions*kernel.Rows)
	passed := kernel.Passed(b.deltas.of(c), b.sums.of(c), affine)
	b.biasGradients[c], b.scaleGradient[c] = passed[0], (passed[1]-float32(norm.Mean*passed[0]))/norm.Spread
	ofSum := -affine.Scale * b.scaleGradient[c] / (count * norm.Spread)
	kernel.Mix(b.deltas.of(c), b.sums.of(c), [3]float32{affine.Scale, ofSum, -affine.Scale*passed[0]/count - float32(ofSum*norm.Mean)})
}

func (b *bank) correlate(values []kernel.Lane, first, channels int) {
	table := kernel.Correlation{Channels: channels, Plane: b.deltas.length, Stride: b.Out.Channels}
	for block, patches := range b.patches {
		table.Patches = patches
		kernel.Correlate(b.partials[block*kernel.Block*table.Stride+first:], values, b.deltas.from(first), table)
	}
}

func (b *bank) transpose() {
	depth, channels := b.In.Channels, b.Out.Channels
	for k := range b.Taps() * depth {
		column := b.transposed[k/depth*channels*depth+k%depth:]
		for c, weight := range b.weights[k*channels:][:channels] {
			column[c*depth] = weight
		}
	}
}
