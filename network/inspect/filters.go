package inspect

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The Gaussians' standard deviations, in pixels. A surround is twice as wide
// as its centre.
var (
	centreWidths = []float64{0.5, 0.8, 1.3, 2}
	edgeWidths   = []float64{1, 2, 4}
)

const orientations = 8

// filtersOver samples the two families of filters at a field's pixels, centred
// on each pixel and on its corner. The results are rows of one value a pixel.
func filtersOver(pixels []Pixel) (centreSurrounds, edges []float64) {
	down, right := make([]float64, len(pixels)), make([]float64, len(pixels))
	filter := make([]float64, len(pixels))
	for _, centre := range pixels {
		for _, offset := range []float64{0, 0.5} {
			for i, pixel := range pixels {
				down[i] = float64(pixel.Row-centre.Row) - offset
				right[i] = float64(pixel.Column-centre.Column) - offset
			}
			for _, width := range centreWidths {
				if surround := gaussian(down, right, 2*width); encloses(surround, down, right) {
					// A quarter gives the surround the centre's volume.
					floats.AddScaledTo(filter, gaussian(down, right, width), -0.25, surround)
					centreSurrounds = appendBalanced(centreSurrounds, filter)
				}
			}
			for _, width := range edgeWidths {
				envelope := gaussian(down, right, width)
				for turn := range orientations {
					sin, cos := math.Sincos(math.Pi * float64(turn) / orientations)
					for i := range filter {
						filter[i] = (down[i]*sin + right[i]*cos) * envelope[i]
					}
					edges = appendBalanced(edges, filter)
				}
			}
		}
	}
	return centreSurrounds, edges
}

func gaussian(down, right []float64, width float64) []float64 {
	values := make([]float64, len(down))
	for i := range values {
		values[i] = math.Exp(-(down[i]*down[i] + right[i]*right[i]) / (2 * width * width))
	}
	return values
}

// encloses reports whether the field's pixels lie around a centre. Where they
// lie to one side, a difference of Gaussians would pass for an edge.
func encloses(surround, down, right []float64) bool {
	const lopsided, faint = 0.4, 0.5
	mass := 0.0
	for i, value := range surround {
		mass += value * math.Hypot(down[i], right[i])
	}
	return mass > faint && math.Hypot(floats.Dot(surround, down), floats.Dot(surround, right)) < lopsided*mass
}

// appendBalanced adds a filter with its mean removed and its length made 1, so
// that a field of one sign cannot fit well. It skips one that misses the field.
func appendBalanced(filters, filter []float64) []float64 {
	floats.AddConst(-floats.Sum(filter)/float64(len(filter)), filter)
	length := floats.Norm(filter, 2)
	if length < 1e-2 {
		return filters
	}
	floats.Scale(1/length, filter)
	return append(filters, filter...)
}
