package evolve

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/switchnet"
)

// smallestMixer is a projection alone.
var smallestMixer = wiring.MixerPlan{Widen: 1, Block: 1}

// founderPlans are the mixers that founders try, the richest first.
var founderPlans = []wiring.MixerPlan{
	{Widen: 1, Depth: 2, Block: 4}, {Widen: 1, Depth: 1, Block: 4}, {Widen: 1, Depth: 1, Block: 1}, smallestMixer,
}

// mixerFits also counts the bytes that any mixer takes, which reads and so scales every input.
func (s Settings) mixerFits(plan wiring.MixerPlan, schema *network.Schema, readOut int, limit fitness.Limit) bool {
	if !plan.Fits(schema.Inputs(), readOut, limit) {
		return false
	}
	if limit.Measure == network.ByBytes {
		least := s.leastSwitchNet(schema)
		admitted := limit.Admits(least)
		limit.Size = limit.Goal(least) - least.Bytes
		return admitted && limit.Size > 0 && plan.Fits(schema.Inputs(), readOut, limit)
	}
	return true
}

// switchNetFounder returns an untrained Switch Net for a rung, or nil if none
// fits. The first founding takes the richest mixer that leaves a fifth of the limit
// to its read-out, and the second the next, if that too has layers.
func (f *founding) switchNetFounder(rung int, random *rand.Rand) *network.Network {
	schema, limit := f.schema(), f.Settings.limit(rung)
	inputs, connections := schema.Inputs(), f.Settings.connectionsIn(limit.Size)
	plans := slices.DeleteFunc(slices.Clone(founderPlans), func(plan wiring.MixerPlan) bool {
		readOut := schema.Outputs()
		if plan.Depth > 0 {
			readOut = max(readOut, connections/5)
		}
		return !f.Settings.mixerFits(plan, schema, readOut, limit)
	})
	if len(plans) == 0 {
		return nil
	}
	plan := plans[0]
	if f.number > 0 && len(plans) > 1 && plans[1].Depth > 0 {
		plan = plans[1]
	}
	plan.Signs = wiring.DrawSigns([]switchnet.Rule{switchnet.Subrandom, switchnet.None}[f.number%2], random)
	if limit.Measure == network.ByConnections {
		connections -= plan.Connections(inputs)
	}
	var hidden []int
	if f.Settings.Start == Pruned {
		hidden = []int{min(max(int(math.Sqrt(float64(connections))), 4), 200)}
	}
	net, _ := wiring.SwitchNet(schema, plan, hidden, random) // Fits has checked the plan.
	return f.Settings.Quantised(net)
}

// noSwitchNet says in a line which sizes no Switch Net fits, or is empty if one fits all.
func (s Settings) noSwitchNet(schema *network.Schema) string {
	tooSmall := 0
	for rung, size := range s.Sizes {
		if !s.mixerFits(smallestMixer, schema, schema.Outputs(), s.limit(rung)) {
			tooSmall = size
		}
	}
	if tooSmall == 0 || !slices.Contains(s.Families, network.SwitchNet) {
		return ""
	}
	if err := smallestMixer.Check(schema.Inputs()); err != nil {
		return "no Switch Net fits this data: " + err.Error()
	}
	least := s.leastSwitchNet(schema)
	if s.RAM > 0 && least.RAM > s.RAM {
		return fmt.Sprintf("no Switch Net fits in %d bytes of RAM: the smallest for this data needs %d", s.RAM, least.RAM)
	}
	return fmt.Sprintf("no Switch Net fits in %d %s or fewer: the smallest for this data has %d connections in %d bytes",
		tooSmall, s.SizeBy, least.Connections, least.Bytes)
}

// leastSwitchNet is the size of a projection with one connection to each output.
func (s Settings) leastSwitchNet(schema *network.Schema) network.Size {
	net := wiring.Empty(schema)
	net.Mixer = smallestMixer.Mixer(net.Inputs, nil)
	for i := range net.Outputs {
		net.Outputs[i].Connections = []network.Connection{{Weight: network.Weight{Value: 1}}}
	}
	return s.measure(net, schema)
}

func (s Settings) onlySwitchNets() bool {
	return slices.Equal(s.Families, []network.Family{network.SwitchNet})
}
