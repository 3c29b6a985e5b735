package fitness

import (
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// feed deals out training tiles, in a new order each epoch, with the dropout
// and the shift that each is to be seen under.
type feed struct {
	random   *rand.Rand
	tiles    []dataset.Tile
	order    []int
	position int
	mask     []float32
	// mostDown and mostRight bound the shifts.
	mostDown, mostRight int
}

func newFeed(job Job, data *dataset.Data, random *rand.Rand) *feed {
	f := &feed{random: random, tiles: data.Train.Tiles, order: random.Perm(len(data.Train.Tiles))}
	if shape := data.Schema.Shape; data.Schema.IsImage() {
		// More than half of each axis stays in the frame, so an image of one row moves only sideways.
		f.mostDown, f.mostRight = min(job.Objective.Augment, (shape.Height-1)/2), min(job.Objective.Augment, (shape.Width-1)/2)
	}
	if len(job.Network.Banks) > 0 {
		f.tiles = slices.Clone(f.tiles)
		fill(&f.tiles[len(f.tiles)-1])
	}
	if dropout := job.Genes.Dropout; dropout > 0 {
		f.mask = kernel.Floats(kernel.MaskPeriod + kernel.Rows)
		for i := range f.mask {
			if random.Float64() >= dropout {
				f.mask[i] = float32(1 / (1 - dropout))
			}
		}
	}
	return f
}

// fill repeats a short tile's rows in a copy of its padding. They still count
// for nothing in the loss, but a bank normalises by all the rows of a tile.
func fill(tile *dataset.Tile) {
	tile.Bytes, tile.Floats = slices.Clone(tile.Bytes), slices.Clone(tile.Floats)
	for row := tile.Rows; row < kernel.Rows; row++ {
		for i := range tile.Bytes {
			tile.Bytes[i][row] = tile.Bytes[i][row%tile.Rows]
		}
		for i := range tile.Floats {
			tile.Floats[i][row] = tile.Floats[i][row%tile.Rows]
		}
	}
}

func (f *feed) peek() *dataset.Tile { return &f.tiles[f.order[f.position]] }

func (f *feed) next() (*dataset.Tile, network.Distortion) {
	tile := f.peek()
	f.position++
	if f.position == len(f.order) {
		f.position = 0
		f.random.Shuffle(len(f.order), func(i, j int) { f.order[i], f.order[j] = f.order[j], f.order[i] })
	}
	var distortion network.Distortion
	if f.mask != nil {
		distortion.Mask = f.mask
		distortion.MaskStart = f.random.IntN(kernel.MaskPeriod)
		distortion.MaskStep = f.random.IntN(kernel.MaskPeriod) | 1
	}
	distortion.Down, distortion.Right = f.shift(f.mostDown), f.shift(f.mostRight)
	return tile, distortion
}

func (f *feed) shift(most int) int {
	if most == 0 {
		return 0
	}
	return f.random.IntN(2*most+1) - most
}
