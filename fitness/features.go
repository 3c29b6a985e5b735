package fitness

import (
	"fmt"
	"sync"
	"weak"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// A feature is held as a byte, with featureZero added.
const featureZero = 128

// featureTile holds what a front end makes of a tile of signals, feature by feature.
type featureTile [][kernel.Rows]uint8

// featurer gives a network the inputs of any tile. It serves one goroutine.
type featurer struct {
	frontEnd *network.FrontEnd
	name     string
	loads    []kernel.Load
	loaded   network.Tile
}

// newFeaturer takes nil for a network that reads its tiles as they are.
func newFeaturer(frontEnd *network.FrontEnd) *featurer {
	if frontEnd == nil {
		return nil
	}
	f := &featurer{frontEnd: frontEnd, name: fmt.Sprint(*frontEnd), loaded: network.Tile{Floats: kernel.Lanes(frontEnd.Out().Len()), Rounded: true}}
	for feature := range f.loaded.Floats {
		f.loads = append(f.loads, kernel.Load{Input: int32(feature), Factor: 1})
	}
	return f
}

// inputs are valid until the next call.
func (f *featurer) inputs(tile *dataset.Tile) *network.Tile {
	if tile.Spans == nil {
		return &tile.Tile
	}
	f.load(f.loaded.Floats, f.features(tile))
	return &f.loaded
}

func (f *featurer) load(lanes []kernel.Lane, features featureTile) {
	kernel.LoadBytes(lanes, features, features, kernel.Loading{Loads: f.loads, Scale: network.FeatureStep, Offset: -featureZero * network.FeatureStep})
}

func (f *featurer) features(tile *dataset.Tile) featureTile {
	key := featureKey{weak.Make(&tile.Spans[0]), f.name}
	features := sharedFeatures.find(key)
	if features != nil {
		return features
	}
	features = make(featureTile, len(f.loads))
	values := make([]int8, len(features))
	for row := range tile.Rows {
		f.frontEnd.Features(values, tile.Signal(row))
		for i, value := range values {
			features[i][row] = uint8(value) + featureZero
		}
	}
	sharedFeatures.keep(key, features)
	return features
}

type featureKey struct {
	tile     weak.Pointer[dataset.Span]
	frontEnd string
}

// featureCache spares the candidates that share a front end from each computing it.
// When its young half is full that becomes the old, and the old is dropped.
type featureCache struct {
	sync.Mutex
	young, old map[featureKey]featureTile
	bytes      int
}

const featureCacheBytes = 192 << 20

var sharedFeatures = featureCache{young: map[featureKey]featureTile{}}

func (c *featureCache) find(key featureKey) featureTile {
	c.Lock()
	young, old := c.young[key], c.old[key]
	c.Unlock()
	if young == nil && old != nil {
		c.keep(key, old)
		return old
	}
	return young
}

func (c *featureCache) keep(key featureKey, features featureTile) {
	c.Lock()
	defer c.Unlock()
	if c.bytes > featureCacheBytes/2 {
		c.young, c.old, c.bytes = map[featureKey]featureTile{}, c.young, 0
	}
	c.young[key], c.bytes = features, c.bytes+len(features)*kernel.Rows
}
