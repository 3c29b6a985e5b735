package kernel

import "math"

// Softmax turns the scores of each row, one lane for each class, into
// probabilities. The two may be the same lanes. A NaN spreads to its whole row.
func Softmax(probabilities, scores []Lane) {
	active.softmax(probabilities[:len(scores)], scores)
}

// ScaleRows multiplies each row of the lanes by its factor.
func ScaleRows(lanes []Lane, factors *Lane) { active.scaleRows(lanes, *factors) }

func softmaxGo(probabilities, scores []Lane) {
	for r := range Rows {
		highest, total := float32(math.Inf(-1)), float32(0)
		for class := range scores {
			highest = max(highest, scores[class][r])
		}
		for class := range scores {
			probabilities[class][r] = flush(float32(math.Exp(float64(scores[class][r] - highest))))
			total += probabilities[class][r]
		}
		for class := range scores {
			probabilities[class][r] /= total
		}
	}
}

func scaleRowsGo(lanes []Lane, factors Lane) {
	for i := range lanes {
		lanes[i].scale(&factors)
	}
}

func (l *Lane) scale(factors *Lane) {
	for r := range l {
		l[r] *= factors[r]
	}
}
