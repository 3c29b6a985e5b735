package fitness

import (
	"math"
	"math/rand/v2"

	"github.com/coppice/coppice/network"
)

// imageWarp gives each input of an image the input that it is taken from. Taking the nearest
// pixel costs nothing, since the engine picks its inputs out of a tile anyway, and blurs nothing.
type imageWarp []int32

// drawImageWarp scales, turns, bends and shifts an image about its centre. Beyond an edge, the nearest pixel goes on.
func drawImageWarp(shape network.Shape, d Distortions, random *rand.Rand) imageWarp {
	within := func(most float64) float64 { return most * (2*random.Float64() - 1) }
	height, width := float64(shape.Height), float64(shape.Width)
	scaleDown, scaleAcross := math.Exp(within(d.Stretch)), math.Exp(within(d.Stretch))
	if random.Float64() < d.Flip {
		scaleAcross = -scaleAcross
	}
	sine, cosine := math.Sincos(within(d.Rotation))
	// Each knot of a coarse grid moves by itself, and by the shift of all.
	var moves [knots][knots][2]float64
	down, across := within(d.Shift), within(d.Shift)
	for i := range knots * knots {
		moves[i/knots][i%knots] = [2]float64{height * (down + within(d.Warp)/knots), width * (across + within(d.Warp)/knots)}
	}
	nearest := func(place, side float64) int { return int(min(max(math.Floor(place+side/2), 0), side-1)) }
	warp := make(imageWarp, 0, shape.Len())
	for pixel := range shape.Height * shape.Width {
		row, column := float64(pixel/shape.Width)+0.5, float64(pixel%shape.Width)+0.5
		move := between(&moves, row/height*(knots-1), column/width*(knots-1))
		y, x := (row-height/2)*scaleDown, (column-width/2)*scaleAcross
		first := shape.Index(nearest(cosine*y+sine*x+move[0], height), nearest(cosine*x-sine*y+move[1], width), 0)
		for channel := range shape.Channels {
			warp = append(warp, int32(first+channel))
		}
	}
	return warp
}

// between interpolates among the four knots around a place.
func between(moves *[knots][knots][2]float64, down, across float64) (move [2]float64) {
	row, column := int(down), int(across)
	down, across = down-float64(row), across-float64(column)
	for axis := range move {
		above := moves[row][column][axis]*(1-across) + moves[row][column+1][axis]*across
		below := moves[row+1][column][axis]*(1-across) + moves[row+1][column+1][axis]*across
		move[axis] = above*(1-down) + below*down
	}
	return move
}
