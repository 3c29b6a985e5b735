package mutate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

// imageRules allow the named geometry mutations, every time, and nothing else.
func imageRules(connections int, names ...string) Rules {
	rules := Rules{
		Limit:    fitness.Limit{Measure: network.ByBytes, Size: 2000, Connections: connections},
		Geometry: true, Tying: true, MayDisrupt: true, Exploration: 1, Chances: map[string]float64{},
	}
	for _, name := range names {
		rules.Chances[name] = 1
	}
	return rules
}

func geometryNames() (names []string) {
	for _, m := range geometryMutations {
		names = append(names, m.name)
	}
	return names
}

func childOf(t *testing.T, parent *network.Network, rules Rules, random *rand.Rand) *Child {
	t.Helper()
	child := &Child{Network: parent.Clone(), Size: network.Size{Connections: parent.Connections(), Bytes: rules.Limit.Size / 2}}
	child.Mutate(rules, random)
	if err := child.Network.Validate(); err != nil {
		t.Fatalf("after %v: %v", child.Applied, err)
	}
	return child
}

func groupedNetwork(random *rand.Rand) *network.Network {
	return networktest.Random(random, networktest.Options{Kind: networktest.Grouped})
}

// largestChange is how far two networks' outputs differ on a random image.
func largestChange(a, b *network.Network, random *rand.Rand) (change float64) {
	image := make([]float64, a.Inputs)
	for i := range image {
		image[i] = random.Float64()
	}
	before, after := networktest.NewOracle(a).Forward(image).Outputs, networktest.NewOracle(b).Forward(image).Outputs
	for i := range before {
		change = max(change, math.Abs(before[i]-after[i]))
	}
	return change
}

func TestGeometryKeepsLineagesValidAndAffordable(t *testing.T) {
	shapes := []network.Shape{{Height: 1, Width: 1, Channels: 1}, {Height: 1, Width: 40, Channels: 2}, {Height: 33, Width: 2, Channels: 1}, {Height: 64, Width: 48, Channels: 3}}
	applied := map[string]int{}
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 0))
		net := groupedNetwork(random)
		if seed%3 == 0 {
			shape := pick(random, shapes)
			net = &network.Network{Inputs: shape.Len(), Shape: shape, Outputs: make([]network.Unit, 2), Gain: 1}
		}
		rules := imageRules(pick(random, []int{50, 3000, 12000}))
		groupCost := func() int { return -(&editor{Child: &Child{Network: net}}).spare() }
		most := max(groupCost(), rules.Limit.Connections-min(rules.Limit.Size, rules.Limit.Connections/2))
		for _, name := range geometryNames() {
			rules.Chances[name] = 0.4
		}
		for range 12 {
			child := childOf(t, net, rules, random)
			for _, name := range child.Applied {
				applied[name]++
			}
			net = child.Network
			if groupCost() > most {
				t.Fatalf("seed %d: after %v the groups have %d connections, over %d", seed, child.Applied, groupCost(), most)
			}
			net.Trim()
		}
	}
	for _, name := range geometryNames() {
		if applied[name] == 0 {
			t.Errorf("%s never applied", name)
		}
	}
}

func TestGeometryKeepsTheFunction(t *testing.T) {
	const exact, whispered = 1e-5, 50 * whisper
	tolerances := map[string]float64{
		"grow_kernel": exact, "read_cells": exact, "add_kernel": exact, "untie": exact, "copy_unit": whispered,
	}
	for name, tolerance := range tolerances {
		t.Run(name, func(t *testing.T) {
			applied := 0
			for seed := range uint64(100) {
				random := rand.New(rand.NewPCG(seed, 1))
				parent := groupedNetwork(random)
				child := childOf(t, parent, imageRules(20000, name), random)
				applied += len(child.Applied)
				if change := largestChange(parent, child.Network, random); change > tolerance || child.Disrupted {
					t.Fatalf("seed %d: an output moved by %g; disrupted: %v", seed, change, child.Disrupted)
				}
			}
			if applied < 20 {
				t.Errorf("it applied only %d times", applied)
			}
		})
	}
}

