package lab

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coppice/coppice/network/switchnet"
)

const (
	readOutBlobs = 400
	movedBlobs   = 50
	// gaussianLimit is a little above the Kolmogorov-Smirnov test's 5% level for 1,024 values.
	gaussianLimit = 0.05
)

// The places of the projections in each row of figures.
const (
	unflipped = iota
	subrandom
	scrambled
)

func projections(context.Context, Options) (*Result, error) {
	kinds := []projection{
		unflipped: newProjection("no flips", switchnet.None),
		subrandom: newProjection("subrandom", switchnet.Subrandom),
		scrambled: newProjection("random", switchnet.Random),
	}
	source := rand.New(rand.NewPCG(1, 1))
	blobs := make([]blob, readOutBlobs)
	for i := range blobs {
		blobs[i] = randomBlob(source)
	}
	r := &Result{Picture: projectionPicture(kinds)}
	r.row("", kinds[unflipped].name, kinds[subrandom].name, kinds[scrambled].name)
	measure := func(name, format string, figure func(projection) float64) (figures []float64) {
		cells := []string{name}
		for i, p := range kinds {
			figures = append(figures, figure(p))
			cells = append(cells, fmt.Sprintf(format, figures[i]))
		}
		r.row(cells...)
		return figures
	}

	ramp, pixel := floats.Span(make([]float64, blobPixels), 0, 1), make([]float64, blobPixels)
	pixel[blobPixels/3] = 1
	worst := slices.Max(measure("error after undoing it", "%.0e", func(p projection) float64 { return p.roundTripError(ramp) }))
	r.claim("Every projection can be undone, so none loses information.", worst < 1e-5, "largest error of a pixel %.0e", worst)

	distances := measure("distance from Gaussian, ramp", "%.3f", func(p projection) float64 { return p.gaussianDistance(ramp) })
	r.claim("Random signs make the outputs for a spread-out input Gaussian.", distances[scrambled] < gaussianLimit,
		"Kolmogorov-Smirnov distance %.3f for a ramp, against %.3f with no flips", distances[scrambled], distances[unflipped])
	distances = measure("distance from Gaussian, one pixel", "%.3f", func(p projection) float64 { return p.gaussianDistance(pixel) })
	r.claim("Random signs make the outputs for any input Gaussian.", distances[scrambled] < gaussianLimit,
		"distance %.3f for a single pixel", distances[scrambled])

	for _, m := range motions {
		likeness := measure("correlation after a "+m.name, "%.2f", func(p projection) float64 { return p.likeness(blobs[:movedBlobs], m) })
		r.claim(fmt.Sprintf("A %s %s disturbs a subrandom projection less than a random one.", m.name, m.amount),
			likeness[subrandom] > likeness[scrambled],
			"the outputs' magnitudes correlate at %.2f, against %.2f", likeness[subrandom], likeness[scrambled])
	}

	var failure error
	misses := measure("error of position, pixels", "%.1f", func(p projection) float64 {
		miss, err := p.positionError(blobs)
		if err != nil {
			failure = err
		}
		return miss
	})
	r.claim("Position shows more plainly in a subrandom projection than in a random one.", misses[subrandom] < misses[scrambled],
		"a linear read-out of %d outputs misses by %.1f pixels, against %.1f", readOutputs, misses[subrandom], misses[scrambled])
	return r, failure
}

// projectionPicture shows a blob and its motions, and under them each projection's signs and outputs.
func projectionPicture(kinds []projection) [][]Panel {
	spot := blob{row: 14, column: 13, sigma: 2, stretch: 2}
	images := []Panel{{}, {Title: "image", Width: blobSide, Values: spot.image()}}
	for _, m := range motions {
		images = append(images, Panel{Title: m.name + " " + m.amount, Width: blobSide, Values: m.apply(spot).image()})
	}
	rows := [][]Panel{images}
	for _, p := range kinds {
		row := []Panel{{Title: "signs: " + p.name, Width: blobSide, Values: p.signs, Limit: 2}}
		for _, image := range images[1:] {
			row = append(row, Panel{Title: "its projection", Width: blobSide, Values: p.of(image.Values)})
		}
		rows = append(rows, row)
	}
	return rows
}
