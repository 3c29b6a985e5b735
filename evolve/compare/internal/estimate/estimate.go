// Package estimate puts an interval on a mean that was measured under several
// seeds, all on the same test rows.
//
// A t interval over the seeds alone would shrink to nothing as seeds are added,
// although luck in the draw of the rows is common to them all. So seeds and
// rows are two crossed random effects, estimated from the mean squares of a
// two-way analysis of variance. Each part of the variance is weighed by its own t
// quantile, as in Banerjee's interval. Satterthwaite's pooled degrees of freedom
// would be narrower, but raise too many false alarms when seeds are few.
//
// For n seeds and R test rows, with the mean squares of the table of each row's result:
//
//	reach² = ( t(n−1)² · MS_seeds + t(R−1)² · max(MS_rows − MS_residual, 0) ) / (n·R)
//
// For accuracy the reach is at least −ln(α)/R, the rule of three, so that a few rows that all agree prove nothing.
package estimate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Rows says what the test rows are.
type Rows int

// The kinds of rows.
const (
	// Sampled rows stand for others like them.
	Sampled Rows = iota
	// Marked rows are Sampled, and each was marked right or wrong.
	Marked
	// Whole rows are all that there are, as in a truth table.
	Whole
)

// Estimate is a mean with the two parts of its variance.
type Estimate struct {
	Mean float64
	// fromSeeds falls with more seeds, and fromRows only with more rows.
	fromSeeds, fromRows     float64
	seedFreedom, rowFreedom float64
	// grain is what one marked row counts for, and otherwise zero.
	grain float64
}

// Of estimates the mean of a table that has a line for each seed and a column
// for each test row. For a paired comparison the table holds differences.
func Of(table [][]float64, kind Rows) Estimate {
	seeds, rows := float64(len(table)), float64(len(table[0]))
	seedMeans, rowMeans := make([]float64, len(table)), make([]float64, len(table[0]))
	for seed, line := range table {
		seedMeans[seed] = stat.Mean(line, nil)
		floats.AddScaled(rowMeans, 1/seeds, line)
	}
	e := Estimate{Mean: stat.Mean(seedMeans, nil), seedFreedom: max(seeds-1, 1), rowFreedom: max(rows-1, 1)}
	if seeds > 1 {
		e.fromSeeds = stat.Variance(seedMeans, nil) / seeds
	}
	if kind == Marked {
		e.grain = 1 / rows
	}
	if kind == Whole || rows < 2 {
		return e
	}
	betweenRows, residual := stat.Variance(rowMeans, nil)/rows, 0.0
	for seed, line := range table {
		for row, value := range line {
			left := value - seedMeans[seed] - rowMeans[row] + e.Mean
			residual += left * left / (e.seedFreedom * e.rowFreedom * seeds * rows)
		}
	}
	// The residual is in both of the other terms, and must count once.
	e.fromRows = max(betweenRows-residual, 0)
	return e
}

// Pooling says how many rows the table's columns stand for, where each is a group of them.
func (e Estimate) Pooling(rows int) Estimate {
	if rows > 0 {
		e.grain = min(e.grain, 1/float64(rows))
	}
	return e
}

// Interval is a mean and the bounds that the true mean is likely to lie within.
type Interval struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Interval returns bounds that miss the true mean with about that chance.
func (e Estimate) Interval(chance float64) Interval {
	seeds, rows, least := e.reaches(chance)
	reach := max(math.Hypot(seeds, rows), least)
	return Interval{e.Mean, e.Mean - reach, e.Mean + reach}
}

// WantsSeeds reports whether more seeds would narrow that interval more than more rows.
func (e Estimate) WantsSeeds(chance float64) bool {
	seeds, rows, least := e.reaches(chance)
	return seeds > max(rows, least)
}

func (e Estimate) reaches(chance float64) (seeds, rows, least float64) {
	reachOf := func(variance, freedom float64) float64 {
		return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1-chance/2) * math.Sqrt(variance)
	}
	// Marks that all agree have no variance, yet rows of another kind may be as
	// common as least and not have been drawn: at 5% it is the rule of three.
	return reachOf(e.fromSeeds, e.seedFreedom), reachOf(e.fromRows, e.rowFreedom), -math.Log(chance) * e.grain
}
