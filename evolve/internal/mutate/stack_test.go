package mutate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
	"github.com/coppice/coppice/network/pack"
)

// stackRules allow the named mutations, every time, and nothing else.
func stackRules(image network.Shape, names ...string) Rules {
	rules := Rules{
		Schema:   &network.Schema{Task: network.Classify, Classes: []string{"a", "b", "c"}, Shape: image, PixelScale: 1.0 / 255},
		Limit:    fitness.Limit{Measure: network.ByBytes, Size: 1500, Connections: 100_000, RAM: 2500},
		Geometry: true, Stacks: true, MayDisrupt: true, Exploration: 1, Chances: map[string]float64{},
	}
	for _, name := range names {
		rules.Chances[name] = 1
	}
	return rules
}

func childOf(t *testing.T, parent *network.Network, rules Rules, random *rand.Rand) *Child {
	t.Helper()
	child := &Child{Network: parent.Clone(), Size: network.Size{Connections: parent.Connections()}}
	if rules.Schema != nil {
		child.Size = pack.Measure(parent, rules.Schema)
	}
	child.Mutate(rules, random)
	if err := child.Network.Validate(); err != nil {
		t.Fatalf("after %v: %v", child.Applied, err)
	}
	return child
}

var images = []network.Shape{
	{Height: 1, Width: 1, Channels: 1}, {Height: 1, Width: 90, Channels: 2}, {Height: 33, Width: 2, Channels: 1},
	{Height: 8, Width: 8, Channels: 1}, {Height: 28, Width: 28, Channels: 1}, {Height: 32, Width: 24, Channels: 3},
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

func TestNewStacksFillTheirLimitOnAnyImage(t *testing.T) {
	for seed := range uint64(18) {
		rules := stackRules(images[int(seed)%len(images)])
		rules.Limit.RAM, rules.Limit.Connections = 0, 0
		net := NewStack(rules.Schema, rules.Limit, rand.New(rand.NewPCG(seed, 0)))
		if err := net.Validate(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if size := pack.Measure(net, rules.Schema); size.Bytes > rules.Limit.Size || size.Bytes < rules.Limit.Size*8/10 {
			t.Errorf("seed %d: %d bytes for a limit of %d", seed, size.Bytes, rules.Limit.Size)
		}
	}
	rules := stackRules(images[4])
	rules.Limit.Size = 30
	if NewStack(rules.Schema, rules.Limit, rand.New(rand.NewPCG(0, 0))) != nil {
		t.Error("a stack was made within 30 bytes")
	}
}

func TestLineagesOfStacksStayValidAndAffordable(t *testing.T) {
	applied := map[string]int{}
	for seed := range uint64(12) {
		random, rules := rand.New(rand.NewPCG(seed, 0)), stackRules(images[int(seed)%len(images)])
		net, mate := NewStack(rules.Schema, rules.Limit, random), NewStack(rules.Schema, rules.Limit, random)
		for _, m := range stackMutations {
			rules.Chances[m.name] = 0.2
		}
		for range 8 {
			crossed := &Child{Network: net.Clone()}
			if random.IntN(3) == 0 {
				crossed.Cross(mate, rules, random)
			}
			child := childOf(t, crossed.Network, rules, random)
			for _, name := range slices.Concat(crossed.Applied, child.Applied) {
				applied[name]++
			}
			net = child.Network
			if size := pack.Measure(net, rules.Schema); size.Connections > rules.Limit.Connections*11/10 || size.RAM > rules.Limit.RAM {
				t.Fatalf("seed %d: after %v the size is %+v", seed, child.Applied, size)
			}
		}
	}
	for _, m := range append(stackMutations, mutation{name: Crossover}) {
		if applied[m.name] == 0 && m.name != "tie_units" && m.name != "read_cells" {
			t.Errorf("%s never applied", m.name)
		}
	}
}

func TestNewChannelsAndReadersKeepTheFunction(t *testing.T) {
	for name, tolerance := range map[string]float64{"read_cells": 1e-9, "add_kernel": 200 * faintWeight} {
		applied := 0
		for seed := range uint64(40) {
			random := rand.New(rand.NewPCG(seed, 1))
			parent := networktest.Random(random, networktest.Options{Kind: networktest.Stacked, Outputs: 3})
			rules := stackRules(parent.Shape, name)
			rules.Limit.Size, rules.Limit.RAM = pack.Measure(parent, rules.Schema).Bytes*11/10, 0
			child := childOf(t, parent, rules, random)
			applied += len(child.Applied)
			if change := largestChange(parent, child.Network, random); change > tolerance || child.Disrupted {
				t.Fatalf("%s, seed %d: an output moved by %g; disrupted: %v", name, seed, change, child.Disrupted)
			}
		}
		if applied < 15 {
			t.Errorf("%s applied only %d times", name, applied)
		}
	}
}

func TestARingOfTapsKeepsTheFunction(t *testing.T) {
	for seed := range uint64(10) {
		random, rules := rand.New(rand.NewPCG(seed, 2)), stackRules(images[3])
		parent := NewStack(rules.Schema, rules.Limit, random)
		e := &editor{Child: &Child{Network: parent.Clone()}, Rules: rules, random: random}
		if !e.resizeWindow(2) || len(e.Network.Weights()) <= len(parent.Weights()) || largestChange(parent, e.Network, random) > 1e-9 {
			t.Errorf("seed %d: the window did not grow, or the function changed", seed)
		}
	}
}

func TestTieUnitsGathersShiftedCopiesOnly(t *testing.T) {
	shape := network.Shape{Height: 8, Width: 8, Channels: 1}
	parent := &network.Network{Inputs: shape.Len(), Shape: shape, Outputs: make([]network.Unit, 1), Gain: 1, Bits: 8}
	plant := func(row, column int, weights ...float32) {
		unit := network.Unit{ID: network.ID(len(parent.Hidden) + 1), Depth: 1, Activation: network.ReLU}
		for i, weight := range weights {
			connect(&unit, network.Source{Index: int32(shape.Index(row+i/2, column+i%2, 0))}, weight)
		}
		parent.Hidden = append(parent.Hidden, unit)
		connect(&parent.Outputs[0], network.Source{Owner: unit.ID}, float32(unit.ID))
	}
	plant(3, 0, 2, -1, 1)
	plant(0, 4, 3, -1.5, 1.5)
	plant(6, 6, 1, -0.5, 0.5)
	plant(2, 2, -1, -1, 3)

	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 3))
		net := childOf(t, parent, stackRules(shape, "tie_units"), random).Network
		if len(net.Banks) != 1 || len(net.Hidden) != 1 || net.Hidden[0].ID != 4 {
			t.Fatalf("got %d banks and the units %v; want one bank and unit 4", len(net.Banks), net.Hidden)
		}
		if change := largestChange(parent, net, random); change > 1e-5 {
			t.Errorf("the output moved by %g", change)
		}
	}
}
