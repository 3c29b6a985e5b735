package fitness

import (
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// shuffled counts through some numbers, in a new order each time.
type shuffled struct {
	random   *rand.Rand
	order    []int
	position int
}

func newShuffled(count int, random *rand.Rand) shuffled {
	return shuffled{random: random, order: random.Perm(count)}
}

func (s *shuffled) peek() int { return s.order[s.position] }

func (s *shuffled) next() int {
	number := s.peek()
	s.position++
	if s.position == len(s.order) {
		s.position = 0
		s.random.Shuffle(len(s.order), func(i, j int) { s.order[i], s.order[j] = s.order[j], s.order[i] })
	}
	return number
}

// feed deals out training tiles, in a new order each epoch, with the dropout
// and the shift that each is to be seen under.
type feed struct {
	random *rand.Rand
	// The tiles come from signals, unless that is nil.
	signals *signalFeed
	tiles   []*dataset.Tile
	// images, unless nil, distorts them. taught then holds a teacher's labels for the last, if it has any.
	images *imageFeed
	taught []kernel.Lane
	order  shuffled
	mask   []float32
	// mostDown and mostRight bound the shifts.
	mostDown, mostRight int
}

func newFeed(job Job, data *dataset.Data, random *rand.Rand) *feed {
	f, parts := &feed{random: random}, []dataset.Part{data.Train}
	if job.LearnValidation {
		parts = append(parts, data.Validation)
	}
	if job.Network.FrontEnd != nil {
		f.signals = newSignalFeed(job, parts, data.Schema.Rate > 0, random)
	} else {
		for _, part := range parts {
			for i := range part.Tiles {
				f.tiles = append(f.tiles, &part.Tiles[i])
			}
			if last := &f.tiles[len(f.tiles)-1]; len(job.Network.Banks) > 0 {
				*last = filled(**last)
			}
		}
		f.order = newShuffled(len(f.tiles), random)
	}
	if job.Genes.Distortions.Share > 0 && f.signals == nil && data.Schema.IsImage() {
		f.images = newImageFeed(job, data, random)
	}
	if shape := data.Schema.Shape; data.Schema.IsImage() {
		// More than half of each axis stays in the frame, so an image of one row moves only sideways.
		f.mostDown, f.mostRight = min(job.Objective.Augment, (shape.Height-1)/2), min(job.Objective.Augment, (shape.Width-1)/2)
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

// filled repeats a short tile's rows in a copy of its padding. They still count
// for nothing in the loss, but a bank normalises by all the rows of a tile.
func filled(tile dataset.Tile) *dataset.Tile {
	tile.Bytes, tile.Floats = slices.Clone(tile.Bytes), slices.Clone(tile.Floats)
	for row := tile.Rows; row < kernel.Rows; row++ {
		for i := range tile.Bytes {
			tile.Bytes[i][row] = tile.Bytes[i][row%tile.Rows]
		}
		for i := range tile.Floats {
			tile.Floats[i][row] = tile.Floats[i][row%tile.Rows]
		}
	}
	return &tile
}

// peek returns the inputs that will come next, or nil if they are yet to be made.
func (f *feed) peek() *network.Tile {
	if f.signals != nil {
		return nil
	}
	return &f.tiles[f.order.peek()].Tile
}

// next leaves out the dropout and the warp of an image while the cycle is settling.
func (f *feed) next(settling bool) (tile *dataset.Tile, distortion network.Distortion) {
	if f.signals != nil {
		tile = f.signals.next()
	} else {
		number := f.order.next()
		tile = f.tiles[number]
		f.taught = nil
		if f.images != nil && !settling {
			distortion.Sources, f.taught = f.images.distort(number, tile)
		}
	}
	if f.mask != nil {
		distortion.Mask = f.mask
		distortion.MaskStart = f.random.IntN(kernel.MaskPeriod)
		distortion.MaskStep = f.random.IntN(kernel.MaskPeriod) | 1
	}
	if settling {
		distortion.Mask = nil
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
