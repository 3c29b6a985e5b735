package method

import (
	"errors"
	"testing"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

func TestConvnetsFillTheirBytesAndLearn(t *testing.T) {
	p := digits(t, network.ByBytes, 700)
	p.Bits = 5
	for _, name := range []Name{Convnet, PrunedConvnet} {
		recipe := p.Usual(name, "", 1)
		start, err := p.Build(recipe)
		if err != nil || (pack.Measure(start, &p.Data.Schema).Bytes > 900) != (name == PrunedConvnet) {
			t.Fatalf("%s starts from the wrong size: %v", name, err)
		}
		result := trained(t, p, recipe, 400)
		if bytes := result.Size.Bytes; bytes > 700 || bytes < 600 || len(result.Network.Banks) == 0 || result.Validation.Accuracy < 0.9 {
			t.Errorf("%s: %d bytes, accuracy %.3f", name, bytes, result.Validation.Accuracy)
		}
		if fresh := Reinitialised(result.Network, 1); fresh.Banks[0].Channels[0].Weights[0] == result.Network.Banks[0].Channels[0].Weights[0] {
			t.Errorf("%s keeps its kernels when it is reinitialised", name)
		}
	}
}

func TestEveryDesignFitsAnyShapeAndAChip(t *testing.T) {
	for _, shape := range [][3]int{{28, 28, 1}, {8, 8, 1}, {1, 300, 3}, {33, 2, 1}, {48, 64, 3}, {2, 2, 1}} {
		schema := network.Schema{Task: network.Classify, Classes: []string{"a", "b", "c"}, PixelScale: 1}
		schema.Shape = network.Shape{Height: shape[0], Width: shape[1], Channels: shape[2]}
		p := Problem{Data: &dataset.Data{Schema: schema}, Bits: 5}
		p.Limit.Measure, p.Limit.Size, p.Limit.RAM = network.ByBytes, 1500, 2048
		for _, change := range convnetMoves {
			recipe := p.Usual(Convnet, "", 1)
			change(&recipe, true, &Tuning{})
			net, err := p.Build(recipe)
			if err != nil || net.Validate() != nil || !p.Limit.Admits(pack.Measure(net, &schema)) {
				t.Errorf("%v, %+v: %v", shape, recipe.Design, err)
			}
		}
		p.Limit.Size = 20
		if _, err := p.Build(p.Usual(Convnet, "", 1)); !errors.Is(err, errNoFit) {
			t.Errorf("%v in 20 bytes: %v", shape, err)
		}
	}
}
