package evolve

import (
	"math/rand/v2"
	"testing"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
)

func TestOnlyAGraphThatReadsDerivedInputsPassesThemOn(t *testing.T) {
	plain := network.Schema{Task: network.Regress, Columns: []network.Column{{Kind: network.Number}, {Kind: network.Number}}}
	schema := plain
	schema.Derived = []network.Derived{{Kind: network.DerivedProduct, Of: []int{0, 1}}}
	random := rand.New(rand.NewPCG(1, 1))
	for want, parent := range map[int]*network.Schema{2*4 + 4: &plain, 3*4 + 4: &schema} {
		child := wiring.Dense(&schema, []int{4}, random)
		keepPlain(child, wiring.Dense(parent, []int{3}, random), &schema)
		if got := child.Connections(); got != want {
			t.Errorf("got %d connections, want %d", got, want)
		}
	}
}
