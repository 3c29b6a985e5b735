package lab

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/switchnet"
)

// projection is H(s ⊙ x), as a mixer without layers computes it.
type projection struct {
	name  string
	signs []float64
}

func newProjection(name string, rule switchnet.Rule) projection {
	p := projection{name, slices.Repeat([]float64{1}, blobPixels)}
	for i := range p.signs {
		if (switchnet.Signs{Rule: rule, Step: switchnet.GoldenStep}).Negative(i) {
			p.signs[i] = -1
		}
	}
	return p
}

func (p projection) of(image []float64) []float64 {
	return transformed(floats.MulTo(make([]float64, len(image)), image, p.signs))
}

// transformed is the orthonormal Walsh-Hadamard transform.
func transformed(values []float64) []float64 {
	lanes := kernel.Lanes(len(values))
	for i, value := range values {
		lanes[i][0] = float32(value)
	}
	switchnet.Transform(lanes)
	outputs := make([]float64, len(values))
	for i := range outputs {
		outputs[i] = float64(lanes[i][0]) / math.Sqrt(float64(len(values)))
	}
	return outputs
}

// roundTripError is the largest error of a pixel after projecting and undoing that.
func (p projection) roundTripError(image []float64) float64 {
	restored := transformed(p.of(image))
	floats.Mul(restored, p.signs)
	return floats.Distance(restored, image, math.Inf(1))
}

// gaussianDistance is the Kolmogorov-Smirnov distance between the outputs for
// an image and the Gaussian of the same energy.
func (p projection) gaussianDistance(image []float64) (distance float64) {
	outputs, n := slices.Sorted(slices.Values(p.of(image))), float64(len(image))
	gaussian := distuv.Normal{Sigma: floats.Norm(image, 2) / math.Sqrt(n)}
	for i, output := range outputs {
		below := gaussian.CDF(output)
		distance = max(distance, below-float64(i)/n, float64(i+1)/n-below)
	}
	return distance
}

// likeness is the mean correlation of the outputs' magnitudes before and after a motion.
func (p projection) likeness(blobs []blob, m motion) (mean float64) {
	for _, b := range blobs {
		b.stretch = m.stretch
		mean += stat.Correlation(magnitudes(p.of(b.image())), magnitudes(p.of(m.apply(b).image())), nil) / float64(len(blobs))
	}
	return mean
}

func magnitudes(values []float64) []float64 {
	for i := range values {
		values[i] = math.Abs(values[i])
	}
	return values
}

// readOutputs is how many outputs a read-out of position may use.
const readOutputs = 16

// positionError fits a linear read-out of a blob's centre from the strongest
// outputs on half the blobs, and returns its mean miss on the others, in pixels.
func (p projection) positionError(blobs []blob) (float64, error) {
	fitted := len(blobs) / 2
	outputs := make([][]float64, len(blobs))
	energies, order := make([]float64, blobPixels), make([]int, blobPixels)
	for i, b := range blobs {
		outputs[i] = p.of(b.image())
		// Without this, a larger blob would look like one farther out.
		floats.Scale(1/floats.Norm(outputs[i], 2), outputs[i])
		for k := 0; i < fitted && k < blobPixels; k++ {
			energies[k], order[k] = energies[k]+outputs[i][k]*outputs[i][k], k
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(energies[b], energies[a]) })

	features, centres := mat.NewDense(len(blobs), readOutputs+1, nil), mat.NewDense(len(blobs), 2, nil)
	for i, b := range blobs {
		for k, output := range order[:readOutputs] {
			features.Set(i, k, outputs[i][output])
		}
		features.Set(i, readOutputs, 1)
		centres.SetRow(i, []float64{b.row, b.column})
	}
	var readOut, guesses mat.Dense
	if err := readOut.Solve(features.Slice(0, fitted, 0, readOutputs+1), centres.Slice(0, fitted, 0, 2)); err != nil {
		return 0, fmt.Errorf("fitting a read-out with %s: %w", p.name, err)
	}
	guesses.Mul(features, &readOut)
	total := 0.0
	for i := fitted; i < len(blobs); i++ {
		total += floats.Distance(guesses.RawRowView(i), centres.RawRowView(i), 2)
	}
	return total / float64(len(blobs)-fitted), nil
}
