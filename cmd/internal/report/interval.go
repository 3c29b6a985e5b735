package report

import (
	"cmp"
	"math"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// z95 is how many standard errors a 95% interval reaches each way.
const z95 = 1.96

// interval returns the 95% interval of a headline score.
func interval(test fitness.Assessment) (low, high float64) {
	score := test.Score
	// worth is what a row counts for, which is less than one where rows come in groups.
	worth := float64(cmp.Or(test.EffectiveRows, test.Rows)) / float64(test.Rows)
	switch {
	case score.Task == network.Regress:
		reach := 0.0
		if score.Loss > 0 { // 1 − R² is in proportion to the loss.
			reach = z95 * score.LossError / score.Loss * (1 - score.R2)
		}
		return score.R2 - reach, min(score.R2+reach, 1)
	case score.Metric == fitness.ByBalanced:
		return balancedInterval(test.Classes(), worth)
	case score.Metric == fitness.ByF1:
		return f1Interval(test, worth)
	case score.Metric == fitness.ByAUC:
		return aucInterval(score.AUC, test.Classes(), worth)
	}
	return wilson(score.Accuracy, worth*float64(test.Rows))
}

// wilson returns a 95% interval for a share of n trials, which stays sensible when they are few.
func wilson(share, n float64) (low, high float64) {
	const z = z95
	centre, half := (n*share+z*z/2)/(n+z*z), z*math.Sqrt(n*share*(1-share)+z*z/4)/(n+z*z)
	return max(centre-half, 0), min(centre+half, 1)
}

// balancedInterval combines the classes' own intervals, by Zou and Donner's MOVER.
// A rare class leaves far more doubt than the count of all rows would suggest.
func balancedInterval(classes []fitness.ClassScore, worth float64) (low, high float64) {
	var present, total, below, above float64
	for _, class := range classes {
		if recall := class.Recall(); class.Rows > 0 {
			least, most := wilson(recall, worth*float64(class.Rows))
			present, total = present+1, total+recall
			below, above = math.Hypot(below, recall-least), math.Hypot(above, most-recall)
		}
	}
	return (total - below) / present, (total + above) / present
}

// f1Interval is Wilson's, for as many trials as give the variance that the delta method finds.
func f1Interval(test fitness.Assessment, worth float64) (low, high float64) {
	classes := test.Classes()
	var involved, variance, rarest float64
	for truth, answers := range test.Confusion {
		own := classes[truth]
		if cells := float64(own.Rows + own.Answered); cells > 0 {
			involved, rarest = involved+1, min(cmp.Or(rarest, cells), cells)
		}
		for answer, rows := range answers {
			if rows == 0 {
				continue
			}
			said := classes[answer]
			slope := -own.F1()/float64(own.Rows+own.Answered) - said.F1()/float64(said.Rows+said.Answered)
			if answer == truth {
				slope += 2 / float64(own.Rows+own.Answered)
			}
			variance += float64(rows) * slope * slope
		}
	}
	f1 := test.Score.F1
	if variance < 1e-15 { // With no mistake to go by, the rarest class sets the doubt.
		return wilson(f1, worth*rarest)
	}
	return wilson(f1, worth*f1*(1-f1)*involved*involved/variance)
}

// aucInterval is Wilson's, for as many trials as give Hanley and McNeil's variance in Newcombe's symmetric form.
func aucInterval(auc float64, classes []fitness.ClassScore, worth float64) (low, high float64) {
	m, n := worth*float64(classes[0].Rows), worth*float64(classes[1].Rows)
	others := max((m+n)/2-1, 0)
	return wilson(auc, m*n/(1+others*((1-auc)/(2-auc)+auc/(1+auc))))
}
