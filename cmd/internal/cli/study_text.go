package cli

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/network"
)

// printStudy prints a study's results, as JSON or as text under a heading.
func printStudy(w io.Writer, snapshot *run.Snapshot, heading string, asJSON bool) (*compare.Study, error) {
	study, err := compare.Read(snapshot)
	if err != nil {
		return nil, badInput(err)
	}
	return study, printResult(w, asJSON, newStudyJSON(study, snapshot), heading+studyView{study, snapshot.Schema.Task}.String())
}

// studyView lays out a study's tables.
type studyView struct {
	*compare.Study
	task network.Task
}

func (v studyView) String() string {
	var text strings.Builder
	conclusions := words.Conclude(v.Study, v.task)
	fmt.Fprintf(&text, "\n%s\n", conclusions.Question)
	for _, conclusion := range slices.Concat(conclusions.Sizes, conclusions.Selection) {
		fmt.Fprintf(&text, "  %s\n", conclusion.Text)
	}
	found := slices.DeleteFunc(slices.Clone(v.Summaries), func(s compare.Summary) bool { return s.Seeds == 0 })
	if len(found) > 0 {
		fmt.Fprintf(&text, "\nTest %s by size in %s, as means over %s with %.4g s of work each:\n%s",
			headlineName(v.task, v.Settings.Search.Objective.Metric), v.Settings.Search.SizeBy, plural(v.Settings.Seeds, "seed"), v.Settings.Work, v.scores())
		fmt.Fprintf(&text, "\nThe wirings. Overlap is of the inputs used, with those of %s:\n%s", v.Settings.Methods[0], wiringTable(found))
	}
	if geometry := geometryTable(found); len(geometry.rows) > 1 {
		fmt.Fprintf(&text, "\nThe fields, with chance levels in brackets. Locality is 1 by chance:\n%s", geometry)
	}
	if reinit := v.retrained(); len(reinit.rows) > 1 {
		fmt.Fprintf(&text, "\nThe same wirings, retrained from fresh weights:\n%s", reinit)
	}
	if len(v.Verdicts) > 0 {
		fmt.Fprintf(&text, "\nHow %s did against each rival. The intervals hold together at 95%%:\n%s", v.Settings.Methods[0], v.verdicts())
	}
	if len(v.Notes) > 0 {
		fmt.Fprintf(&text, "\n%s\n", strings.Join(v.Notes, "\n"))
	}
	return text.String()
}

func (v studyView) score(x float64) string { return words.Score(v.task, x) }

func (v studyView) difference(x float64) string { return words.Difference(v.task, x) }

func (v studyView) interval(i compare.Interval) string {
	return strings.TrimSuffix(v.score(i.Low), "%") + " to " + v.score(i.High)
}

func nearest(x float64) int { return int(math.Round(x)) }

func oneDecimal(x float64) string { return fmt.Sprintf("%.1f", x) }

func (v studyView) scores() *table {
	t := newTable("size", "method", "test", "95% interval", "connections", "bytes", "work", "CPU s")
	for _, s := range v.Summaries {
		switch {
		case s.Seeds > 0:
			t.add(orDash(s.Size), s.Method, v.score(s.Test.Mean), v.interval(s.Test),
				nearest(s.Connections), nearest(s.Bytes), oneDecimal(s.Work), oneDecimal(s.CPUSeconds))
		case s.Absent != "":
			t.add(orDash(s.Size), s.Method, "-", s.Absent)
		}
	}
	return t
}

func (v studyView) verdicts() *table {
	t := newTable("size", "rival", "difference", "low", "high", "verdict")
	for _, verdict := range v.Verdicts {
		text := string(verdict.Outcome)
		if verdict.Doubt != "" {
			text += " (" + verdict.Doubt + " to tell)"
		}
		t.add(verdict.Size, verdict.Rival, v.difference(verdict.Difference), v.difference(verdict.Low), v.difference(verdict.High), text)
	}
	return t
}

func (v studyView) retrained() *table {
	t := newTable("size", "method", "as found", "retrained", "95% interval", "change")
	for _, s := range v.Summaries {
		if s.Reinit != nil {
			t.add(s.Size, s.Method, v.score(s.Test.Mean), v.score(s.Reinit.Mean), v.interval(*s.Reinit), v.difference(s.Reinit.Mean-s.Test.Mean))
		}
	}
	return t
}

func wiringTable(summaries []compare.Summary) *table {
	t := newTable("size", "method", "depth", "units", "fan-in", "skips", "inputs used", "overlap", "by chance")
	for _, s := range summaries {
		w := s.Wiring
		row := []any{orDash(s.Size), s.Method, oneDecimal(w.Depth), nearest(w.Units), oneDecimal(w.FanIn), words.Percent(w.SkipShare), nearest(w.InputsUsed)}
		if w.OverlapChance > 0 {
			row = append(row, words.Percent(w.Overlap), words.Percent(w.OverlapChance))
		}
		t.add(row...)
	}
	return t
}

func geometryTable(summaries []compare.Summary) *table {
	t := newTable("size", "method", "locality", "convolution", "centre-surround fields", "edge fields")
	for _, s := range summaries {
		if g := s.Wiring.Geometry; g != nil {
			t.add(s.Size, s.Method, fmt.Sprintf("%.2f", g.Locality),
				fmt.Sprintf("%s (%s)", words.Percent(g.ConvolutionShare), words.Percent(g.ConvolutionShareChance)),
				fmt.Sprintf("%.1f (%.1f)", g.CentreSurrounds, g.CentreSurroundsChance), fmt.Sprintf("%.1f (%.1f)", g.Edges, g.EdgesChance))
		}
	}
	return t
}
