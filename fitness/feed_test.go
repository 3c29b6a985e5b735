package fitness

import (
	"math/rand/v2"
	"testing"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

func TestShiftsKeepMostOfEachAxisInTheFrame(t *testing.T) {
	for _, c := range []struct{ height, width, down, right int }{{1, 40, 0, 3}, {40, 2, 3, 0}, {5, 28, 2, 3}} {
		data := &dataset.Data{
			Schema: network.Schema{Shape: network.Shape{Height: c.height, Width: c.width, Channels: 1}},
			Train:  dataset.Part{Tiles: make([]dataset.Tile, 1)},
		}
		feed := newFeed(Job{Network: &network.Network{}, Objective: Objective{Augment: 3}}, data, rand.New(rand.NewPCG(1, 1)))
		down, right := 0, 0
		for range 200 {
			_, distortion := feed.next(false)
			down, right = max(down, distortion.Down, -distortion.Down), max(right, distortion.Right, -distortion.Right)
		}
		if down != c.down || right != c.right {
			t.Errorf("%d×%d moved by up to %d rows and %d columns, want %d and %d", c.height, c.width, down, right, c.down, c.right)
		}
	}
}
