package derive

import (
	"cmp"
	"slices"

	"github.com/coppice/coppice/network"
)

// Pairs of mostFactors inputs are tried on productRows rows, and up to mostProducts are proposed.
const mostFactors, productRows, mostProducts = 48, 8192, 32

type factor struct {
	input, column int
	values        []float64
}

// products proposes the products of two columns that explain most of what the additive model left.
func products(schema *network.Schema, terms []*term, rows [][]float32, residuals [][]float64) (proposals []Proposal) {
	rows = rows[:min(len(rows), productRows)]
	factors := factorsOf(schema.Encodings(), terms, rows)
	type pair struct {
		a, b *factor
		gain float64
	}
	var pairs []pair
	product := make([]float64, len(rows))
	for i := range factors {
		for k := range factors[:i] {
			a, b := &factors[k], &factors[i]
			if a.column == b.column {
				continue
			}
			if gain := productGain(product, a, b, residuals); gain > 0 {
				pairs = append(pairs, pair{a, b, gain})
			}
		}
	}
	slices.SortStableFunc(pairs, func(x, y pair) int { return cmp.Compare(y.gain, x.gain) })
	for _, p := range pairs {
		// Those before it may have explained the same error.
		gain := productGain(product, p.a, p.b, residuals)
		if gain == 0 {
			continue
		}
		for _, residual := range residuals {
			addScaled(residual, -dot(product, residual)/float64(len(rows)), product)
		}
		sources := []int{min(p.a.input, p.b.input), max(p.a.input, p.b.input)}
		gain *= float64(len(residuals[0])) / float64(len(rows))
		proposals = append(proposals, Proposal{Derived: network.Derived{Kind: network.DerivedProduct, Of: sources}, gain: gain})
		if len(proposals) == mostProducts {
			break
		}
	}
	return proposals
}

// factorsOf takes the inputs of the columns with the greatest effects. Numbers
// come first, since one column's categories could take every place.
func factorsOf(encodings network.Encodings, terms []*term, rows [][]float32) (factors []factor) {
	effect := map[*term]float64{}
	for _, t := range terms {
		for _, effects := range t.effects {
			effect[t] += t.inner(effects, effects)
		}
	}
	terms = slices.Clone(terms)
	slices.SortStableFunc(terms, func(a, b *term) int { return cmp.Compare(effect[b], effect[a]) })
	for _, numbers := range []bool{true, false} {
		for _, t := range terms {
			for _, input := range t.inputs {
				if (encodings[input].Form == network.Scaled) != numbers || len(factors) == mostFactors {
					continue
				}
				values := make([]float64, len(rows))
				for r, row := range rows {
					values[r] = float64(encodings.Encode(input, row))
				}
				if dot(values, values) >= leastRows {
					factors = append(factors, factor{input, t.column, values})
				}
			}
		}
	}
	return factors
}

// productGain fills product, standardised, and returns the squared error that it would remove, or zero if that is not significant.
func productGain(product []float64, a, b *factor, residuals [][]float64) (gain float64) {
	for row := range product {
		product[row] = max(min(a.values[row]*b.values[row], network.InputBound), -network.InputBound)
	}
	if !standardise(product) {
		return 0
	}
	var score float64
	for _, residual := range residuals {
		var along, local float64
		for row, x := range product {
			term := float64(x * residual[row])
			along, local = along+term, local+float64(term*term)
		}
		gain, score = gain+along*along/float64(len(product)), score+along*along/max(local, leastNorm)
	}
	if !significant(score, len(residuals)) {
		return 0
	}
	return gain
}
