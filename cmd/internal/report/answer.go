package report

import (
	"cmp"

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
	for _, cost := range costsOf(pick) {
		a.Costs = append(a.Costs, fact{cost.Name, words.Thousands(cost.Amount)})
	}
	a.Costs = append(a.Costs, fact{"parameters", words.Thousands(pick.Size.Parameters)})
	return a
}

// interval returns the 95% interval of a headline score. That of R² follows from the mean squared error's.
func interval(test fitness.Assessment) (low, high float64) {
	score := test.Score
	if score.Task == network.Classify {
		return wilson(score.Headline(), cmp.Or(test.EffectiveRows, test.Rows))
	}
	reach := 0.0
	if score.Loss > 0 {
		reach = z95 * score.LossError / score.Loss * (1 - score.R2)
	}
	return score.R2 - reach, min(score.R2+reach, 1)
}

// cost is something that a reader may have a budget for.
type cost struct {
	Key, Name string
	Amount    int
}

func costsOf(c *persist.Champion) []cost {
	return []cost{{"connections", "connections", c.Size.Connections}, {"bytes", "bytes", c.Size.Bytes}}
}
