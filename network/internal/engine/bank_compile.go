package engine

import (
	"iter"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
)

// cell joins a lane of the graph to the cell of a bank that it stands for.
type cell struct {
	bank, place int
	lane        int32
}

// blocksOf cuts some channels into the fewest blocks, as even as can be, and
// yields the first and the count of each.
func blocksOf(channels int) iter.Seq2[int, int] {
	return func(yield func(first, count int) bool) {
		for first, left := 0, (channels+kernel.Block-1)/kernel.Block; left > 0; left-- {
			count := (channels - first) / left
			if !yield(first, count) {
				return
			}
			first += count
		}
	}
}

// kernelSlots is the room that a bank's kernels take, with their taps in whole blocks.
func kernelSlots(b *program.Bank) int {
	return kernel.Pad((b.Taps()*b.Depth() + kernel.Block - 1) / kernel.Block * kernel.Block * len(b.Norms))
}

// placeBank gives a bank's weights and scales the slots from first on, and returns the next.
func (c *compiler) placeBank(b *program.Bank, first int) int {
	fanIn, scales := b.Taps()*b.Depth(), first+kernelSlots(b)
	for channel := range b.Norms {
		for k := range fanIn {
			c.WeightSlots[b.Weights.At+channel*fanIn+k] = int32(first + k*len(b.Norms) + channel)
		}
		c.WeightSlots[b.Scales.At+channel] = int32(scales + channel)
	}
	return scales + kernel.Pad(len(b.Norms))
}

func (c *compiler) buildBank(op *program.Bank) {
	b := &bank{Bank: op, out: newPlanes(op.Out), norms: make([]program.Norm, len(op.Norms)), noises: make([]float32, len(op.Norms))}
	if op.Below == nil {
		b.in = c.loadImage()
	} else {
		b.in = c.banks[len(c.banks)-1].out
	}
	b.sums = b.out
	b.weights = slices.Repeat([]float32{1 / float32(op.Taps())}, op.Out.Channels)
	if !op.Kind.Pools() {
		weights, scales, biases := c.WeightSlots[op.Weights.At], c.WeightSlots[op.Scales.At], c.BiasSlots[op.Biases.At]
		b.weights, b.scales, b.biases = c.Parameters[weights:], c.Parameters[scales:], c.Parameters[biases:]
		b.gradients, b.scaleGradient, b.biasGradients = c.Gradients[weights:], c.Gradients[scales:], c.Gradients[biases:]
	}
	b.tabulateForwards()
	if !c.exact {
		c.prepareTraining(b)
	}
	for i, read := range c.program.Read[op.First:][:op.Out.Len()] {
		if read {
			c.cells = append(c.cells, cell{len(c.banks), i%op.Out.Channels*b.out.length + i/op.Out.Channels, c.lanes[int(op.First)+i]})
		}
	}
	c.banks = append(c.banks, b)
}

// loadImage sets up a second loader, which lays the image out in planes.
func (c *compiler) loadImage() planes {
	shape := c.program.Shape
	image := newPlanes(shape)
	c.imageLoader = loader{lanes: image.lanes, loads: make([]kernel.Load, len(image.lanes)), inputs: shape.Len(), shape: shape, shifted: map[[2]int][]kernel.Load{}}
	for input := range shape.Len() {
		c.imageLoader.loads[input%shape.Channels*image.length+input/shape.Channels] = kernel.Load{Input: int32(input), Order: int32(input), Factor: 1}
	}
	return image
}

// prepareTraining has the banks take turns with two buffers of deltas, which so stay in the cache.
func (c *compiler) prepareTraining(b *bank) {
	turn := len(c.banks) % 2
	if len(c.banks) < 2 {
		most := 0
		for i := turn; i < len(c.program.Banks); i += 2 {
			grid := c.program.Banks[i].Out
			most = max(most, planesOf(grid).length*grid.Channels)
		}
		c.bankDeltas[turn] = kernel.Lanes(most)
	}
	b.deltas = planesOf(b.Out)
	b.deltas.lanes = c.bankDeltas[turn][:len(b.out.lanes)]
	if b.Below != nil {
		b.below = c.banks[len(c.banks)-1].deltas
		b.tabulateBackwards()
	}
	if !b.Kind.Pools() {
		b.sums, b.partials = newPlanes(b.Out), kernel.Partials(kernelSlots(b.Bank))
		b.tabulatePatches()
	}
}

