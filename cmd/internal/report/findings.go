package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/cmd/internal/report/portrait"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/inspect"
	"github.com/coppice/coppice/persist"
)

// mostPortraits keeps the page of a long ladder to a few megabytes.
const mostPortraits = 12

// findings is what a search has found.
type findings struct {
	// Members are the archive's, from the smallest up.
	Members     []*member
	Pick, First *member
	Answer      []fact
	Front       *figure
	Progress    []*figure
	Mutations   []*figure
	Genes       []*figure
	// Founders holds the genes that the search began with.
	Founders []fact
}

// member is a champion on the page.
type member struct {
	*persist.Champion
	// Sized is its size, by the run's measure, in words.
	Sized   string
	OnFront bool
	Export  string
	// Measure is the command that ranks its columns, if the run has not.
	Measure string
	Traits  []fact
	// Facts and Portrait are empty for a member that is listed but not drawn.
	Facts    []fact
	Portrait []*figure
}

func findingsOf(s Subject) *findings {
	front, measure := s.Front(), s.Settings.SizeBy
	f := &findings{
		Front: &figure{View: frontView(s)}, Progress: figuresOf(progressViews(s)...),
		Mutations: figuresOf(mutationViews(s.State.Operators)...), Genes: figuresOf(geneViews(s)...),
		Founders: traitsOf(s.Settings.Training),
	}
	for _, champion := range bySize(s.State.Archive, measure) {
		m := &member{Champion: &champion, Sized: words.Sized(champion.Size.By(measure), measure), Traits: traitsOf(champion.Genes)}
		m.OnFront = slices.ContainsFunc(front, func(c persist.Champion) bool { return c.ID == m.ID })
		choice := " --pick " + words.Shell(m.ID)
		if m.ID == front.Pick().ID {
			f.Pick, choice = m, ""
		}
		if m.ID == cmp.Or(s.Chosen, front.Pick()).ID {
			f.First = m
		}
		m.Export = fmt.Sprintf("coppice export %s%s -o %s", words.Shell(s.Path), choice, words.Shell(s.Name+".model.json"))
		if len(m.Importance) == 0 && m.Size.Connections > 0 && !s.Schema.IsImage() {
			m.Measure = fmt.Sprintf("coppice inspect %s --pick %s --data %s", words.Shell(s.Path), words.Shell(m.ID), words.Shell(cmp.Or(s.Source, "DATA")))
		}
		f.Members = append(f.Members, m)
	}
	f.Answer = answerOf(f.Pick.Champion, s.Exhaustive)
	for _, m := range append(evenly(f.Members, mostPortraits), f.Pick, f.First) {
		m.draw(&s.Schema)
	}
	return f
}

func bySize(champions []persist.Champion, measure network.Measure) []persist.Champion {
	return slices.SortedStableFunc(slices.Values(champions), func(a, b persist.Champion) int {
		return a.Size.By(measure) - b.Size.By(measure)
	})
}

func answerOf(pick *persist.Champion, exhaustive bool) (facts []fact) {
	switch test := pick.Test.Score; {
	case test.Task == network.Regress:
		facts = []fact{{"test RMSE", fmt.Sprintf("%.4g", test.RMSE)}}
	case !exhaustive && pick.Test.Rows > 0:
		low, high := wilson(test.Accuracy, cmp.Or(pick.Test.EffectiveRows, pick.Test.Rows))
		facts = []fact{
			{"its 95% interval", fmt.Sprintf("%.1f–%.1f%%", 100*low, 100*high)},
			{"balanced accuracy", fmt.Sprintf("%.2f%%", 100*test.BalancedAccuracy)},
		}
	}
	if !exhaustive {
		facts = append(facts, fact{"validation " + words.HeadlineName(pick.Validation.Task), words.Headline(pick.Validation)})
	}
	return append(facts,
		fact{"connections", words.Thousands(pick.Size.Connections)},
		fact{"bytes", words.Thousands(pick.Size.Bytes)},
		fact{"parameters", words.Thousands(pick.Size.Parameters)},
	)
}

func (m *member) draw(schema *network.Schema) {
	if m.Portrait != nil {
		return
	}
	m.Portrait = portraitFigures(m.Champion, portrait.Of(m.Champion, schema))
	topology := inspect.TopologyOf(m.Network)
	m.Facts = []fact{
		{"test " + words.HeadlineName(schema.Task), words.Headline(m.Test.Score)},
		{"hidden units", words.Thousands(topology.Units)},
		{"depth", words.Thousands(topology.Depth)},
		{"mean fan-in", fmt.Sprintf("%.1f", topology.MeanFanIn)},
		{"found in generation", words.Thousands(m.Born)},
	}
	if groups := len(m.Network.Groups); groups > 0 {
		m.Facts = slices.Insert(m.Facts, 2, fact{"convolution groups", words.Thousands(groups)})
	}
}

func (f *findings) figures(everyNetwork bool) []*figure {
	figures := slices.Concat([]*figure{f.Front}, f.Progress, f.Mutations, f.Genes)
	for _, m := range f.Members {
		if everyNetwork || m == f.First {
			figures = append(figures, m.Portrait...)
		}
	}
	return figures
}
