package words

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

var (
	pruning = []string{"threshold", "magnitude", "rigl", "pruned-convnet"}
	// controls search without selection.
	controls = []string{"drift", "random-search", "random"}
)

// Conclusion is a verdict as a plain sentence.
type Conclusion struct {
	Outcome compare.Outcome
	Text    string
}

// Conclusions answer a study's question.
type Conclusions struct {
	Question string
	// Sizes has a sentence for each size, about the best pruning method or, failing that, the best rival.
	Sizes []Conclusion
	// Selection has a sentence for each control at each size.
	Selection []Conclusion
}

// scale is what a study's differences are in.
type scale struct {
	task   network.Task
	metric fitness.Metric
}

// Conclude puts a study's verdicts into words. They all hold together, so it is fair to quote the best rival's.
func Conclude(study *compare.Study, task network.Task) Conclusions {
	unit := scale{task, study.Settings.Search.Objective.Metric}
	first, kind := string(study.Settings.Methods[0]), "rival"
	evolved := first == string(compare.Evolved)
	if evolved {
		first = "evolution"
	}
	c := Conclusions{Question: fmt.Sprintf("Did %s beat its rivals?", first)}
	verdicts := study.Verdicts
	has := func(methods []string) bool {
		return slices.ContainsFunc(study.Summaries, func(s compare.Summary) bool { return slices.Contains(methods, string(s.Method)) })
	}
	if evolved && has(pruning) {
		c.Question, kind, verdicts = "Did evolution beat pruning?", "pruning method", against(verdicts, pruning)
	}
	for _, size := range study.Settings.Search.Sizes {
		at := "At " + Sized(size, study.Settings.Search.SizeBy)
		elsewhere := func(v compare.Verdict) bool { return v.Size != size }
		c.Sizes = append(c.Sizes, againstBest(slices.DeleteFunc(slices.Clone(verdicts), elsewhere), at+", "+first, kind, unit))
		for _, v := range slices.DeleteFunc(against(study.Verdicts, controls), elsewhere) {
			if evolved {
				c.Selection = append(c.Selection, overControl(v, at, unit))
			}
		}
	}
	if evolved && !has(controls) {
		c.Selection = []Conclusion{{compare.Unclear, "What selection added is not measured: drift and random-search, among the --methods, are controls for that."}}
	}
	return c
}

func against(verdicts []compare.Verdict, rivals []string) []compare.Verdict {
	return slices.DeleteFunc(slices.Clone(verdicts), func(v compare.Verdict) bool { return !slices.Contains(rivals, string(v.Rival)) })
}

func againstBest(verdicts []compare.Verdict, subject, kind string, unit scale) Conclusion {
	if len(verdicts) == 0 {
		return Conclusion{compare.Unclear, fmt.Sprintf("%s has no result to set against a %s.", subject, kind)}
	}
	v := slices.MinFunc(verdicts, func(a, b compare.Verdict) int { return cmp.Compare(a.Difference, b.Difference) })
	rival := fmt.Sprintf("the best %s (%s)", kind, v.Rival)
	switch v.Outcome {
	case compare.Better:
		return Conclusion{v.Outcome, fmt.Sprintf("%s beat %s by %s.", subject, rival, margin(v, unit))}
	case compare.Worse:
		return Conclusion{v.Outcome, fmt.Sprintf("%s lost to %s by %s.", subject, rival, margin(v, unit))}
	}
	return Conclusion{v.Outcome, fmt.Sprintf("%s against %s is %s.", subject, rival, undecided(v, unit))}
}

func overControl(v compare.Verdict, at string, unit scale) Conclusion {
	switch v.Outcome {
	case compare.Better:
		return Conclusion{v.Outcome, fmt.Sprintf("%s, selection added %s over its control, %s.", at, margin(v, unit), v.Rival)}
	case compare.Worse:
		return Conclusion{v.Outcome, fmt.Sprintf("%s, selection cost %s against its control, %s.", at, margin(v, unit), v.Rival)}
	}
	return Conclusion{v.Outcome, fmt.Sprintf("%s, selection against its control, %s, is %s.", at, v.Rival, undecided(v, unit))}
}

// margin gives a clear difference from the winner's side.
func margin(v compare.Verdict, unit scale) string {
	if v.Outcome == compare.Worse {
		v.Difference, v.Low, v.High = -v.Difference, -v.High, -v.Low
	}
	return fmt.Sprintf("%s %s (95%% interval %s to %s)", Amount(unit.task, v.Difference), DifferenceUnit(unit.task, unit.metric), Amount(unit.task, v.Low), Amount(unit.task, v.High))
}

func undecided(v compare.Verdict, unit scale) string {
	lead := fmt.Sprintf("%s %s (95%% interval %s to %s)", Difference(unit.task, v.Difference), DifferenceUnit(unit.task, unit.metric), Difference(unit.task, v.Low), Difference(unit.task, v.High))
	switch {
	case v.Low > 0 || v.High < 0: // The gap is not small, but the interval cannot be trusted.
		return fmt.Sprintf("undecided, with %s: %s", v.Doubt, lead)
	case v.Doubt != "":
		return fmt.Sprintf("too close to call, with %s: %s", v.Doubt, lead)
	}
	return "too close to call: " + lead
}
