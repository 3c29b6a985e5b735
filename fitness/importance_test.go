package fitness

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

func TestShufflingAColumnReachesItsProducts(t *testing.T) {
	number := func(name string) network.Column { return network.Column{Name: name, Kind: network.Number, Scale: 1} }
	schema := &network.Schema{
		Task: network.Regress, TargetSpread: 1, Columns: []network.Column{number("a"), number("idle"), number("b")},
		Derived: []network.Derived{{Kind: network.DerivedProduct, Of: []int{0, 2}}},
	}
	product := network.Connection{Source: network.Source{Index: 3}, Weight: network.Weight{Value: 1}}
	net := &network.Network{Inputs: 4, Gain: 1, Outputs: []network.Unit{{Connections: []network.Connection{product}}}}
	random := rand.New(rand.NewPCG(1, 1))
	part := dataset.Part{Rows: 32 * kernel.Rows, Tiles: make([]dataset.Tile, 32)}
	for i := range part.Tiles {
		tile := &part.Tiles[i]
		tile.Rows, tile.Floats = kernel.Rows, kernel.Lanes(4)
		for row := range tile.Rows {
			a, b := 2*random.Float32()-1, 2*random.Float32()-1
			tile.Floats[0][row], tile.Floats[2][row], tile.Floats[3][row], tile.Targets[row] = a, b, a*b, a*b
		}
	}
	// Without either factor the prediction is independent of the target, and R² falls from 1 to -1.
	got := Importance(net, schema, part, 512)
	if len(got) != 2 || math.Abs(got[0].Effect-2) > 0.2 || math.Abs(got[1].Effect-2) > 0.2 {
		t.Errorf("got %v, want 2 for each of a and b", got)
	}
}
