package wiring_test

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
)

func TestSparseHasExactlyItsConnectionsAfterTrimming(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		schema := &network.Schema{
			Task: network.Classify, Classes: make([]string, rapid.IntRange(2, 12).Draw(t, "classes")),
			Shape: network.Shape{Height: rapid.IntRange(1, 30).Draw(t, "inputs"), Width: 1, Channels: 1},
		}
		widths := rapid.SliceOfN(rapid.IntRange(1, 40), 0, 4).Draw(t, "widths")
		want := rapid.IntRange(1, wiring.Capacity(schema, widths)).Draw(t, "connections")
		net := wiring.Sparse(schema, widths, want, rand.New(rand.NewPCG(uint64(want), 0)))
		net.Trim()
		if err := net.Validate(); err != nil || net.Connections() != want {
			t.Fatalf("%d connections, want %d; %v", net.Connections(), want, err)
		}
	})
}
