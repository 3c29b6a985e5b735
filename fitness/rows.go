package fitness

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// GroupHeadlines returns a figure for each row of a part or, where the rows come in
// groups, for each group. Their mean is the Headline under a metric, and two
// networks can be paired on them.
func GroupHeadlines(net *network.Network, schema *network.Schema, part dataset.Part, metric Metric) []float64 {
	return byGroup(predict(network.Compile(net), part, newCriterion(schema, nil)).headlines(net.Gain, metric), part.Groups)
}

// headlines returns a figure for each row. For accuracy it is 1 or 0, and for R² it
// is 1 less the squared error over the targets' variance. For the other metrics
// it is the headline plus the row's influence on it.
func (p predictions) headlines(gain float32, metric Metric) []float64 {
	switch {
	case p.loss.schema.Task == network.Regress:
		return p.rowR2s(gain)
	case metric == ByAUC:
		return p.rowAUCs()
	}
	score, classes, rows := Score{}, p.classes(), float64(p.part.Rows)
	classes.fill(&score)
	present, involved := classes.counts()
	var figures []float64
	for class, answer := range p.answers {
		truth, said, right := classes[class], classes[answer], 0.0
		if answer == class {
			right = 1
		}
		figure := right
		switch metric {
		case ByBalanced:
			figure = score.BalancedAccuracy + rows/present*(right-truth.Recall())/float64(truth.Rows)
		case ByF1:
			change := (2*right-truth.F1())/float64(truth.Rows+truth.Answered) - said.F1()/float64(said.Rows+said.Answered)
			figure = score.F1 + rows/involved*change
		}
		figures = append(figures, figure)
	}
	return figures
}

func (p predictions) rowR2s(gain float32) []float64 {
	var targets []float64
	for i := range p.part.Tiles {
		for _, target := range p.part.Tiles[i].Targets[:p.part.Tiles[i].Rows] {
			targets = append(targets, float64(target)*float64(p.loss.schema.TargetSpread))
		}
	}
	figures := make([]float64, len(targets))
	if variance := stat.PopVariance(targets, nil); variance > 0 {
		for row, square := range p.losses(gain, len(targets)) {
			figures[row] = 1 - square/variance
		}
	}
	return figures
}

// rowAUCs follows DeLong: a row's influence is its placement's distance from the mean.
func (p predictions) rowAUCs() (figures []float64) {
	var score Score
	p.fillAUC(&score)
	if !score.HasAUC {
		return make([]float64, p.part.Rows)
	}
	tiers, totals := p.tiers()
	shares := placements(tiers, totals)
	for class, lead := range p.leads {
		place, _ := slices.BinarySearchFunc(tiers, lead, func(t tier, lead float32) int { return cmp.Compare(t.lead, lead) })
		figures = append(figures, score.AUC+(shares[place][class]-score.AUC)*float64(p.part.Rows)/float64(totals[class]))
	}
	return figures
}

// unevenRows is Assessment.EffectiveRows for a metric in which the rows of a rare class count for more.
func (p predictions) unevenRows(metric Metric) int {
	// Rows that are all right show no spread, so the classes' sizes set a bound.
	classes, inverses := p.classes(), 0.0
	for _, class := range classes {
		if class.Rows > 0 {
			inverses += 1 / float64(class.Rows)
		}
	}
	present, _ := classes.counts()
	rows, figures := present*present/inverses, p.headlines(1, metric)
	if mean, variance := stat.Mean(figures, nil), varianceOfMean(figures); variance > 0 {
		rows = min(rows, mean*(1-mean)/variance)
	}
	if p.part.Groups != nil {
		rows = min(rows, float64(effectiveRows(figures, p.part.Groups)))
	}
	return max(int(rows), 1)
}
