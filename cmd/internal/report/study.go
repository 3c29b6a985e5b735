package report

import (
	"fmt"
	"slices"

	"github.com/coppice/coppice/cmd/internal/report/portrait"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/network"
)

// mostPairs keeps the page of a study of many sizes to a few megabytes.
const mostPairs = 8

// study is what a study has found.
type study struct {
	*compare.Study
	// First is the method that the others are rivals to.
	First method.Name
	words.Conclusions
	Charts  []*figure
	Results []result
	// Image and Retrained say which optional columns the results have.
	Image, Retrained bool
	Pairs            []*pair
}

// result is a method at a size, with the first method's verdict against it if there is one.
type result struct {
	compare.Summary
	Verdict *compare.Verdict
}

// pair is two networks of one size and seed, to be seen side by side.
type pair struct {
	Size  int
	Sized string
	Cells [2]*compare.Cell
	// Figures take turns between the two, as a row of the page does.
	Figures []*figure
}

// studyOf returns nil for a study that has found nothing yet.
func studyOf(s Subject, read *compare.Study) *study {
	st := &study{Study: read, First: read.Settings.Methods[0], Conclusions: words.Conclude(read, s.Schema.Task)}
	for _, summary := range read.Summaries {
		if summary.Seeds == 0 && summary.Absent == "" {
			continue
		}
		r := result{Summary: summary}
		if i := slices.IndexFunc(read.Verdicts, func(v compare.Verdict) bool { return v.Size == r.Size && v.Rival == r.Method }); i >= 0 {
			r.Verdict = &read.Verdicts[i]
		}
		st.Results = append(st.Results, r)
		st.Image, st.Retrained = st.Image || r.Wiring.Geometry != nil, st.Retrained || r.Reinit != nil
	}
	if len(st.Results) == 0 {
		return nil
	}
	st.Charts = figuresOf(studyViews(read, s.Schema.Task)...)
	for _, size := range evenly(read.Settings.Search.Sizes, mostPairs) {
		if p := pairAt(read, size, &s.Schema); p != nil {
			st.Pairs = append(st.Pairs, p)
		}
	}
	return st
}

// pairAt sets the first method beside pruning or, failing that, beside its next rival.
func pairAt(read *compare.Study, size int, schema *network.Schema) *pair {
	first := read.Settings.Methods[0]
	for _, rival := range append([]method.Name{method.PrunedConvnet, method.Magnitude, method.Threshold}, read.Settings.Methods...) {
		for _, left := range read.Found(first, size) {
			for _, right := range read.Found(rival, size) {
				if rival != first && left.Key.Seed == right.Key.Seed {
					p := &pair{Size: size, Sized: words.Sized(size, read.Settings.Search.SizeBy), Cells: [2]*compare.Cell{left, right}}
					p.draw(schema)
					return p
				}
			}
		}
	}
	return nil
}

func (p *pair) draw(schema *network.Schema) {
	var sides [2][]*figure
	for side, cell := range p.Cells {
		sides[side] = portraitFigures(&cell.Champion, portrait.Brief(cell.Champion.Network, schema))
		for _, view := range sides[side] {
			if view.Name == "wiring" || view.Name == "stack" {
				view.Caption = fmt.Sprintf("Test %s %s. %s", words.HeadlineName(schema.Task, cell.Champion.Test.Score.Metric), words.Headline(cell.Champion.Test.Score), view.Caption)
			} else if cell.Geometry != nil {
				view.Caption = fmt.Sprintf("Locality %.1f, where 1 is chance. %s", cell.Geometry.Locality, view.Caption)
			}
			view.Name = fmt.Sprintf("%s-%d-%s", cell.Key.Method, p.Size, view.Name)
			view.Title = fmt.Sprintf("%s: %s", view.Title, cell.Key.Method)
		}
	}
	for row := range max(len(sides[0]), len(sides[1])) {
		for _, side := range sides {
			if row < len(side) {
				p.Figures = append(p.Figures, side[row])
			}
		}
	}
}

func (s *study) figures() []*figure {
	figures := slices.Clone(s.Charts)
	for _, p := range s.Pairs {
		figures = append(figures, p.Figures...)
	}
	return figures
}
