package mutate

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/networktest"
)

func rulesWith(chances map[string]float64) Rules {
	return Rules{Limit: fitness.Limit{Size: 100_000}, Chances: chances, Exploration: 1, MayDisrupt: true, Geometry: true}
}

func TestEveryMutationAppliesAndLeavesAValidNetwork(t *testing.T) {
	chances, applied := map[string]float64{}, map[string]bool{}
	for _, m := range slices.Concat(mixerMutations, unitMutations, geneMutations, growthMutations) {
		chances[m.name] = 0.3
	}
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		net := networktest.Random(random, networktest.Options{})
		for range 4 {
			child := childOf(t, net, rulesWith(chances), random)
			for _, name := range child.Applied {
				applied[name] = true
			}
			net = child.Network
			net.Trim()
		}
	}
	if len(applied) != len(chances) {
		t.Errorf("only %v applied", applied)
	}
}

func TestGentleMutationsKeepTheFunction(t *testing.T) {
	for name, allowed := range map[string]float64{
		"depth": 1e-9, "grow_random": 1e-9, "grow_local": 1e-9, "thresholds": 1e-9,
		"widen_block": 1e-9, "add_layers": 1e-9, "add_unit": 0.1,
	} {
		applied := 0
		for seed := range uint64(20) {
			random := rand.New(rand.NewPCG(seed, 0))
			parent := networktest.Random(random, networktest.Options{})
			child := childOf(t, parent, rulesWith(map[string]float64{name: 1}), random)
			applied += len(child.Applied)
			if change := largestChange(parent, child.Network, random); change > allowed || child.Disrupted {
				t.Errorf("%s, seed %d: the outputs moved by %v", name, seed, change)
			}
		}
		if applied == 0 {
			t.Errorf("%s never applied", name)
		}
	}
}

func TestBlindMutationsDoNotDependOnTheImagesShape(t *testing.T) {
	schema := &network.Schema{Classes: []string{"a", "b"}, Shape: network.Shape{Height: 6, Width: 6, Channels: 1}}
	childUnder := func(shape network.Shape, geometry bool) []network.Unit {
		random := rand.New(rand.NewPCG(1, 1))
		net := wiring.Sparse(schema, []int{8}, 40, random)
		net.Shape = shape
		rules := rulesWith(DefaultChances())
		rules.Geometry, rules.Limit = geometry, fitness.Limit{Measure: network.ByBytes, Size: 2000, Connections: 9000}
		for range 3 {
			net = childOf(t, net, rules, random).Network
		}
		return slices.Concat(net.Hidden, net.Outputs)
	}
	for _, geometry := range []bool{false, true} {
		square, strip := childUnder(schema.Shape, geometry), childUnder(network.Shape{Height: 2, Width: 18, Channels: 1}, geometry)
		same := slices.EqualFunc(square, strip, func(a, b network.Unit) bool { return slices.Equal(a.Connections, b.Connections) })
		if same == geometry {
			t.Errorf("geometry %v: the children are the same: %v", geometry, same)
		}
	}
}

func TestCrossBringsInTheMatesUnitsUnheard(t *testing.T) {
	schema := &network.Schema{Classes: []string{"a", "b", "c"}, Shape: network.Shape{Height: 4, Width: 4, Channels: 1}}
	random := rand.New(rand.NewPCG(1, 1))
	parent, mate := wiring.Dense(schema, []int{5, 4}, random), wiring.Dense(schema, []int{12, 6}, random)
	child := &Child{Network: parent.Clone()}
	child.Cross(mate, Rules{}, random)
	if err := child.Network.Validate(); err != nil {
		t.Fatal(err)
	}
	if change := largestChange(parent, child.Network, random); change == 0 || change > 0.01 {
		t.Errorf("the outputs moved by %v", change)
	}
	units, inherited := indexUnits(child.Network), 0
	for _, unit := range mate.Hidden[:12] {
		if copied := units[unit.ID]; copied != nil && slices.Equal(copied.Connections, unit.Connections) {
			inherited++
		}
	}
	if inherited < 6 {
		t.Errorf("%d of the mate's first 12 units came across", inherited)
	}
}

func TestCompanionsAreTheInputsThatVaryTogether(t *testing.T) {
	// Input i and input i+60 share a signal, with either sign. The last is constant.
	random := rand.New(rand.NewPCG(1, 1))
	tile := dataset.Tile{Tile: network.Tile{Floats: kernel.Lanes(121)}, Rows: 50}
	for input := range 60 {
		for row := range tile.Rows {
			signal := float32(random.NormFloat64())
			tile.Floats[input][row] = signal + 5
			tile.Floats[input+60][row] = float32(1-2*(input%2))*signal + 0.1*float32(random.NormFloat64())
		}
	}
	companions := Companions(dataset.Part{Rows: tile.Rows, Tiles: []dataset.Tile{tile}})
	for input := range 120 {
		if len(companions[input]) != companionCount || int(companions[input][0]) != (input+60)%120 {
			t.Errorf("input %d goes with %v", input, companions[input])
		}
	}
	if len(companions[120]) > 0 {
		t.Errorf("a constant goes with %v", companions[120])
	}
}
