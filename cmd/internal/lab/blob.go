package lab

import (
	"math"
	"math/rand/v2"
)

const (
	blobSide   = 32
	blobPixels = blobSide * blobSide
)

// blob is a Gaussian spot: sigma pixels wide, and stretch times as long along its angle.
type blob struct{ row, column, sigma, stretch, angle float64 }

func randomBlob(random *rand.Rand) blob {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	return blob{between(8, 24), between(8, 20), between(2, 3), 1, between(0, math.Pi)}
}

func (b blob) image() []float64 {
	sin, cos := math.Sincos(b.angle)
	image := make([]float64, blobPixels)
	for i := range image {
		down, right := float64(i/blobSide)-b.row, float64(i%blobSide)-b.column
		along, across := (right*cos+down*sin)/b.stretch, down*cos-right*sin
		image[i] = math.Exp(-(along*along + across*across) / (2 * b.sigma * b.sigma))
	}
	return image
}

// motion is a change to a blob.
type motion struct {
	name, amount string
	// stretch is that of the blobs that it is tried on: a round one cannot be seen to turn.
	stretch float64
	apply   func(blob) blob
}

var motions = []motion{
	{"shift", "of 4 pixels", 1, func(b blob) blob { b.column += 4; return b }},
	{"rotation", "by 45°", 2, func(b blob) blob { b.angle += math.Pi / 4; return b }},
	{"scaling", "by 1.5", 1, func(b blob) blob { b.sigma *= 1.5; return b }},
}
