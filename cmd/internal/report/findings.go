package report

import (
	"cmp"
	"slices"

	"github.com/coppice/coppice/cmd/internal/report/portrait"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// mostPortraits keeps the page of a long ladder to a few megabytes.
const mostPortraits = 12

// findings is what a search has found.
type findings struct {
	// Members are the archive's, from the smallest up, and Ranked the same from the best down.
	Members, Ranked []*member
	Pick, First     *member
	Answer          answer
	// Export writes the default pick, whichever that is by then.
	Export    string
	Front     *figure
	Examples  []*figure
	Progress  []*figure
	Mutations []*figure
	Genes     []*figure
	// Founders holds the genes that the search began with.
	Founders []fact
}

func findingsOf(s Subject) *findings {
	front := s.Front()
	f := &findings{
		Answer: answerOf(s, front.Pick()), Export: exportCommand(s, ""),
		Front: &figure{View: frontView(s)}, Progress: figuresOf(progressViews(s)...),
		Mutations: figuresOf(mutationViews(s.State.Mutations)...), Genes: figuresOf(geneViews(s)...),
		Founders: traitsOf(s.Settings.Training), Examples: figuresOf(exampleViews(s)...),
	}
	for _, example := range f.Examples {
		example.identity = example.Name + s.Split.DataHash
	}
	for _, champion := range bySize(s.State.Archive, s.Settings.SizeBy) {
		m := memberOf(s, &champion)
		m.OnFront = slices.ContainsFunc(front, func(c persist.Champion) bool { return c.ID == m.ID })
		if m.ID == front.Pick().ID {
			f.Pick = m
		}
		if m.ID == cmp.Or(s.Chosen, front.Pick()).ID {
			f.First = m
		}
		f.Members = append(f.Members, m)
	}
	f.Ranked = slices.SortedStableFunc(slices.Values(f.Members), func(a, b *member) int { return a.Validation.Compare(b.Validation) })
	for _, m := range append(evenly(f.Members, mostPortraits), f.Pick, f.First) {
		if m.Portrait == nil {
			m.Portrait = portraitFigures(m.Champion, portrait.Of(m.Champion, &s.Schema))
		}
	}
	return f
}

func bySize(champions []persist.Champion, measure network.Measure) []persist.Champion {
	return slices.SortedStableFunc(slices.Values(champions), func(a, b persist.Champion) int {
		return a.Size.By(measure) - b.Size.By(measure)
	})
}

func (f *findings) figures(everyNetwork bool) []*figure {
	figures := slices.Concat([]*figure{f.Front}, f.Examples, f.Progress, f.Mutations, f.Genes)
	for _, m := range f.Members {
		if everyNetwork || m == f.First {
			figures = append(figures, m.Portrait...)
		}
	}
	return figures
}
