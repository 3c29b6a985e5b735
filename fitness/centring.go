package fitness

import (
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// Pixels are scaled but not centred. On a bright ground every weight of a unit
// then pulls as its bias does, which drowns the signal and kills ReLU units. So
// the trainer subtracts the mean pixel as it loads a tile, and folds that back
// into the biases: the network itself still reads plain pixels.

// groundLevel returns the mean input of the first training tile, or zero for a
// table, for signals and for images whose ground is already black.
func groundLevel(data *dataset.Data) float32 {
	if !data.Schema.IsImage() || data.Schema.IsSignal() {
		return 0
	}
	tile := &data.Train.Tiles[0]
	var sum float64
	zeros, count := 0, 0
	add := func(value float32) {
		sum += float64(value)
		count++
		if value == 0 {
			zeros++
		}
	}
	for row := range tile.Rows {
		for i := range tile.Bytes {
			add(float32(tile.Bytes[i][row]) * tile.Scale)
		}
		for i := range tile.Floats {
			add(tile.Floats[i][row])
		}
	}
	if mean := float32(sum / float64(count)); 4*zeros < count || mean > 0.45 {
		return mean
	}
	return 0
}

// compile makes an engine that subtracts the ground, unless a mixer or a pool
// reads the pixels: those have no bias to make up for it.
func (t *trainer) compile() {
	if t.data.Train.Tiles[0].Bytes != nil && t.net.FrontEnd == nil {
		t.engine = network.CompileNarrow(t.net)
	} else {
		t.engine = network.CompileTraining(t.net)
	}
	poolsPixels := func(group network.Group) bool { return group.Pool != nil && group.Pool.Owner == network.Features }
	if t.ground != 0 && t.net.Mixer == nil && !slices.ContainsFunc(t.net.Groups, poolsPixels) {
		t.engine.Ground = t.ground
		setBiases(t.engine, t.net)
	}
}

// setBiases gives an engine the biases under which centred pixels compute what
// plain ones do in a network. Units that have never been trained start centred.
func setBiases(engine *network.Engine, net *network.Network) {
	slots := engine.BiasSlots
	for bias, connections := range net.EachBias() {
		centred := *bias
		if centred != 0 || slices.ContainsFunc(connections, func(c network.Connection) bool { return c.Moment != 0 }) {
			centred += groundSum(engine.Ground, connections)
		}
		engine.Parameters[slots[0]], slots = centred, slots[1:]
	}
}

// storeBiases is the reverse, once the network has the engine's weights.
func storeBiases(engine *network.Engine, net *network.Network) {
	slots := engine.BiasSlots
	for bias, connections := range net.EachBias() {
		*bias, slots = engine.Parameters[slots[0]]-groundSum(engine.Ground, connections), slots[1:]
	}
}

// groundSum is what the ground adds to a sum through its connections from pixels.
func groundSum(ground float32, connections []network.Connection) float32 {
	if ground == 0 {
		return 0
	}
	var weight float32
	for _, c := range connections {
		if c.Owner == network.Features {
			weight += c.Value
		}
	}
	return ground * weight
}
