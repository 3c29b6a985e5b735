package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/persist"
)

func mutationViews(tallies map[string]persist.Tally) []chart.View {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(tallies)), func(name string) bool { return tallies[name].Tried == 0 })
	if len(names) == 0 {
		return nil
	}
	// By the low end of the interval, so that a few lucky children do not come first.
	improving := func(name string) float64 { return shareBar(name, tallies[name].Improved, tallies[name].Tried).Low }
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(improving(b), improving(a)) })
	var improved, survived []chart.Bar
	for _, name := range names {
		tally := tallies[name]
		improved = append(improved, shareBar(name, tally.Improved, tally.Tried))
		survived = append(survived, shareBar(name, tally.Survived, tally.Tried))
	}
	const yLabel = "mutation (children)"
	return []chart.View{{
		Name: "mutations-improved", Title: "Children that beat their parent",
		Caption: "Lines are 95% intervals. A child has several mutations and counts for each, so read the differences, not the levels.",
		Figure:  chart.Bars(chart.Axis{Label: "share of the children", Percent: true}, yLabel, improved),
	}, {
		Name: "mutations-survived", Title: "Children that took its place",
		Caption: "A child that is about as good replaces its parent, so that one lucky score cannot stall a lineage. Any child does while a season cuts the rung back.",
		Figure:  chart.Bars(chart.Axis{Label: "share of the children", Percent: true}, yLabel, survived),
	}}
}

func shareBar(name string, count, tried int) chart.Bar {
	bar := chart.Bar{Name: words.Printable(name) + " (" + words.Thousands(tried) + ")", Value: float64(count) / float64(tried)}
	bar.Low, bar.High = wilson(bar.Value, float64(tried))
	return bar
}
