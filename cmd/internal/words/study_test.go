package words

import (
	"strings"
	"testing"

	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/network"
)

func TestAStudyIsJudgedAgainstTheBestPruningMethod(t *testing.T) {
	study := &compare.Study{Settings: compare.Settings{Methods: compare.Methods}, Summaries: []compare.Summary{{Method: "magnitude"}, {Method: "drift"}}}
	study.Settings.Search.Sizes = []int{10, 20, 30, 40, 5000}
	study.Verdicts = []compare.Verdict{
		{Size: 10, Rival: "threshold", Difference: 0.05, Low: 0.04, High: 0.06, Outcome: compare.Better},
		{Size: 10, Rival: "magnitude", Difference: 0.02, Low: 0.01, High: 0.03, Outcome: compare.Better},
		{Size: 10, Rival: "narrow", Difference: -0.02, Low: -0.03, High: -0.01, Outcome: compare.Worse},
		{Size: 10, Rival: "drift", Difference: 0.01, Low: 0.005, High: 0.015, Outcome: compare.Better},
		{Size: 20, Rival: "threshold", Difference: -0.02, Low: -0.035, High: -0.005, Outcome: compare.Worse},
		{Size: 30, Rival: "rigl", Difference: 0.001, Low: -0.001, High: 0.003, Outcome: compare.Unclear},
		{Size: 40, Rival: "rigl", Difference: 0.2, Low: 0.1, High: 0.3, Outcome: compare.Unclear, Doubt: "too few seeds"},
	}
	c := Conclude(study, network.Classify)
	got := []string{c.Question}
	for _, conclusion := range append(c.Sizes, c.Selection...) {
		got = append(got, conclusion.Text)
	}
	const want = `Did evolution beat pruning?
At 10 connections, evolution beat the best pruning method (magnitude) by 2.00 points of accuracy (95% interval 1.00 to 3.00).
At 20 connections, evolution lost to the best pruning method (threshold) by 2.00 points of accuracy (95% interval 0.50 to 3.50).
At 30 connections, evolution against the best pruning method (rigl) is too close to call: +0.10 points of accuracy (95% interval -0.10 to +0.30).
At 40 connections, evolution against the best pruning method (rigl) is undecided, with too few seeds: +20.00 points of accuracy (95% interval +10.00 to +30.00).
At 5,000 connections, evolution has no result to set against a pruning method.
At 10 connections, selection added 1.00 points of accuracy (95% interval 0.50 to 1.50) over its control, drift.`
	if text := strings.Join(got, "\n"); text != want {
		t.Errorf("got\n%s", text)
	}

	study.Summaries = []compare.Summary{{Method: "narrow"}}
	c = Conclude(study, network.Regress)
	if !strings.Contains(c.Sizes[0].Text, "lost to the best rival (narrow) by 0.0200 R²") || !strings.Contains(c.Selection[0].Text, "not measured") {
		t.Errorf("without pruning or a control, got %+v", c)
	}
}
