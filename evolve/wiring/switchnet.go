package wiring

import (
	"fmt"
	"math/bits"
	"math/rand/v2"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/switchnet"
)

// MixerRate is Adam's rate for a pure Switch Net, whose weights are near one
// and so take longer steps than a graph's.
const MixerRate = 0.03

// The limits of a mixer's plan.
const (
	maxMixerDepth   = 64
	maxMixerWeights = 1 << 24
)

// MixerPlan is all that describes a mixer before it is trained.
type MixerPlan struct {
	Signs switchnet.Signs `json:"signs"`
	// Widen is how many times the inputs are repeated: 1, 2 or 4.
	Widen int `json:"widen"`
	// Depth is the number of Switch Net layers, and Block their block width.
	Depth int `json:"depth"`
	Block int `json:"block"`
}

// PlanOf returns the plan of a network's mixer.
func PlanOf(net *network.Network) MixerPlan {
	mixer := net.Mixer
	return MixerPlan{mixer.Signs, mixer.Width / network.MixerWidth(net.Inputs, 1), len(mixer.Layers), mixer.Block}
}

// Check says what is wrong with a plan for that many inputs.
func (p MixerPlan) Check(inputs int) error {
	width := network.MixerWidth(inputs, p.Widen)
	switch {
	case p.Widen != 1 && p.Widen != 2 && p.Widen != 4:
		return fmt.Errorf("a mixer widens by 1, 2 or 4, not by %d", p.Widen)
	case width > network.MaxMixerWidth:
		return fmt.Errorf("the mixer would be %d wide, past the limit of %d; widen less or use fewer inputs", width, network.MaxMixerWidth)
	case p.Depth < 0 || p.Depth > maxMixerDepth:
		return fmt.Errorf("a mixer's depth is from 0 to %d, not %d", maxMixerDepth, p.Depth)
	case p.Block < 1 || bits.OnesCount(uint(p.Block)) != 1:
		return fmt.Errorf("a block's width is a power of two, not %d", p.Block)
	case p.Block > width:
		return fmt.Errorf("a block of %d is wider than the mixer, which is %d wide; narrow the block or widen the mixer", p.Block, width)
	case 2*p.Block*width*p.Depth > maxMixerWeights:
		return fmt.Errorf("the mixer would have %d weights, past the limit of %d; narrow the block", 2*p.Block*width*p.Depth, maxMixerWeights)
	}
	return nil
}

// Connections counts the planned mixer's connections with every weight on.
func (p MixerPlan) Connections(inputs int) int {
	width := network.MixerWidth(inputs, p.Widen)
	return width * ((p.Depth+1)*bits.TrailingZeros(uint(width)) + p.Depth*p.Block)
}

// Fits reports whether the plan is sound and leaves room within a limit for a
// read-out of that many outputs.
func (p MixerPlan) Fits(inputs, outputs int, limit fitness.Limit) bool {
	if p.Check(inputs) != nil {
		return false
	}
	size := network.Size{Connections: p.Connections(inputs) + outputs}
	// A weight takes at most two bytes. Half of the limit stays for the rest.
	size.Bytes = 2 * 2 * 2 * p.Block * network.MixerWidth(inputs, p.Widen) * p.Depth
	return limit.Admits(size)
}

// Mixer returns a mixer whose layers are near the identity.
func (p MixerPlan) Mixer(inputs int, random *rand.Rand) *network.Mixer {
	mixer := &network.Mixer{Signs: p.Signs, Width: network.MixerWidth(inputs, p.Widen), Block: p.Block}
	for range p.Depth {
		layer := IdentityLayer(mixer)
		for i := range layer {
			layer[i].Value += float32(0.1 * random.NormFloat64())
		}
		mixer.Layers = append(mixer.Layers, layer)
	}
	return mixer
}

// IdentityLayer returns a layer for a mixer that passes every element on as it is.
func IdentityLayer(mixer *network.Mixer) []network.Weight {
	layer := make([]network.Weight, 2*mixer.Block*mixer.Width)
	for vector := range 2 * mixer.Width {
		layer[vector*mixer.Block+vector/2%mixer.Block].Value = 1
	}
	return layer
}

// SwitchNet returns a mixer with fully connected layers of the given widths
// behind it. With none it is a pure Switch Net, each output reading one
// feature, unless the mixer has no layers or too few features for that.
func SwitchNet(schema *network.Schema, plan MixerPlan, hidden []int, random *rand.Rand) (*network.Network, error) {
	net := Empty(schema)
	if err := plan.Check(net.Inputs); err != nil {
		return nil, err
	}
	net.Mixer = plan.Mixer(net.Inputs, random)
	if len(hidden) > 0 || plan.Depth == 0 || net.Mixer.Width < len(net.Outputs) {
		addLayers(net, hidden, random)
		return net, nil
	}
	for i := range net.Outputs {
		net.Outputs[i].Connections = []network.Connection{{Source: network.Source{Index: int32(i)}, Weight: network.Weight{Value: 1}}}
	}
	return net, nil
}

// DrawSigns returns signs under a rule. Random signs get a seed; the others
// start from the golden step.
func DrawSigns(rule switchnet.Rule, random *rand.Rand) switchnet.Signs {
	switch rule {
	case switchnet.None:
		return switchnet.Signs{Rule: rule}
	case switchnet.Random:
		return switchnet.Signs{Rule: rule, Step: switchnet.GoldenStep, Phase: random.Uint32()}
	case switchnet.XorShift:
		return switchnet.Signs{Rule: rule, Step: switchnet.GoldenStep, Shift: uint8(1 + random.IntN(16))}
	default:
		return switchnet.Signs{Rule: rule, Step: switchnet.GoldenStep}
	}
}
