package pack

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

// That the table holds the right things is shown by running it, in package export.

func link(owner network.ID, index int, value float32, tie int) network.Connection {
	return network.Connection{Source: network.Source{Owner: owner, Index: int32(index)}, Weight: network.Weight{Value: value, Tie: uint16(tie)}}
}

func imageSchema(side int) *network.Schema {
	return &network.Schema{Task: network.Classify, Shape: network.Shape{Height: side, Width: side, Channels: 1}, PixelScale: 1}
}

// scattered has 200 units of 15 connections to anywhere, which is the worst
// case for gaps. Its weights take the given number of shared values, if any.
func scattered(ties int) (*network.Network, *network.Schema) {
	rng := rand.New(rand.NewPCG(1, 1))
	net := &network.Network{Inputs: 784, Gain: 1}
	for i := range 200 {
		unit := network.Unit{ID: network.ID(i + 1), Depth: int32(i), Activation: network.ReLU, Bias: rng.Float32()}
		for _, at := range rng.Perm(784 + i)[:15] {
			c := link(network.Features, at, rng.Float32(), 0)
			if at >= 784 {
				c.Source = network.Source{Owner: network.ID(at - 783)}
			}
			if ties > 0 {
				c.Tie = uint16(1 + rng.IntN(ties))
				c.Value = float32(c.Tie) / 7 * float32(1-2*rng.IntN(2))
			}
			unit.Connections = append(unit.Connections, c)
		}
		net.Hidden = append(net.Hidden, unit)
	}
	net.Hidden, net.Outputs = net.Hidden[:199], net.Hidden[199:]
	return net, imageSchema(28)
}

func TestMeasureIsTheLengthOfTheTable(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for trial := range 300 {
		model := networktest.RandomModel(rng, networktest.Options{})
		if trial%2 == 0 {
			Round(model.Network)
		}
		if got, want := Measure(model.Network, &model.Schema).Bytes, len(Pack(model.Network.Lower(&model.Schema)).Table()); got != want {
			t.Fatalf("trial %d: measured %d bytes, packed %d", trial, got, want)
		}
	}
}

func TestATableWorkedOutByHand(t *testing.T) {
	net := &network.Network{Inputs: 9, Gain: 1, Outputs: []network.Unit{{Activation: network.ReLU, Bias: 1, Connections: []network.Connection{
		link(0, 2, -2, 4), link(0, 3, 0.5, 0), link(0, 5, 2, 4),
	}}}}
	want := []byte{
		// From the low bit: ReLU, one untied, two tied, the untied address 1, gaps of two bits.
		0b10_01_10_1_1,
		// The negative code and address 0, then the positive code and a gap of 2.
		0b10_0_00_1,
		0x00, 0x40, 0x80, 0x3F, 0x00, 0x3F, // the magnitude 2, the bias 1, the weight 0.5
		0, 0, 0x80, 0x3F, 0, 0, 0x80, 0x3F, // the gain and the pixel scale
	}
	if got := Pack(net.Lower(imageSchema(3))).Table(); !bytes.Equal(got, want) {
		t.Errorf("got %08b, want %08b", got, want)
	}
}

func TestSharingSavesOverHalfOfSixBytesAConnection(t *testing.T) {
	if size := Measure(scattered(32)); size.Connections != 3000 || size.Bytes > 3*3000 {
		t.Errorf("got %+v", size)
	}
}

func TestOnlyWhatIsReadTakesRoom(t *testing.T) {
	net := &network.Network{Inputs: 1000, Gain: 1, Outputs: []network.Unit{{Connections: []network.Connection{link(0, 999, 1, 0)}}}}
	schema := &network.Schema{Task: network.Regress, Columns: slices.Repeat([]network.Column{{Kind: network.Number, Scale: 1}}, 1000)}
	if got := Measure(net, schema).Bytes; got != 2+2*2+4*4 {
		t.Errorf("one column of a thousand takes %d bytes", got)
	}
	net.Mixer = &network.Mixer{Width: 1024, Block: 1}
	bare := Measure(net, schema).Bytes
	net.Mixer.Layers = [][]network.Weight{slices.Repeat([]network.Weight{{Value: 1}}, 2048)}
	if got := Measure(net, schema).Bytes - bare; got != 2*2048 {
		t.Errorf("a layer of 2,048 short weights takes %d bytes", got)
	}
}

func TestAGroupIsOneKernelAndIsKeptOnlyIfReadAgain(t *testing.T) {
	schema := imageSchema(28)
	build := func(poolStride, poolSide int) *network.Network {
		net := &network.Network{Inputs: 784, Shape: schema.Shape, Gain: 1, Outputs: make([]network.Unit, 1), Groups: []network.Group{
			{ID: 1, Height: 26, Width: 26, Stride: 1},
			{ID: 2, Height: 2, Width: 2, Stride: poolStride, Pool: &network.Pool{Source: network.Source{Owner: 1}, Height: poolSide, Width: poolSide}},
		}}
		for tap := range 9 {
			net.Groups[0].Taps = append(net.Groups[0].Taps, link(0, tap/3*28+tap%3, 1, 0))
		}
		for cell := range 4 {
			net.Outputs[0].Connections = append(net.Outputs[0].Connections, link(2, cell, 1, 0))
		}
		return net
	}
	if size := Measure(build(13, 13), schema); size.Connections != 26*26*10+4 || size.Bytes > 64 {
		t.Errorf("got %+v", size)
	}
	if apart, overlapping := Pack(build(13, 13).Lower(schema)).KeptCells, Pack(build(1, 13).Lower(schema)).KeptCells; apart != 0 || overlapping != 26*26 {
		t.Errorf("kept %d cells under windows that lie apart, and %d under those that overlap", apart, overlapping)
	}
}

func TestRoundHalvesNumbersAndBarelyChangesThem(t *testing.T) {
	for _, ties := range []int{0, 32} {
		before, schema := scattered(ties)
		before.Outputs[0].ID = 0
		net := before.Clone()
		Round(net)
		if err := net.Validate(); err != nil || !Pack(net.Lower(schema)).Short || Pack(before.Lower(schema)).Short {
			t.Fatalf("%d ties: not shortened, or %v", ties, err)
		}
		originals := before.Weights()
		for i, weight := range net.Weights() {
			if change := math.Abs(float64(weight.Value/originals[i].Value - 1)); change > 0.004 {
				t.Fatalf("%v became %v", originals[i].Value, weight.Value)
			}
		}
	}
}

func TestCostsAddUpToAboutTheSize(t *testing.T) {
	for _, ties := range []int{0, 8, 32} {
		for _, prepare := range []func(*network.Network){func(*network.Network) {}, Round} {
			net, schema := scattered(ties)
			prepare(net)
			cost := Costs(net, schema)
			estimate := 3000*cost.Untied + 200*cost.Unit
			if ties > 0 {
				estimate = 3000*cost.Tied + 200*cost.Unit + float64(ties)*cost.Number
			}
			if size := float64(Measure(net, schema).Bytes); math.Abs(estimate/size-1) > 0.05 {
				t.Errorf("%d ties: estimated %v bytes of %v", ties, estimate, size)
			}
		}
	}
}

func BenchmarkMeasure(b *testing.B) {
	net, schema := scattered(32)
	for b.Loop() {
		Measure(net, schema)
	}
}