func TestGeometryNeedsPositionsTiesAndBytes(t *testing.T) {
	for name, forbid := range map[string]func(*Rules){
		"geometry off":   func(r *Rules) { r.Geometry = false },
		"tying off":      func(r *Rules) { r.Tying = false },
		"by connections": func(r *Rules) { r.Limit.Measure = network.ByConnections },
	} {
		random, rules := rand.New(rand.NewPCG(1, 2)), imageRules(20000, geometryNames()...)
		forbid(&rules)
		if child := childOf(t, groupedNetwork(random), rules, random); len(child.Applied) > 0 {
			t.Errorf("%s: %v applied", name, child.Applied)
		}
	}
}

func TestConvolveReplacesAMixerUnlessItMustStay(t *testing.T) {
	for _, keep := range []bool{false, true} {
		random, rules := rand.New(rand.NewPCG(1, 5)), imageRules(20000, geometryNames()...)
		parent := networktest.Random(random, networktest.Options{Kind: networktest.Mixed, Inputs: 64})
		parent.Shape, rules.KeepMixer = network.Shape{Height: 8, Width: 8, Channels: 1}, keep
		child := childOf(t, parent, rules, random)
		if net := child.Network; (net.Mixer != nil) != keep || (len(net.Groups) == 0) != keep || child.Disrupted == keep {
			t.Errorf("KeepMixer %v: got a %s with %d groups after %v", keep, net.Family(), len(net.Groups), child.Applied)
		}
	}
}

func TestTieUnitsGathersShiftedCopiesOnly(t *testing.T) {
	shape := network.Shape{Height: 8, Width: 8, Channels: 1}
	parent := &network.Network{Inputs: shape.Len(), Shape: shape, Outputs: make([]network.Unit, 1), Gain: 1}
	plant := func(row, column int, weights ...float32) {
		unit := network.Unit{ID: network.ID(len(parent.Hidden) + 1), Depth: 1, Activation: network.ReLU}
		for i, weight := range weights {
			connect(&unit, network.Source{Index: int32(shape.Index(row+i/2, column+i%2, 0))}, weight)
		}
		parent.Hidden = append(parent.Hidden, unit)
		connect(&parent.Outputs[0], network.Source{Owner: unit.ID}, float32(unit.ID))
	}
	plant(3, 0, 2, -1, 1)
	plant(0, 4, 4, -2, 2)
	plant(6, 6, 1, -0.5, 0.5)
	plant(2, 2, -1, -1, 3)

	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 3))
		net := childOf(t, parent, imageRules(20000, "tie_units"), random).Network
		if len(net.Groups) != 1 || len(net.Hidden) != 1 || net.Hidden[0].ID != 4 {
			t.Fatalf("got %d groups and the units %v; want one group and unit 4", len(net.Groups), net.Hidden)
		}
		if change := largestChange(parent, net, random); change > 1e-5 {
			t.Errorf("the output moved by %g", change)
		}
	}
}

// On a smooth image the cells that a stride leaves out are like their
// neighbours, so a pool that stays in place hardly changes.
func TestStrideKeepsPoolsInPlace(t *testing.T) {
	shape := network.Shape{Height: 24, Width: 24, Channels: 1}
	parent := &network.Network{Inputs: shape.Len(), Shape: shape, Outputs: make([]network.Unit, 4), Gain: 1, Groups: []network.Group{
		{ID: 1, Height: 12, Width: 12, Stride: 2, Taps: []network.Connection{{Weight: network.Weight{Value: 1}}}},
		{ID: 2, Height: 2, Width: 2, Stride: 6, Pool: &network.Pool{Source: network.Source{Owner: 1}, Height: 5, Width: 5}},
	}}
	for cell := range parent.Outputs {
		connect(&parent.Outputs[cell], network.Source{Owner: 2, Index: int32(cell)}, 1)
	}
	ramp := make([]float64, shape.Len())
	for i := range ramp {
		ramp[i] = float64(i)
	}
	want := networktest.NewOracle(parent).Forward(ramp).Outputs
	strides := map[int]bool{}
	for seed := range uint64(10) {
		net := childOf(t, parent, imageRules(20000, "stride"), rand.New(rand.NewPCG(seed, 4))).Network
		strides[net.Groups[0].Stride] = true
		got := networktest.NewOracle(net).Forward(ramp).Outputs
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-3 }) {
			t.Errorf("at stride %d the pools give %v, not %v", net.Groups[0].Stride, got, want)
		}
	}
	if !strides[1] || !strides[4] {
		t.Errorf("the strides were %v; want both 1 and 4", strides)
	}
}
