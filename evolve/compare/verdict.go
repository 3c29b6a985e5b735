package compare

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coppice/coppice/evolve/compare/internal/estimate"
	"github.com/coppice/coppice/evolve/compare/method"
)

// Outcome is how a study's first method did against a rival.
type Outcome string

// The outcomes.
const (
	Better  Outcome = "better"
	Worse   Outcome = "worse"
	Unclear Outcome = "no clear difference"
)

const (
	// Two seeds can agree by luck, and so give an interval that is far too narrow.
	leastSeeds = 3
	// An interval that reaches further than this from its middle could hide a difference that matters.
	wide = 0.005
)

// Verdict sets a method against a rival at one size.
type Verdict struct {
	Size   int         `json:"size"`
	Method method.Name `json:"method"`
	Rival  method.Name `json:"rival"`
	Seeds  int         `json:"seeds"`
	// Difference is the method's headline test score less the rival's. All of a
	// study's intervals from Low to High hold together 95% of the time.
	Difference float64 `json:"difference"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	Outcome    Outcome `json:"verdict"`
	// Doubt, unless empty, is what there was too little of to tell.
	Doubt string `json:"doubt,omitempty"`
}

func (s *Study) judge() {
	first := s.Settings.Methods[0]
	// Comparisons that are still to come count too, so that looking early gains nothing.
	var rivals []Summary
	for _, summary := range s.Summaries {
		if summary.Method != first && summary.Size > 0 && (summary.Seeds > 0 || summary.Absent == "") {
			rivals = append(rivals, summary)
		}
	}
	for _, rival := range rivals {
		var differences [][]float64
		for _, pair := range pairs(s.Found(first, rival.Size), s.Found(rival.Method, rival.Size)) {
			differences = append(differences, floats.SubTo(make([]float64, len(pair[0].Rows)), pair[0].Rows, pair[1].Rows))
		}
		if len(differences) > 0 {
			verdict := decide(s.estimate(differences), len(differences), s.rows, len(rivals))
			verdict.Size, verdict.Method, verdict.Rival = rival.Size, first, rival.Method
			s.Verdicts = append(s.Verdicts, verdict)
		}
	}
}

// decide judges one of several comparisons. Bonferroni's correction is used,
// not Holm's, since only it gives intervals that always agree with the verdicts.
func decide(e estimate.Estimate, seeds int, rows estimate.Rows, comparisons int) Verdict {
	chance := missChance / float64(comparisons)
	interval := e.Interval(chance)
	v := Verdict{Seeds: seeds, Difference: e.Mean, Low: interval.Low, High: interval.High, Outcome: Unclear}
	if math.Abs(v.Difference) < 1e-12 {
		v.Difference = 0 // What rounding leaves of a tie has no sign.
	}
	if rows == estimate.Marked {
		v.Low, v.High = max(v.Low, -1), min(v.High, 1)
	}
	switch isWide := interval.High-interval.Mean > wide; {
	case v.Seeds < leastSeeds:
		v.Doubt = "too few seeds"
	case v.Low > 0:
		v.Outcome = Better
	case v.High < 0:
		v.Outcome = Worse
	case isWide && e.WantsSeeds(chance):
		v.Doubt = "too few seeds"
	case isWide:
		v.Doubt = "too few test rows"
	}
	return v
}
