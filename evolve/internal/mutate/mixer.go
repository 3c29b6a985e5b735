package mutate

import (
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/switchnet"
)

// widestBlock bounds evolved blocks, whose weights take time on or off.
const widestBlock = 32

// The read-out is a graph like any other, so the graph's mutations evolve it.
var mixerMutations = []mutation{
	{"widen_block", 0.03, structural, (*editor).widenBlock},
	{"add_layers", 0.03, structural, (*editor).addLayers},
	{"narrow_block", 0.03, disruptive, (*editor).narrowBlock},
	{"mixer_depth", 0.05, disruptive, (*editor).changeMixerDepth},
	{"mixer_width", 0.03, disruptive, (*editor).changeMixerWidth},
	{"signs", 0.05, disruptive, (*editor).changeSigns},
}

// replan returns the mixer's plan after an edit, and whether that is a new plan that fits.
func (e *editor) replan(edit func(*wiring.MixerPlan)) (plan wiring.MixerPlan, usable bool) {
	if e.Network.Mixer == nil {
		return plan, false
	}
	plan = wiring.PlanOf(e.Network)
	edit(&plan)
	return plan, plan != wiring.PlanOf(e.Network) && plan.Block <= widestBlock &&
		plan.Fits(e.Network.Inputs, len(e.Network.Outputs), e.Limit)
}

// widenBlock joins pairs of blocks. The new weights are zero, so the function stays.
func (e *editor) widenBlock() bool {
	return e.resizeBlock(func(plan *wiring.MixerPlan) { plan.Block *= 2 })
}

// narrowBlock halves the blocks, and loses the weights between the halves.
func (e *editor) narrowBlock() bool {
	return e.resizeBlock(func(plan *wiring.MixerPlan) { plan.Block /= 2 })
}

func (e *editor) resizeBlock(edit func(*wiring.MixerPlan)) bool {
	plan, usable := e.replan(edit)
	if !usable || plan.Depth == 0 {
		return false
	}
	mixer := e.Network.Mixer
	for i, old := range mixer.Layers {
		layer := make([]network.Weight, 2*plan.Block*mixer.Width)
		kept := min(mixer.Block, plan.Block)
		for vector := range 2 * mixer.Width {
			// Both blocks hold the narrower one's places around this element.
			first := vector / 2 / kept * kept
			copy(layer[vector*plan.Block+first%plan.Block:][:kept], old[vector*mixer.Block+first%mixer.Block:])
		}
		mixer.Layers[i] = layer
	}
	mixer.Block = plan.Block
	return true
}

// addLayers adds two identity layers. The transform is its own inverse, so
// two keep the function, where one would not.
func (e *editor) addLayers() bool {
	if _, usable := e.replan(func(plan *wiring.MixerPlan) { plan.Depth += 2 }); !usable {
		return false
	}
	mixer := e.Network.Mixer
	place := e.random.IntN(len(mixer.Layers) + 1)
	mixer.Layers = slices.Insert(mixer.Layers, place, wiring.IdentityLayer(mixer), wiring.IdentityLayer(mixer))
	return true
}

func (e *editor) changeMixerDepth() bool {
	return e.rebuildMixer(func(plan *wiring.MixerPlan) { plan.Depth += pick(e.random, []int{-1, 1}) })
}

func (e *editor) changeMixerWidth() bool {
	return e.rebuildMixer(func(plan *wiring.MixerPlan) { plan.Widen = pick(e.random, []int{1, 2, 4}) })
}

// changeSigns draws another rule, and half of the time another step for it.
func (e *editor) changeSigns() bool {
	return e.rebuildMixer(func(plan *wiring.MixerPlan) {
		plan.Signs = wiring.DrawSigns(pick(e.random, switchnet.Rules), e.random)
		if plan.Signs.Rule != switchnet.None && e.random.IntN(2) == 0 {
			plan.Signs.Step = e.random.Uint32() | 1
		}
	})
}

// rebuildMixer starts the mixer afresh under an edited plan. The features then
// mean something else, so the graph keeps its units but not its view of them.
func (e *editor) rebuildMixer(edit func(*wiring.MixerPlan)) bool {
	plan, usable := e.replan(edit)
	if !usable {
		return false
	}
	net := e.Network
	bits := net.Mixer.Bits
	net.Mixer = plan.Mixer(net.Inputs, e.random)
	net.Mixer.Bits = bits
	for unit := range net.Units() {
		count := len(unit.Connections)
		unit.Connections = slices.DeleteFunc(unit.Connections, func(c network.Connection) bool { return c.Owner == network.Features })
		for range count - len(unit.Connections) {
			connect(unit, network.Source{Index: int32(e.random.IntN(net.Mixer.Width))}, float32(0.1*e.random.NormFloat64()))
		}
	}
	for _, weight := range net.Weights() {
		weight.Moment = 0
	}
	return true
}
