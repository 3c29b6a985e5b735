package engine_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/networktest"
)

func TestNarrowEngineFollowsTheWideOne(t *testing.T) {
	if !kernel.NarrowPays() {
		t.Skip("plain Go keeps to wide lanes")
	}
	var got, want []float64
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 7))
		n := networktest.Random(rng, networktest.Options{Kind: networktest.Sparse})
		tile, deltas := &network.Tile{Bytes: make([][kernel.Rows]uint8, n.Inputs), Scale: 1.0 / 255}, normalLanes(rng, len(n.Outputs))
		for i := range n.Inputs * kernel.Rows {
			tile.Bytes[i/kernel.Rows][i%kernel.Rows] = uint8(rng.Uint32())
		}
		// Rounding may take a sum across the corner of its activation, so rows near one are left out.
		narrow, wide, oracle := network.CompileNarrow(n), network.Compile(n), networktest.NewOracle(n)
		outputs, wanted := narrow.Forward(tile, network.Distortion{}), wide.Forward(tile, network.Distortion{})
		var kept kernel.Lane
		for r := range kernel.Rows {
			if !near(rowOf(outputs, r), rowOf(wanted, r), 0.02) {
				t.Fatalf("seed %d, row %d: outputs are %v, want %v", seed, r, rowOf(outputs, r), rowOf(wanted, r))
			}
			row := make([]float64, n.Inputs)
			for i := range row {
				row[i] = float64(tile.Bytes[i][r]) / 255
			}
			if oracle.Forward(row).Margin > 0.02 {
				kept[r] = 1
			}
		}
		gradients, exact := backward(narrow, deltas, &kept), backward(wide, deltas, &kept)
		if !near(gradients, exact, 0.02) {
			t.Fatalf("seed %d: gradients are %v, want %v", seed, gradients, exact)
		}
		got, want = append(got, gradients...), append(want, exact...)
	}
	if share := floats.Distance(got, want, 2) / floats.Norm(want, 2); share == 0 || share > 0.01 {
		t.Errorf("the gradients are off by a share of %g, want some rounding and under 1%%", share)
	}
}
