package report

import (
	"cmp"
	"maps"
	"math"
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
	improving := func(name string) float64 { return float64(tallies[name].Improved) / float64(tallies[name].Tried) }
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
		Caption: "A child that is about as good replaces its parent, so that one lucky score cannot stall a lineage.",
		Figure:  chart.Bars(chart.Axis{Label: "share of the children", Percent: true}, yLabel, survived),
	}}
}

// shareBar has Wilson's 95% interval, which stays sensible for few children.
func shareBar(name string, count, tried int) chart.Bar {
	const z = 1.96
	n, share := float64(tried), float64(count)/float64(tried)
	centre := (float64(count) + z*z/2) / (n + z*z)
	half := z * math.Sqrt(n*share*(1-share)+z*z/4) / (n + z*z)
	return chart.Bar{Name: chart.Short(name, 24) + " (" + words.Thousands(tried) + ")", Value: share, Low: centre - half, High: centre + half}
}