// addSites adds the sites of one position, whose terms have just been appended from one on.
func addSites(table *kernel.Convolution, position, from, channels int) {
	for first, count := range blocksOf(channels) {
		table.Sites = append(table.Sites, kernel.Site{
			Lane: int32(first*table.Plane + position), From: int32(from), To: int32(len(table.Terms)), First: int32(first), Channels: int32(count),
		})
	}
}

// together is how many of a grid's channels one table serves, and row is how far
// apart the weights of two taps lie.
func (b *bank) together(grid program.Shape) (channels, row int) {
	switch b.Kind {
	case program.Full:
		return grid.Channels, grid.Channels
	case program.Depthwise:
		return 1, grid.Channels
	default:
		return 1, 0
	}
}

func (b *bank) tabulateForwards() {
	channels, row := b.together(b.Out)
	table := kernel.Convolution{Plane: b.out.length, Terms: make([]kernel.Term, 0, b.out.positions*b.Taps()*b.Depth())}
	for position := range b.Positions() {
		from := len(table.Terms)
		b.Window(position, func(tap, under int) {
			for i := range b.Depth() {
				table.Terms = append(table.Terms, kernel.Term{Slot: int32((tap*b.Depth() + i) * row), Lane: int32(i*b.in.length + under)})
			}
		})
		addSites(&table, position, from, channels)
	}
	b.forwards = table
}

// tabulateBackwards gathers each delta below from the cells that read it, so that it is written once.
func (b *bank) tabulateBackwards() {
	readers := make([][][2]int, b.in.positions)
	for position := range b.Positions() {
		b.Window(position, func(tap, under int) { readers[under] = append(readers[under], [2]int{tap, position}) })
	}
	channels, row := b.together(b.In)
	reached, _ := b.together(b.Out)
	table := kernel.Convolution{Plane: b.in.length}
	for position := range readers {
		from := len(table.Terms)
		for _, reader := range readers[position] {
			for c := range reached {
				table.Terms = append(table.Terms, kernel.Term{Slot: int32((reader[0]*reached + c) * row), Lane: int32(c*b.out.length + reader[1])})
			}
		}
		addSites(&table, position, from, channels)
	}
	b.backwards, b.transposed = table, make([]float32, len(b.Weights.Run))
}

func (b *bank) tabulatePatches() {
	blocks := (b.Taps()*b.Depth() + kernel.Block - 1) / kernel.Block
	b.patches = make([][]kernel.Patch, blocks)
	zero := int32(b.in.positions * kernel.LaneBytes)
	offsets := make([]int32, blocks*kernel.Block)
	for position := range b.Positions() {
		for k := range offsets {
			offsets[k] = zero
		}
		b.Window(position, func(tap, under int) {
			for i := range b.Depth() {
				offsets[tap*b.Depth()+i] = int32((i*b.in.length + under) * kernel.LaneBytes)
			}
		})
		for block := range blocks {
			values := [kernel.Block]int32(offsets[block*kernel.Block:])
			if slices.ContainsFunc(values[:], func(offset int32) bool { return offset != zero }) {
				b.patches[block] = append(b.patches[block], kernel.Patch{Delta: int32(position * kernel.LaneBytes), Values: values})
			}
		}
	}
}

// forwardBanks computes the stack, and hands the graph the cells that it reads.
func (e *Engine) forwardBanks(t *Tile, d Distortion) {
	finish := (*bank).normalise
	if e.exact {
		finish = (*bank).requantise
	}
	e.imageLoader.load(t, d, 0)
	for _, b := range e.banks {
		b.forward(finish)
	}
	for _, cell := range e.cells {
		e.values[cell.lane] = e.banks[cell.bank].out.lanes[cell.place]
	}
}

func (e *Engine) backwardBanks() {
	last := len(e.banks) - 1
	clear(e.banks[last].deltas.lanes)
	for i, b := range slices.Backward(e.banks) {
		for _, cell := range e.cells {
			if cell.bank == i && i == last {
				b.deltas.lanes[cell.place] = e.deltas[cell.lane]
			} else if cell.bank == i {
				kernel.Mix(b.deltas.lanes[cell.place:], e.deltas[cell.lane:][:1], [3]float32{1, 1, 0})
			}
		}
		b.backward()
	}
}
