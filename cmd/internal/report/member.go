package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/network/inspect"
	"github.com/coppice/coppice/persist"
)

// member is a champion on the page.
type member struct {
	*persist.Champion
	// Sized is its size, by the run's measure, in words.
	Sized         string
	OnFront       bool
	Facts, Traits []fact
	Costs         []cost
	// Export writes it. ExportLater is for a page that a running search may
	// leave behind: it names a size, since the id may be gone by then.
	Export, ExportLater string
	// Measure ranks its columns, if the run has not.
	Measure string
	// Portrait is empty for a member that is listed but not drawn.
	Portrait []*figure
}

func memberOf(s Subject, champion *persist.Champion) *member {
	size, id := champion.Size.By(s.Settings.SizeBy), words.Shell(champion.ID)
	m := &member{
		Champion: champion, Sized: words.Sized(size, s.Settings.SizeBy), Export: exportCommand(s, " --pick "+id),
		Facts: factsOf(champion), Traits: traitsOf(champion.Genes), Costs: costsOf(champion),
	}
	if s.Running {
		sizes := s.Settings.Sizes
		rung, _ := slices.BinarySearch(sizes, size)
		m.ExportLater = exportCommand(s, fmt.Sprint(" --max-size ", sizes[min(rung, len(sizes)-1)]))
	}
	if len(m.Importance) == 0 && m.Size.Connections > 0 && !s.Schema.IsImage() && !s.Running {
		m.Measure = fmt.Sprintf("coppice inspect %s --pick %s --data %s", words.Shell(s.Path), id, words.Shell(cmp.Or(s.Source, "DATA")))
	}
	return m
}

func exportCommand(s Subject, choice string) string {
	return fmt.Sprintf("coppice export %s%s -o %s", words.Shell(s.Path), choice, words.Shell(s.Name+".model.json"))
}

func factsOf(c *persist.Champion) []fact {
	topology := inspect.TopologyOf(c.Network)
	facts := []fact{
		{"test " + words.HeadlineName(c.Test.Score.Task, c.Test.Score.Metric), words.Headline(c.Test.Score)},
		{"hidden units", words.Thousands(topology.Units)},
		{"depth", words.Thousands(topology.Depth)},
		{"mean fan-in", fmt.Sprintf("%.1f", topology.MeanFanIn)},
		{"found in generation", words.Thousands(c.Born)},
	}
	if bits := c.Network.Bits; bits > 0 {
		facts = append(facts, fact{"bits in the graph", words.Thousands(bits)})
	}
	if groups := len(c.Network.Groups); groups > 0 {
		facts = slices.Insert(facts, 2, fact{"convolution groups", words.Thousands(groups)})
	}
	return append(facts, distortionsOf(c.Genes)...)
}
