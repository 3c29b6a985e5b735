package engine

import (
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
)

const (
	// breakEven is the share of a matrix that must be connected for the dense
	// kernel to beat the sparse one.
	breakEven = 0.4
	// leastBlock is the fewest connections that repay a block's overheads.
	leastBlock = 256
)

// block computes, as a matrix, the connections between some units of one
// depth and the sources that many of them read. The matrix has a row of slots
// for each unit. The units' other connections stay sparse.
type block struct {
	// level is the first lane of the units' depth.
	level          int32
	units, sources []int32
	// rows and columns give each lane's place in the matrix, or noSlot.
	rows, columns []int32
	// The matrix starts at slot first, and its rows lie stride apart.
	first, stride int32
	// The sources from firstTrained on need deltas. The block's part of those
	// goes to the lanes from spare on.
	firstTrained int
	spare        int32

	sums, deltas, gradients kernel.Product
	// padded is sources in whole batches, and panel holds some of them transposed.
	padded []int32
	panel  []kernel.Lane
}

// findBlocks looks for a block at each depth, and among the outputs.
func (c *compiler) findBlocks() {
	type level struct {
		depth  int32
		output bool
	}
	levelOf := func(i int) level { return level{c.sums[i].Depth, int(c.lane(i)) >= c.output} }
	for first, end := c.firstUnit, c.firstUnit+1; end <= c.nodes; end++ {
		if end < c.nodes && levelOf(end) == levelOf(first) {
			continue
		}
		if b := c.findBlock(c.lane(first), c.sums[first:end]); b != nil {
			c.blocks = append(c.blocks, b)
		}
		first = end
	}
}

// findBlock takes the sources that enough of a level's units read, and then
// the units that read enough of those. It returns nil if that would not pay.
func (c *compiler) findBlock(level int32, units []program.Sum) *block {
	connections := 0
	for _, unit := range units {
		connections += len(unit.Reads)
	}
	if connections < leastBlock {
		return nil
	}
	readers := make([]int32, level)
	for _, unit := range units {
		for _, source := range unit.Reads {
			readers[source]++
		}
	}
	b := &block{level: level, columns: readers, rows: make([]int32, len(units))}
	for source, count := range readers {
		b.columns[source] = noSlot
		if float64(count) > breakEven*float64(len(units)) {
			b.columns[source] = int32(len(b.sources))
			b.sources = append(b.sources, int32(source))
		}
	}
	covered := 0
	for i, unit := range units {
		count := 0
		for _, source := range unit.Reads {
			if b.covers(source) {
				count++
			}
		}
		if float64(count) > breakEven*float64(len(b.sources)) {
			b.rows[i] = int32(len(b.units))
			b.units = append(b.units, level+int32(i))
			covered += count
		}
	}
	b.stride = int32(kernel.Pad(len(b.sources)))
	// Transposing the sources costs about as much as one more band.
	entries := (wholeBands(len(b.units)) + kernel.Band) * int(b.stride)
	if covered < leastBlock || float64(covered) < breakEven*float64(entries) {
		return nil
	}
	return b
}

func wholeBands(n int) int { return (n + kernel.Band - 1) / kernel.Band * kernel.Band }

func (b *block) covers(source int32) bool { return b != nil && b.columns[source] != noSlot }

func (b *block) slot(unit, source int32) int32 {
	return b.first + b.rows[unit-b.level]*b.stride + b.columns[source]
}

// placeBlocks gives the blocks the slots from first on, and allocates the deltas.
func (c *compiler) placeBlocks(first int32) {
	c.inBlock.from = first
	spare := c.ones + 1
	for _, b := range c.blocks {
		b.first, b.spare = first, spare
		b.firstTrained, _ = slices.BinarySearch(b.sources, c.trainedFrom)
		b.describe(c.ones)
		first += int32(len(b.units)) * b.stride
		spare += int32(len(b.sources) - b.firstTrained)
	}
	c.inBlock.to = first
	c.deltas = kernel.Lanes(int(spare))
}

// describe spells out the block's three products.
func (b *block) describe(filler int32) {
	lines := func(n int, line func(i int32) kernel.Line) []kernel.Line {
		all := make([]kernel.Line, wholeBands(n))
		for i := range all {
			all[i] = line(int32(min(i, n-1)))
		}
		return all
	}
	b.sums = kernel.Product{Step: 1, Picks: b.sources, Width: kernel.Rows}
	b.sums.Lines = lines(len(b.units), func(i int32) kernel.Line {
		return kernel.Line{Out: b.units[i] * kernel.Rows, Left: b.first + i*b.stride}
	})
	b.deltas = kernel.Product{Step: int(b.stride), Picks: b.units, Width: kernel.Rows}
	b.deltas.Lines = lines(len(b.sources)-b.firstTrained, func(i int32) kernel.Line {
		return kernel.Line{Out: (b.spare + i) * kernel.Rows, Left: b.first + int32(b.firstTrained) + i}
	})
	b.gradients = kernel.Product{Step: 1, Picks: make([]int32, kernel.Rows)}
	for r := range b.gradients.Picks {
		b.gradients.Picks[r] = int32(r)
	}
	b.gradients.Lines = lines(len(b.units), func(i int32) kernel.Line {
		return kernel.Line{Out: b.first + i*b.stride, Left: b.units[i] * kernel.Rows}
	})
	b.padded = slices.Concat(b.sources, slices.Repeat([]int32{filler}, int(b.stride)-len(b.sources)))
	b.panel = kernel.Lanes(kernel.Rows)
}

// forward leaves the block's part of each unit's sum in the unit's lane.
func (b *block) forward(e *Engine) {
	kernel.Multiply(kernel.Flat(e.values), e.Parameters, e.values, b.sums)
}

func (b *block) backward(e *Engine) {
	deltas := kernel.Flat(e.deltas)
	kernel.Multiply(deltas, e.Parameters, e.deltas, b.deltas)
	for start := 0; start < len(b.padded); start += kernel.Rows {
		b.gradients.Width = min(kernel.Rows, len(b.padded)-start)
		kernel.Transpose(b.panel, e.values, b.padded[start:][:b.gradients.Width])
		kernel.Multiply(e.Gradients[start:], deltas, b.panel, b.gradients)
	}
}
