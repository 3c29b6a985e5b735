package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/networktest"
)

// Pruning can leave the outputs reading nothing, and all before them unread.
func TestEngineTrainsOnlyTheBiasesOfCutOffOutputs(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 6))
		n := networktest.Random(rng, networktest.Options{Outputs: 1})
		n.Outputs[0] = network.Unit{Bias: 3}
		if seed%2 == 0 {
			n.Trim()
		}
		engine := network.Compile(n)
		if got := engine.Forward(&network.Tile{Floats: normalLanes(rng, n.Inputs)}, network.Distortion{})[0][5]; got != 3 {
			t.Fatalf("seed %d: the output is %g, want its bias", seed, got)
		}
		gradients := backward(engine, []kernel.Lane{{5: 2}}, &kernel.Lane{5: 1})
		want := make([]float64, len(gradients))
		if want[len(want)-1] = 2; !near(gradients, want, 0) {
			t.Fatalf("seed %d: the gradients are %v", seed, gradients)
		}
	}
}

func TestEngineRefusesWhatWouldSendKernelsOutOfBounds(t *testing.T) {
	engine := network.Compile(mirror(network.Shape{Height: 2, Width: 2, Channels: 1}))
	for name, call := range map[string]func(){
		"short tile": func() { engine.Forward(&network.Tile{Floats: kernel.Lanes(3)}, network.Distortion{}) },
		"short mask": func() {
			engine.Forward(&network.Tile{Floats: kernel.Lanes(4)}, network.Distortion{Mask: kernel.Floats(kernel.MaskPeriod)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it was accepted")
				}
			}()
			call()
		})
	}
}

func TestCostDoesNotDependOnWeights(t *testing.T) {
	for seed := range uint64(40) {
		n := networktest.Random(rand.New(rand.NewPCG(seed, 7)), networktest.Options{})
		before := network.Compile(n).Cost()
		for _, weight := range n.Weights() {
			weight.Value = 0
		}
		if after := network.Compile(n).Cost(); after != before || before.Forward <= 0 || before.Backward <= 0 {
			t.Fatalf("seed %d: the cost went from %v to %v", seed, before, after)
		}
	}
}

// The last transform is cut short when only the first features are read.
func TestEngineMatchesOracleOnTheFirstFeaturesOfAWideMixer(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for _, block := range []int{1, 4, 256} {
		for _, feature := range []int32{0, 9, 200, 511} {
			n := networktest.Random(rng, networktest.Options{Kind: networktest.Mixed, Inputs: 300, Outputs: 1, Block: block})
			n.Outputs[0].Connections = []network.Connection{{Source: network.Source{Index: feature}, Weight: network.Weight{Value: 1}}}
			n.Trim()
			engine, oracle := network.Compile(n), networktest.NewOracle(n)
			tile := &network.Tile{Floats: normalLanes(rng, n.Inputs)}
			for row := range 2 {
				pass := oracle.Forward(rowOf(tile.Floats, row))
				var one kernel.Lane
				one[row] = 1
				if !near(rowOf(engine.Forward(tile, network.Distortion{}), row), pass.Outputs, 1e-4) {
					t.Errorf("block %d, feature %d: the output is wrong", block, feature)
				}
				if !near(backward(engine, []kernel.Lane{one}, &one), pass.Gradients([]float64{1}), 1e-4) {
					t.Errorf("block %d, feature %d: the gradients are wrong", block, feature)
				}
			}
		}
	}
}
