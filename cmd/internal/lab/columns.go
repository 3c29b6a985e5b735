package lab

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
)

// rounding is the most, as a share of the largest change, that thousands of
// float32 updates may put between two sums that are equal on paper.
const rounding = 1e-4

// columns follows each pixel's column of first-layer weights through training.
// A claim about a class of pixels that the pair lacks is left out.
func columns(_ context.Context, options Options) (*Result, error) {
	pair := cmp.Or(options.Pair, &classicPair)
	t := trainPair(pair, plainSGD)
	r := &Result{Model: t.model, Picture: t.picture(pair)}
	r.claim("A 16-16-2 sigmoid network learns to tell the images apart.", t.worst < pairError,
		"largest error %.5f after %d epochs", t.worst, t.epochs)
	if t.has(inNeither) {
		r.claim("The column of a pixel that is on in neither image does not change.", t.length(inNeither) == 0,
			"it moves by %.2g", t.length(inNeither))
	}
	r.claim("The columns of pixels that are on in the same images change alike.", t.spread() < rounding,
		"they differ by %.1g of the largest change", t.spread())
	if t.has(inA, inB, inBoth) {
		r.claim("A column on in both images changes by the sum of an A-only and a B-only change.", t.sumGap() < rounding,
			"it differs from the sum by %.1g of the largest change", t.sumGap())
		decayed, adapted := trainPair(pair, decayingSGD).sumGap(), trainPair(pair, adam).sumGap()
		r.claim("Weight decay or Adam breaks that sum.", min(decayed, adapted) > rounding,
			"it differs by %.1g with decay and by %.1g with Adam", decayed, adapted)
	}
	if t.has(inA, inB) {
		cosine := floats.Dot(t.change(inA), t.change(inB)) / (t.length(inA) * t.length(inB))
		r.claim("A-only and B-only columns change in opposite directions.", cosine < -0.99, "cosine %.4f", cosine)
	}
	if t.has(inBoth) {
		share := t.length(inBoth) / t.scale()
		r.claim("A column on in both images changes by under a tenth as much as the others.", share < 0.1,
			"%.3f of the largest change", share)
	}

	r.row("on in", "pixels", "length of a column's change")
	for class, pixels := range t.classes {
		if len(pixels) > 0 {
			r.row(classNames[class], strconv.Itoa(len(pixels)), fmt.Sprintf("%.4f", t.length(class)))
		}
	}
	return r, nil
}

func (t *pairTraining) picture(pair *Pair) [][]Panel {
	var before, after, changes, lengths []float64
	for unit, trained := range t.model.Network.Hidden {
		for pixel, connection := range trained.Connections {
			change, weight := t.changes[pixel][unit], float64(connection.Value)
			before, after, changes = append(before, weight-change), append(after, weight), append(changes, change)
		}
	}
	for _, change := range t.changes {
		lengths = append(lengths, floats.Norm(change, 2))
	}
	limit := floats.Norm(slices.Concat(after, changes), math.Inf(1))
	return [][]Panel{{
		{Title: "image A", Width: pairSide, Values: widened(bitsOf(pair.a))},
		{Title: "image B", Width: pairSide, Values: widened(bitsOf(pair.b))},
		{Title: "how far each column moved", Width: pairSide, Values: lengths},
	}, {
		{"weights before (unit × pixel)", pairPixels, before, limit},
		{"weights after", pairPixels, after, limit},
		{"their change", pairPixels, changes, limit},
	}}
}

func widened(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = float64(value)
	}
	return wide
}
