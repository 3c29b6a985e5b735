package report

import (
	"cmp"
	"math"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// answer is what one needs to know of the default pick before shipping it.
type answer struct {
	// Interval is the test score's, or empty if every row was scored.
	Interval string
	// Checks set the score beside others, and Costs say what the network needs.
	Checks, Costs []fact
}

func answerOf(s Subject, pick *persist.Champion) (a answer) {
	test := pick.Test.Score
	if !s.Exhaustive && pick.Test.Rows > 0 {
		low, high := interval(pick.Test)
		a.Interval = words.Score(test.Task, low) + " to " + words.Score(test.Task, high)
	}
	switch {
	case test.Task == network.Regress:
		a.Checks = append(a.Checks, fact{"test RMSE", words.Number(test.RMSE)})
	case test.Metric == fitness.ByBalanced:
		a.Checks = append(a.Checks, fact{"plain test accuracy", words.Score(test.Task, test.Accuracy)})
	case !s.Exhaustive:
		a.Checks = append(a.Checks, fact{"balanced test accuracy", words.Score(test.Task, test.BalancedAccuracy)})
	}
	if !s.Exhaustive {
		a.Checks = append(a.Checks, fact{"validation " + words.HeadlineName(test.Task, test.Metric), words.Headline(pick.Validation)})
	}
	for _, baseline := range s.Baselines {
		a.Checks = append(a.Checks, fact{"baseline: " + baseline.Name, words.Headline(baseline.Test.By(test.Metric))})
	}
	for _, cost := range costsOf(pick) {
		a.Costs = append(a.Costs, fact{cost.Name, words.Thousands(cost.Amount)})
	}
	a.Costs = append(a.Costs, fact{"parameters", words.Thousands(pick.Size.Parameters)})
	return a
}

// interval returns the 95% interval of a headline score. That of R² follows from the mean squared error's.
func interval(test fitness.Assessment) (low, high float64) {
	score := test.Score
	rows := float64(cmp.Or(test.EffectiveRows, test.Rows))
	switch {
	case score.Metric == fitness.ByBalanced:
		return balancedInterval(test.Confusion, rows/float64(test.Rows))
	case score.Task == network.Classify:
		return wilson(score.Accuracy, rows)
	}
	reach := 0.0
	if score.Loss > 0 {
		reach = z95 * score.LossError / score.Loss * (1 - score.R2)
	}
	return score.R2 - reach, min(score.R2+reach, 1)
}

// balancedInterval combines the classes' own intervals (Zou and Donner's MOVER), since a
// rare class leaves far more doubt than all the rows would. Each row counts for that much.
func balancedInterval(confusion [][]int, worth float64) (low, high float64) {
	var classes, total, below, above float64
	for class, answers := range confusion {
		rows := 0.0
		for _, count := range answers {
			rows += float64(count)
		}
		if rows == 0 {
			continue
		}
		recall := float64(answers[class]) / rows
		least, most := wilson(recall, rows*worth)
		classes, total = classes+1, total+recall
		below, above = math.Hypot(below, recall-least), math.Hypot(above, most-recall)
	}
	return (total - below) / classes, (total + above) / classes
}

// cost is something that a reader may have a budget for.
type cost struct {
	Key, Name string
	Amount    int
}

func costsOf(c *persist.Champion) []cost {
	costs := []cost{{"connections", "connections", c.Size.Connections}, {"bytes", "bytes", c.Size.Bytes}}
	if c.Size.Flash > 0 {
		costs = append(costs, cost{"flash", "bytes of flash", c.Size.Flash}, cost{"ram", "bytes of RAM", c.Size.RAM})
	}
	return costs
}
