package fitness

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/wire"
)

const (
	// A stock has up to mostWarps warps, and a taught tile is seen under up to mostVariants of them.
	mostWarps, mostVariants = 2048, 16
	// stockBytes bounds a stock's warps, and its labels too.
	stockBytes = 48 << 20
	// keptStocks is enough for a search's genes, those on trial and those of its teacher.
	keptStocks = 6
)

// stock holds the made-up rows that jobs with the same distortions and teacher share. Each
// entry is a pure function of its place, and is worked out by the first job that needs it.
type stock struct {
	stockKey
	warps []atomic.Pointer[imageWarp]
	// labels has the teacher's probabilities for each variant of each tile.
	labels   []atomic.Pointer[[]kernel.Lane]
	variants int
}

type stockKey struct {
	data        weak.Pointer[dataset.Data]
	distortions Distortions
	teacher     [sha256.Size]byte
}

var stocks struct {
	sync.Mutex
	latest []*stock
}

func stockFor(job Job, data *dataset.Data) *stock {
	key := stockKey{weak.Make(data), job.Genes.Distortions, sha256.Sum256(job.Teacher)}
	key.distortions.Share = 0
	stocks.Lock()
	defer stocks.Unlock()
	var found *stock
	if i := slices.IndexFunc(stocks.latest, func(s *stock) bool { return s.stockKey == key }); i >= 0 {
		found = stocks.latest[i]
		stocks.latest = slices.Delete(stocks.latest, i, i+1)
	} else {
		found = &stock{stockKey: key, warps: make([]atomic.Pointer[imageWarp], min(max(stockBytes/4/data.Schema.Shape.Len(), 1), mostWarps)), variants: variantsOf(data)}
		found.labels = make([]atomic.Pointer[[]kernel.Lane], found.variants*len(data.Train.Tiles))
	}
	stocks.latest = slices.Insert(stocks.latest[:min(len(stocks.latest), keptStocks-1)], 0, found)
	return found
}

// variantsOf is more for few rows, which a network would otherwise learn by heart with all their variants.
func variantsOf(data *dataset.Data) int {
	const enoughTiles = 4096
	tiles := len(data.Train.Tiles)
	return max(min(max(mostVariants, enoughTiles/tiles), stockBytes/(tiles*data.Schema.Outputs()*kernel.LaneBytes)), 1)
}

// LabellingWork is what it costs a teacher to label the made-up rows of one set of distortions.
func LabellingWork(teacher *network.Network, data *dataset.Data) float64 {
	return network.Compile(teacher).Cost().Forward * float64(variantsOf(data)*len(data.Train.Tiles))
}

// imageFeed chooses how a tile of images is distorted, and has any teacher label it.
type imageFeed struct {
	*stock
	random *rand.Rand
	shape  network.Shape
	share  float64
	// teacher is nil in a job that has none.
	teacher func() (*network.Engine, float32)
}

func newImageFeed(job Job, data *dataset.Data, random *rand.Rand) *imageFeed {
	f := &imageFeed{stock: stockFor(job, data), random: random, shape: data.Schema.Shape, share: job.Genes.Distortions.Share}
	if job.Teacher != nil {
		f.teacher = sync.OnceValues(func() (*network.Engine, float32) {
			net, err := wire.Decode(job.Teacher, new(any))
			if err != nil || (&network.Model{Schema: data.Schema, Network: net}).Validate() != nil {
				panic("the teacher is unsound")
			}
			return network.Compile(net), net.Gain
		})
	}
	return f
}

// distort returns a warp for a tile, or nil to leave it as it is, and the teacher's labels if there are any.
func (f *imageFeed) distort(number int, tile *dataset.Tile) (imageWarp, []kernel.Lane) {
	if f.random.Float64() >= f.share {
		return nil, nil
	}
	place := number*f.variants + f.random.IntN(f.variants)
	if f.teacher == nil || place >= len(f.labels) {
		return f.warp(f.random.IntN(len(f.warps))), nil
	}
	warp := f.warp(place % len(f.warps))
	return warp, *stocked(&f.labels[place], func() []kernel.Lane {
		engine, gain := f.teacher()
		labels := slices.Clone(engine.Forward(&tile.Tile, network.Distortion{Sources: warp}))
		kernel.Clamp(labels, labels, kernel.Affine{Scale: gain, Low: -1e6, High: 1e6})
		kernel.Softmax(labels, labels)
		return labels
	})
}

func (f *imageFeed) warp(number int) imageWarp {
	return *stocked(&f.warps[number], func() imageWarp {
		return drawImageWarp(f.shape, f.distortions, rand.New(rand.NewPCG(uint64(number), 3)))
	})
}

// stocked fills an entry if it is empty. Two jobs that do so at once store the same.
func stocked[T any](entry *atomic.Pointer[T], compute func() T) *T {
	if entry.Load() == nil {
		entry.Store(new(compute()))
	}
	return entry.Load()
}
