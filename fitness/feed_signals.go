package fitness

import (
	"math/rand/v2"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

const (
	// leastDealt is the tiles that few signals are dealt into, so that each meets several others.
	leastDealt = 16
	// quarters is how many distorted tiles a step takes its rows from.
	quarters = kernel.Rows / kernel.Batch
)

// signalFeed deals out tiles of distorted features. All rows of a tile are warped alike, which
// lets the kernels do it. So that a step still sees several warps, it takes a quarter of its rows
// from each of the last four.
type signalFeed struct {
	*featurer
	*warper
	// whole are tiles of the data, and dealt were made of its other rows.
	whole []*dataset.Tile
	dealt []dealtTile
	order shuffled
	ready [quarters]dataset.Tile
	turn  int
}

type dealtTile struct {
	features featureTile
	targets  kernel.Lane
}

// place is a row of a tile.
type place struct {
	tile, row int
}

func newSignalFeed(job Job, parts []dataset.Part, sound bool, random *rand.Rand) *signalFeed {
	frontEnd := job.Network.FrontEnd
	f := &signalFeed{featurer: newFeaturer(frontEnd), warper: newWarper(frontEnd, job.Genes.Distortions, usualFrames(frontEnd, &parts[0].Tiles[0]), sound, random)}
	var loose []*dataset.Tile
	for _, part := range parts {
		for i := range part.Tiles {
			// A short tile is made up by the rows of the one before it.
			if i+2 < len(part.Tiles) && len(parts[0].Tiles) >= leastDealt {
				f.whole = append(f.whole, &part.Tiles[i])
			} else {
				loose = append(loose, &part.Tiles[i])
			}
		}
	}
	f.deal(loose, random)
	f.order = newShuffled(len(f.whole)+len(f.dealt), random)
	for i := range f.ready {
		f.ready[i] = dataset.Tile{Tile: network.Tile{Floats: kernel.Lanes(frontEnd.Out().Len())}, Rows: kernel.Rows}
	}
	for range quarters - 1 {
		f.next()
	}
	return f
}

// usualFrames is the mean length of some signals without their padding.
func usualFrames(frontEnd *network.FrontEnd, tile *dataset.Tile) float32 {
	samples := 0
	for row := range tile.Rows {
		samples += len(tile.Signal(row))
	}
	return max(float32(samples)/float32(tile.Rows*frontEnd.Channels*frontEnd.Stride), 1)
}

// deal fills whole tiles with the rows of others, each about as often.
func (f *signalFeed) deal(tiles []*dataset.Tile, random *rand.Rand) {
	var places []place
	var features []featureTile
	for i, tile := range tiles {
		features = append(features, f.features(tile))
		for row := range tile.Rows {
			places = append(places, place{i, row})
		}
	}
	rows := len(places)
	if len(f.whole) == 0 {
		rows *= (leastDealt*kernel.Rows + rows - 1) / rows
	}
	f.dealt = make([]dealtTile, (rows+kernel.Rows-1)/kernel.Rows)
	order := newShuffled(len(places), random)
	for i := range f.dealt {
		dealt := &f.dealt[i]
		dealt.features = make(featureTile, len(f.loads))
		for row := range kernel.Rows {
			from := places[order.next()]
			dealt.targets[row] = tiles[from.tile].Targets[from.row]
			for k := range dealt.features {
				dealt.features[k][row] = features[from.tile][k][from.row]
			}
		}
	}
}

// next returns a tile that is valid until the next call.
func (f *signalFeed) next() *dataset.Tile {
	var features featureTile
	var targets *kernel.Lane
	if i := f.order.next(); i < len(f.whole) {
		features, targets = f.features(f.whole[i]), &f.whole[i].Targets
	} else {
		features, targets = f.dealt[i-len(f.whole)].features, &f.dealt[i-len(f.whole)].targets
	}
	f.load(f.source(), features)
	warped := f.warp()
	f.turn++
	for q := range quarters {
		type quarter = [kernel.Batch]float32
		into, first := &f.ready[(f.turn+q)%quarters], q*kernel.Batch
		*(*quarter)(into.Targets[first:]) = quarter(targets[first:])
		for i := range warped {
			*(*quarter)(into.Floats[i][first:]) = quarter(warped[i][first:])
		}
	}
	return &f.ready[f.turn%quarters]
}
