// Package derive proposes further ways to read a table's columns: ramps,
// matches of whole values, codes and products.
//
// It fits a quick additive model to the training rows, and proposes what that
// model finds evidence for. So a table with few rows or no bends gets few
// proposals, and the cost of a search follows the evidence rather than the
// width. Whether a network reads any of them is left to pruning and selection.
//
// A run is resumed by proposing again, so no sum here may be fused with a
// product, which only some processors would do. Hence the conversions.
//
// Every value of a column of 3 to 16 whole numbers is offered too, if there is room. A long table gets fewer
// proposals, so that they take about 128 MB. A training row is given the code that was learned without it. Otherwise a
// rare category's code would give away that row's target.
package derive

import (
	"cmp"
	"math"
	"slices"

	"github.com/coppice/coppice/network"
)

const (
	// mostRows and mostValues bound the rows that are examined.
	mostRows, mostValues = 1 << 15, 1 << 21
	// mostTargets classes are examined, the commonest, if they have leastRows rows.
	mostTargets, leastRows = 8, 20
	// mostBent columns are searched for bends.
	mostBent = 100
	// sweeps is how often each column's straight fit is redone, so that correlated columns settle.
	sweeps = 8
)

// Proposal is a derived input.
type Proposal struct {
	network.Derived
	// FoldCodes holds, for a code, what it would be without each fold of the rows. Row r is in fold r mod Folds.
	FoldCodes [Folds][]int8
	// gain is the squared error that it removed.
	gain float64
}

// RowsWanted is how many rows of a width Propose has a use for.
func RowsWanted(width int) int { return min(mostRows, max(mostValues/width, 10*leastRows)) }

// Propose returns at most limit inputs for a fitted schema, given raw training rows and their targets.
func Propose(schema *network.Schema, rows [][]float32, targets []float32, limit int) []Proposal {
	residuals := standardTargets(schema, targets)
	if len(residuals) == 0 || limit == 0 {
		return nil
	}
	terms := newTerms(schema, rows, len(residuals))
	for range sweeps {
		for _, t := range terms {
			t.refit(residuals)
		}
	}
	var proposals []Proposal
	for _, t := range mostUneven(terms, residuals) {
		proposals = append(proposals, t.bend(residuals)...)
	}
	for _, t := range terms {
		proposals = append(proposals, t.codes(residuals)...)
		t.refit(residuals)
	}
	proposals = append(proposals, products(schema, terms, rows, residuals)...)
	slices.SortStableFunc(proposals, func(a, b Proposal) int { return cmp.Compare(b.gain, a.gain) })
	proposals = proposals[:min(len(proposals), limit)]
	return withFewValues(proposals, terms, limit)
}

// standardTargets returns the target, or whether a row is of each class, with mean 0 and spread 1.
func standardTargets(schema *network.Schema, targets []float32) (standard [][]float64) {
	add := func(of func(target float32) float64) {
		values := make([]float64, len(targets))
		for row, target := range targets {
			values[row] = of(target)
		}
		if standardise(values) {
			standard = append(standard, values)
		}
	}
	if schema.Task == network.Regress {
		add(func(target float32) float64 { return float64(target) })
		return standard
	}
	counts, classes := make([]int, len(schema.Classes)), make([]int, len(schema.Classes))
	for _, class := range targets {
		counts[int(class)]++
	}
	for class := range classes {
		classes[class] = class
	}
	slices.SortStableFunc(classes, func(a, b int) int { return counts[b] - counts[a] })
	if len(classes) == 2 {
		classes = classes[:1]
	}
	for _, class := range classes[:min(len(classes), mostTargets)] {
		if counts[class] >= leastRows {
			add(func(target float32) float64 { return indicator(int(target) == class) })
		}
	}
	return standard
}

// mostUneven returns the columns of numbers whose bins differ most in what is left to explain.
func mostUneven(terms []*term, residuals [][]float64) []*term {
	terms = slices.DeleteFunc(slices.Clone(terms), func(t *term) bool { return t.levels == nil })
	excess := map[*term]float64{}
	for _, t := range terms {
		for _, residual := range residuals {
			b := t.summarise(residual)
			excess[t] += b.between() - float64(float64(len(t.counts))*b.variance())
		}
	}
	slices.SortStableFunc(terms, func(a, b *term) int { return cmp.Compare(excess[b], excess[a]) })
	return terms[:min(len(terms), mostBent)]
}

// withFewValues adds a match for each value of each column of few whole values, if there is room for
// them all. Such columns are often codes, which may matter only together with other columns.
func withFewValues(proposals []Proposal, terms []*term, limit int) []Proposal {
	const fewValues = 16
	all := slices.Clone(proposals)
	for _, t := range terms {
		if t.levels == nil || len(t.values) < 3 || len(t.values) > fewValues {
			continue
		}
		for bin := range t.values {
			match := t.match(bin)
			proposed := func(p Proposal) bool { return p.Kind == match.Kind && p.Of[0] == t.column && p.At == match.At }
			if !slices.ContainsFunc(proposals, proposed) {
				all = append(all, Proposal{Derived: match})
			}
		}
	}
	if len(all) > limit {
		return proposals
	}
	return all
}

// significant reports whether a sum of count squared normal scores is beyond
// chance, allowing for its being the best of some hundreds.
func significant(score float64, count int) bool {
	const surprise = 4.5
	return score > float64(count)+float64(2*math.Sqrt(float64(count)*surprise))+2*surprise
}

func standardise(values []float64) (varies bool) {
	var sum float64
	for _, value := range values {
		sum += value
	}
	for i := range values {
		values[i] -= sum / float64(len(values))
	}
	spread := math.Sqrt(dot(values, values) / float64(len(values)))
	if spread < 1e-30 {
		return false
	}
	for i := range values {
		values[i] /= spread
	}
	return true
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

// addScaled adds factor times from to to.
func addScaled(to []float64, factor float64, from []float64) {
	for i, x := range from {
		to[i] += float64(factor * x)
	}
}

func indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
