package pack

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

func TestAQuantisedSizeIsThatOfTheTableWhateverTheValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for trial := range 300 {
		model := networktest.RandomModel(rng, networktest.Options{Quantised: true})
		net := model.Network
		before := Measure(net, &model.Schema)
		for _, weight := range net.Weights() {
			weight.Value *= float32(math.Exp(4 * rng.NormFloat64()))
		}
		for _, bias := range net.Biases() {
			*bias *= 100
		}
		net.Gain *= 1000
		after, table := Measure(net, &model.Schema), PackQuantised(net.Lower(&model.Schema)).Table
		if before != after || after.Bytes != len(table) {
			t.Fatalf("trial %d: measured %+v and then %+v, and packed %d bytes", trial, before, after, len(table))
		}
	}
}

func quantisedScatter() (*network.Network, *network.Schema) {
	net, schema := scattered(0)
	net.Bits = 4
	return net, schema
}

func TestQuantisedCostsAddUpToAboutTheSize(t *testing.T) {
	net, schema := quantisedScatter()
	cost, size := Costs(net, schema), float64(Measure(net, schema).Bytes)
	if estimate := 3000*cost.Untied + 200*cost.Unit; math.Abs(estimate/size-1) > 0.05 || size > 3000*1.7 {
		t.Errorf("estimated %v bytes of %v", estimate, size)
	}
}

func BenchmarkMeasureQuantised(b *testing.B) {
	net, schema := quantisedScatter()
	for b.Loop() {
		Measure(net, schema)
	}
}
