package fitness

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// A quantised network trains through its rounding: each step computes with the
// rounded weights, and moves the unrounded ones by their gradients.
const (
	// The steps that weights are rounded to follow the weights this often, until stepsFixedAt.
	stepChoiceSteps = 32
	stepsFixedAt    = 0.85
	// Weights near the middle of two levels flip between them however low the
	// rate. So they stop early, and the biases and norms settle on them.
	levelsFixedAt = 0.96
)

func (t *trainer) quantised() bool { return t.net.Bits > 0 }

// round follows any change to a quantised network's effective weights.
func (t *trainer) round() {
	if t.steps%stepChoiceSteps == 0 && t.position() < stepsFixedAt {
		t.engine.ChooseSteps()
		t.work += workPerChoice * float64(len(t.engine.WeightSlots))
	}
	t.engine.Round()
}

// dropChannels removes the channels whose scale is off.
func dropChannels(net *network.Network) {
	for i := 0; i < len(net.Banks); i++ {
		if net.Banks[i].Kind == network.Full {
			channels := net.Banks[gateOf(net, i)].Channels
			net.KeepChannels(i, func(c int) bool { return channels[c].Scale.Value != 0 })
		}
	}
}

// rounded returns a part with the inputs that a quantised network computes from its rows.
func rounded(part dataset.Part, schema *network.Schema) dataset.Part {
	if len(part.Tiles) == 0 || part.Tiles[0].Rounded || schema.IsSignal() {
		return part
	}
	round := schema.Rounder()
	part.Tiles = slices.Clone(part.Tiles)
	for i := range part.Tiles {
		part.Tiles[i].Tile = round(&part.Tiles[i].Tile)
	}
	return part
}

// roundedValidations remembers rounded validation rows for as long as their data
// lives. Rounding a table again for each candidate would cost as much as training it.
var roundedValidations sync.Map

// validation returns the rows that the trainer's network is scored on.
func (t *trainer) validation() dataset.Part {
	if !t.quantised() {
		return t.data.Validation
	}
	key := weak.Make(t.data)
	part, found := roundedValidations.Load(key)
	if !found {
		part, _ = roundedValidations.LoadOrStore(key, rounded(t.data.Validation, &t.data.Schema))
		runtime.AddCleanup(t.data, roundedValidations.Delete, any(key))
	}
	return part.(dataset.Part)
}
