package fitness

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/network"
)

func TestAnImageWarpMovesPixelsAsFarAsItsGenesSay(t *testing.T) {
	shape := network.Shape{Height: 20, Width: 30, Channels: 3}
	reach := func(d Distortions) (down, across int) {
		random := rand.New(rand.NewPCG(1, 1))
		for range 200 {
			for input, source := range drawImageWarp(shape, d, random) {
				row, column, channel := shape.Position(input)
				fromRow, fromColumn, fromChannel := shape.Position(int(source))
				if fromChannel != channel || !shape.Contains(fromRow, fromColumn) {
					t.Fatalf("%+v reads input %d from %d", d, input, source)
				}
				down, across = max(down, fromRow-row, row-fromRow), max(across, fromColumn-column, column-fromColumn)
			}
		}
		return down, across
	}
	for d, want := range map[Distortions][]int{{}: {0, 0}, {Shift: 0.1}: {2, 3}, {Flip: 1}: {0, 29}, {Stretch: 0.2}: {2, 3}} {
		if down, across := reach(d); !slices.Equal([]int{down, across}, want) {
			t.Errorf("%+v moves pixels by up to %d and %d, want %v", d, down, across, want)
		}
	}
}
