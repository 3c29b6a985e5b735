package derive

import (
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

const (
	// Folds is how many ways the training rows are dealt. A network trains on codes
	// learned without the row's own fold, or it would trust them more than new rows warrant.
	Folds = 8
	// A column of at least manyValues values gets up to mostCodes codes, each for one class.
	manyValues, mostCodes = 10, 3
	// Its table has an entry for each number in between too, and at most sparsest for each value.
	sparsest = 3
)

// codes proposes, for a category or a whole number of many values, the effect that each value has on a target.
func (t *term) codes(residuals [][]float64) (proposals []Proposal) {
	if len(t.values) < manyValues || t.values[len(t.values)-1]-t.values[0] >= float32(min(mostSpan, sparsest*len(t.values))) {
		return nil
	}
	for k, residual := range residuals {
		partial := slices.Clone(residual)
		t.apply(partial, t.effects[k], 1)
		whole := t.summarise(partial)
		if len(proposals) == mostCodes || !whole.differs() || t.basis != nil && (!t.summarise(residual).differs() || !whole.isRough()) {
			continue
		}
		means := whole.shrunkMeans()
		size := t.inner(means, means)
		if size == 0 {
			continue
		}
		scale := math.Sqrt(float64(len(partial)) / size)
		code := Proposal{Derived: network.Derived{Kind: network.DerivedCode, Of: []int{t.column}, At: t.values[0], Codes: t.table(means, scale)}, gain: size}
		for fold := range Folds {
			code.FoldCodes[fold] = t.table(t.without(fold, partial).shrunkMeans(), scale)
		}
		proposals = append(proposals, code)
	}
	if proposals != nil {
		t.basis = nil
	}
	return proposals
}

// differs reports whether the bins' means differ beyond chance.
func (b binned) differs() bool {
	var score float64
	variance := b.variance()
	for bin, count := range b.counts {
		if count > 0 {
			// A bin's own errors count too, so that one odd row is no evidence.
			score += b.sums[bin] * b.sums[bin] / max(count*variance, b.squares[bin]/2)
		}
	}
	bins, _ := b.occupied()
	return significant(score, int(bins))
}

// isRough reports whether neighbouring bins are about as unlike as any two, as
// the numbers of shops or districts are. A quantity is better served by ramps.
func (b binned) isRough() bool {
	means := b.shrunkMeans()
	var steps, sizes float64
	for bin := 1; bin < len(means)-1; bin++ {
		weight, step := min(b.counts[bin-1], b.counts[bin]), means[bin]-means[bin-1]
		steps += float64(weight * step * step)
		sizes += float64(weight * (float64(means[bin]*means[bin]) + float64(means[bin-1]*means[bin-1])))
	}
	return steps > sizes/2
}

func (t *term) without(fold int, residual []float64) binned {
	b := t.summarise(residual)
	b.counts = slices.Clone(b.counts)
	for row := fold; row < len(residual); row += Folds {
		bin := t.binOf[row]
		b.counts[bin]--
		b.sums[bin] -= residual[row]
		b.squares[bin] -= float64(residual[row] * residual[row])
	}
	return b
}

// table has a code for every whole number from the term's first value to its last.
func (t *term) table(means []float64, scale float64) []int8 {
	codes := make([]int8, int(t.values[len(t.values)-1]-t.values[0])+1)
	for bin, value := range t.values {
		codes[int(value-t.values[0])] = int8(max(min(math.Round(means[bin]*scale*network.CodeSteps), network.MostCode), -network.MostCode))
	}
	return codes
}
