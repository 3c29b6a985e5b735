package network_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
	"github.com/coppice/coppice/network/switchnet"
)

func from(owner network.ID, index int32, value float32, tie uint16) network.Connection {
	return network.Connection{Source: network.Source{Owner: owner, Index: index}, Weight: network.Weight{Value: value, Tie: tie}}
}

// grouped is a 5×5 image, a 4×4 convolution, a 2×2 pool of which two cells are
// read, two hidden units and two outputs.
func grouped() *network.Model {
	shape := network.Shape{Height: 5, Width: 5, Channels: 1}
	return &network.Model{
		Schema: network.Schema{Task: network.Classify, Target: "label", Classes: []string{"a", "b"}, Shape: shape, PixelScale: 0.25},
		Network: &network.Network{
			Inputs: 25, Shape: shape, Gain: 0.5,
			Groups: []network.Group{
				{ID: 1, Height: 4, Width: 4, Stride: 1, Activation: network.ReLU, Bias: 0.25, Taps: []network.Connection{from(0, 0, 2, 7), from(0, 6, -2, 7)}},
				{ID: 2, Height: 2, Width: 2, Stride: 2, Pool: &network.Pool{Source: network.Source{Owner: 1}, Height: 2, Width: 2}},
			},
			Hidden: []network.Unit{
				{ID: 3, Depth: 1, Activation: network.Tanh, Bias: -1, Connections: []network.Connection{from(0, 24, 0.5, 0), from(2, 0, 1, 0)}},
				{ID: 4, Depth: 2, Activation: network.Sigmoid, Connections: []network.Connection{from(2, 3, 2, 7), from(3, 0, 3, 0)}},
			},
			Outputs: []network.Unit{
				{Connections: []network.Connection{from(4, 0, 1, 0)}},
				{Bias: 1, Connections: []network.Connection{from(3, 0, -1, 0)}},
			},
		},
	}
}

// mixed is a regression through a mixer of width 2 with one layer of one block.
func mixed() *network.Model {
	return &network.Model{
		Schema: network.Schema{Task: network.Regress, Target: "price", TargetMean: 100, TargetSpread: 10, Columns: []network.Column{
			{Name: "sold", Kind: network.Date, Mean: 19000, Scale: 0.01, MarksMissing: true},
			{Name: "id", Kind: network.Unused},
		}},
		Network: &network.Network{
			Inputs: 2, Gain: 1,
			Mixer: &network.Mixer{
				Signs: switchnet.Signs{Rule: switchnet.XorShift, Step: switchnet.GoldenStep, Phase: 5, Shift: 3}, Width: 2, Block: 2,
				Layers: [][]network.Weight{{{Value: 1}, {}, {Value: 2, Threshold: 0.5}, {Value: 3}, {}, {}, {Value: -1}, {}}},
			},
			Outputs: []network.Unit{{Connections: []network.Connection{from(0, 1, 1, 0)}}},
		},
	}
}

func TestSizesCountWhatIsComputed(t *testing.T) {
	for name, test := range map[string]struct {
		model                   *network.Model
		connections, parameters int
	}{
		// Eight cells of two taps, two of four, and six connections of units.
		"grouped": {grouped(), 8*2 + 2*4 + 6, 5 + 1 + 5},
		// Two transforms of two additions, the fuller side of each element, and the output.
		"mixed": {mixed(), 2*2 + 2 + 1 + 1, 1 + 5},
	} {
		if net := test.model.Network; net.Connections() != test.connections || net.Lower(nil).Parameters() != test.parameters {
			t.Errorf("%s: got %d connections and %d parameters", name, net.Connections(), net.Lower(nil).Parameters())
		}
	}
}

func TestLoweringListsOnlyTheCellsThatAreRead(t *testing.T) {
	var cells []int32
	sums := grouped().Network.Lower(nil).Sums()
	for _, sum := range sums {
		if sum.Group != nil && sum.Group.Number == 1 {
			cells = append(cells, sum.Value-sum.Group.First)
		}
	}
	if len(sums) != 14 || !slices.Equal(cells, []int32{0, 1, 4, 5, 10, 11, 14, 15}) {
		t.Fatalf("got %d sums, with the cells %v", len(sums), cells)
	}
	valuesOf := func(places ...int) (values []int32) {
		for _, place := range places {
			values = append(values, sums[place].Value)
		}
		return values
	}
	for place, want := range map[int][]int32{7: {18, 24}, 9: valuesOf(4, 5, 6, 7), 10: {24, sums[8].Value}, 13: valuesOf(10)} {
		if !slices.Equal(sums[place].Reads, want) {
			t.Errorf("sum %d reads %v, want %v", place, sums[place].Reads, want)
		}
	}
}

func TestTrimKeepsPredictionsAndLeavesNothingDead(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for trial := range 200 {
		net := networktest.Random(rng, networktest.Options{})
		for _, weight := range net.Weights() {
			if rng.IntN(2) == 0 {
				weight.Value = 0
			}
		}
		inputs := make([]float64, net.Inputs)
		for i := range inputs {
			inputs[i] = rng.NormFloat64()
		}
		want, trimmed := networktest.NewOracle(net).Forward(inputs).Outputs, net.Clone()
		trimmed.Trim()
		if got := networktest.NewOracle(trimmed).Forward(inputs).Outputs; !near(got, want, 1e-5) || trimmed.Validate() != nil {
			t.Fatalf("trial %d: got %v, want %v; Validate gives %v", trial, got, want, trimmed.Validate())
		}
		lowered := trimmed.Lower(nil)
		nodes, read := lowered.Sums(), map[int32]bool{}
		for i, node := range slices.Backward(nodes) {
			hidden := i < len(nodes)-len(net.Outputs)
			if hidden && (len(node.Reads) == 0 || !read[node.Value]) {
				t.Fatalf("trial %d: node %d is constant or unread", trial, i)
			}
			for k, number := range node.Reads {
				read[number] = true
				if node.Weights.Run[k].Value == 0 {
					t.Fatalf("trial %d: node %d keeps a weight of zero", trial, i)
				}
			}
		}
		for id, group := range lowered.Groups {
			if group.CellsRead() == 0 {
				t.Fatalf("trial %d: group %d is unread", trial, id)
			}
		}
	}
}

func TestACloneSharesNothing(t *testing.T) {
	for _, build := range []func() *network.Model{grouped, mixed} {
		model := build()
		clone := model.Network.Clone()
		for _, weight := range clone.Weights() {
			weight.Value++
		}
		for _, bias := range clone.Biases() {
			*bias++
		}
		for _, group := range clone.Groups {
			if group.Pool != nil {
				group.Pool.Width--
			}
		}
		if jsonOf(t, model) != jsonOf(t, build()) {
			t.Errorf("editing a clone changed the original:\n%s", jsonOf(t, model))
		}
	}
}

// near allows an error in proportion to the largest number wanted.
func near(got, want []float64, tolerance float64) bool {
	return !floats.HasNaN(got) && floats.Distance(got, want, math.Inf(1)) <= tolerance*(1+floats.Norm(want, math.Inf(1)))
}
