package fitness

import (
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// byGroup turns a figure for each row into one for each group. They have the
// rows' mean, and their standard error is that of a ratio of sums over groups.
// Rows with no groups, or with one that can show no spread, are returned as they are.
func byGroup(figures []float64, groups []int32) []float64 {
	if len(groups) == 0 || slices.Max(groups) == 0 {
		return figures
	}
	mean, pooled := stat.Mean(figures, nil), make([]float64, slices.Max(groups)+1)
	for row, group := range groups {
		pooled[group] += figures[row] - mean
	}
	for group, excess := range pooled {
		pooled[group] = mean + excess*float64(len(pooled))/float64(len(figures))
	}
	return pooled
}

// varianceOfMean is the squared standard error.
func varianceOfMean(figures []float64) float64 {
	return max(stat.PopVariance(figures, nil), 0) / float64(max(len(figures)-1, 1))
}

// effectiveRows is how many independent rows would tell as much of an accuracy
// as these marks do in their groups: at least one for each group. As in Korn and
// Graubard's interval, it allows for how little a few groups show of their spread.
func effectiveRows(marks []float64, groups []int32) int {
	pooled := byGroup(marks, groups)
	count, variance := int(slices.Max(groups))+1, varianceOfMean(pooled)
	if count == 1 || variance == 0 {
		return count
	}
	doubt := distuv.UnitNormal.Quantile(0.975) / distuv.StudentsT{Sigma: 1, Nu: float64(count - 1)}.Quantile(0.975)
	rows := float64(len(marks)) * min(varianceOfMean(marks)/variance, 1) * doubt * doubt
	return max(int(rows), count)
}
