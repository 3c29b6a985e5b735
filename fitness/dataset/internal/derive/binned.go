package derive

// binned is a residual, summed in a term's bins.
type binned struct{ counts, sums, squares []float64 }

func (t *term) summarise(residual []float64) binned {
	b := binned{t.counts, make([]float64, len(t.counts)), make([]float64, len(t.counts))}
	for row, bin := range t.binOf {
		b.sums[bin] += residual[row]
		b.squares[bin] += float64(residual[row] * residual[row])
	}
	return b
}

// subtract takes a multiple of a function of the bin from the residual.
func (b binned) subtract(factor float64, function []float64) {
	for bin, count := range b.counts {
		step := float64(factor * function[bin])
		b.squares[bin] += float64(step * (float64(count*step) - float64(2*b.sums[bin])))
		b.sums[bin] -= float64(count * step)
	}
}

// between is the squared error that a mean for each bin would remove.
func (b binned) between() (sum float64) {
	for bin, count := range b.counts {
		sum += b.sums[bin] * b.sums[bin] / max(count, 1)
	}
	return sum
}

// variance is that within the bins.
func (b binned) variance() float64 {
	var squares, freedom float64
	for bin, count := range b.counts {
		squares, freedom = squares+b.squares[bin], freedom+max(count-1, 0)
	}
	return max((squares-b.between())/max(freedom, 1), 1e-9)
}

// occupied counts the bins that hold rows, and the rows.
func (b binned) occupied() (bins, rows float64) {
	for _, count := range b.counts {
		bins, rows = bins+min(count, 1), rows+count
	}
	return bins, rows
}

// shrunkMeans draws each bin's mean towards zero, the more the fewer its rows and
// the less the bins differ beyond chance. This is the empirical Bayes estimate.
func (b binned) shrunkMeans() []float64 {
	means, within := make([]float64, len(b.counts)), b.variance()
	bins, rows := b.occupied()
	across := (b.between() - float64(bins*within)) / rows
	for bin, count := range b.counts {
		if across > 0 {
			means[bin] = b.sums[bin] / (count + within/across)
		}
	}
	return means
}
