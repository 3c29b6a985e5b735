package report

import (
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// answer is what one needs to know of the default pick before shipping it.
type answer struct {
	// Interval is the test score's, or empty if every row was scored.
	Interval string
	// Missed names the classes that it never finds, if there are any.
	Missed string
	// Checks set the score beside others, and Costs say what the network needs.
	Checks, Costs []fact
}

func answerOf(s Subject, pick *persist.Champion) (a answer) {
	test := pick.Test.Score
	a.Missed = words.Missed(pick.Test, s.Schema.Classes)
	if !s.Exhaustive && pick.Test.Rows > 0 {
		low, high := interval(pick.Test)
		a.Interval = words.Score(test.Task, low) + " to " + words.Score(test.Task, high)
	}
	switch {
	case test.Task == network.Regress:
		a.Checks = append(a.Checks, fact{"test RMSE", words.Number(test.RMSE)})
	case test.Headline() != test.Accuracy:
		a.Checks = append(a.Checks, fact{"plain test accuracy", words.Score(test.Task, test.Accuracy)})
	case !s.Exhaustive:
		a.Checks = append(a.Checks, fact{"balanced test accuracy", words.Score(test.Task, test.BalancedAccuracy)})
	}
	if !s.Exhaustive {
		name := "validation " + words.HeadlineName(test.Task, test.Metric)
		if pick.LearnedValidation() {
			name += ", before it learned those rows"
		}
		a.Checks = append(a.Checks, fact{name, words.Headline(pick.Validation)})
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
