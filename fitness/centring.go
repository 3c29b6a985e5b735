package fitness

import (
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// Pixels are scaled but not centred. On a bright ground every weight of a unit
// then pulls as its bias does, which drowns the signal and kills ReLU units. So
// the trainer learns as if the mean pixel were subtracted, and folds that back
// into the biases: the network itself still reads plain pixels.

// groundLevel returns the mean input of the first training tile, or zero for a
// table and for images whose ground is already black.
func groundLevel(data *dataset.Data) float32 {
	if !data.Schema.IsImage() {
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

// field is the slots of a unit or group that reads pixels.
type field struct {
	bias    int32
	weights []int32
	// shift is what centring now takes from the bias.
	shift float32
}

// findFields follows a load. Units that have never been trained start centred.
func (t *trainer) findFields() {
	t.fields = nil
	if t.ground == 0 || t.net.Mixer != nil {
		return
	}
	weightSlots, biasSlots := t.engine.WeightSlots, t.engine.BiasSlots
	add := func(connections []network.Connection, bias float32) {
		f, fresh := field{bias: biasSlots[0]}, bias == 0
		for i, c := range connections {
			if c.Owner == network.Features {
				f.weights, fresh = append(f.weights, weightSlots[i]), fresh && c.Moment == 0
			}
		}
		weightSlots, biasSlots = weightSlots[len(connections):], biasSlots[1:]
		if !fresh {
			f.shift = t.shiftOf(&f)
		}
		if len(f.weights) > 0 {
			t.fields = append(t.fields, f)
		}
	}
	for _, group := range t.net.Groups {
		if group.Pool == nil {
			add(group.Taps, group.Bias)
		}
	}
	for unit := range t.net.Units() {
		add(unit.Connections, unit.Bias)
	}
	t.centreBiases()
}

func (t *trainer) shiftOf(f *field) float32 {
	var sum float32
	for _, slot := range f.weights {
		sum += t.engine.Parameters[slot]
	}
	return t.ground * sum
}

// centreBiases has each bias make up for what the ground adds through weights that have changed.
func (t *trainer) centreBiases() {
	for i := range t.fields {
		f := &t.fields[i]
		shift := t.shiftOf(f)
		t.engine.Parameters[f.bias] += f.shift - shift
		f.shift = shift
	}
}

// centreGradients takes the ground's part out of the weights' gradients.
func (t *trainer) centreGradients() {
	gradients := t.engine.Gradients
	for i := range t.fields {
		part := t.ground * gradients[t.fields[i].bias]
		for _, slot := range t.fields[i].weights {
			gradients[slot] -= part
		}
	}
}

func (t *trainer) centringWork() float64 {
	count := 0
	for i := range t.fields {
		count += len(t.fields[i].weights)
	}
	return workPerCentring * float64(count)
}
