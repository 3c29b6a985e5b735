package report

import (
	"math"
	"slices"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/network"
)

// studyChart lays methods out over a study's sizes.
type studyChart struct{ *compare.Study }

// series gives a method the same colour and shape in every study.
func (c studyChart) series(name method.Name) chart.Series {
	i := slices.Index(compare.Methods, name)
	// There are more methods than shapes, so those that share one get colours far apart.
	return chart.Series{Name: string(name), Colour: chart.Distinct(i + 5*(i/len(chart.Shapes))), Marker: chart.Shapes[i%len(chart.Shapes)]}
}

// x sets the methods a little apart at each size, so that no interval hides another.
func (c studyChart) x(size int, place float64) float64 {
	sizes := c.Settings.Search.Sizes
	span := max(float64(sizes[len(sizes)-1])/float64(sizes[0]), 3)
	methods := float64(len(c.Settings.Methods))
	step := min(0.025, 0.5/(methods*float64(len(sizes))))
	return float64(size) * math.Pow(span, step*(place-(methods-1)/2))
}

// level is a dashed line across all sizes.
func (c studyChart) level(name string, y float64) chart.Series {
	sizes := c.Settings.Search.Sizes
	return chart.Series{Name: name, Colour: chart.Muted, Line: chart.Dashed, Points: []chart.Point{
		{X: c.x(sizes[0], -1), Y: y}, {X: c.x(sizes[len(sizes)-1], float64(len(c.Settings.Methods))), Y: y},
	}}
}

func studyViews(read *compare.Study, task network.Task) []chart.View {
	c := studyChart{read}
	var curves, differences []chart.Series
	for place, name := range read.Settings.Methods {
		curve, lead := c.series(name), c.series(name)
		curve.Line = chart.Solid
		for _, s := range read.Summaries {
			switch {
			case s.Method != name || s.Seeds == 0:
			case s.Size == 0:
				curve = c.level(string(name)+", at full size", s.Test.Mean)
			default:
				curve.Points = append(curve.Points, chart.Point{X: c.x(s.Size, float64(place)), Y: s.Test.Mean, Low: s.Test.Low, High: s.Test.High})
			}
		}
		for _, v := range read.Verdicts {
			if v.Rival == name {
				lead.Points = append(lead.Points, chart.Point{X: c.x(v.Size, float64(place)), Y: v.Difference, Low: v.Low, High: v.High})
			}
		}
		curves, differences = append(curves, curve), append(differences, lead)
	}
	empty := func(s chart.Series) bool { return len(s.Points) == 0 }
	sizes, metric := sizeAxis(read.Settings.Search.SizeBy), read.Settings.Search.Objective.Metric
	sizes.Marks = evenly(read.Settings.Search.Sizes, namedRungs)
	views := []chart.View{{
		Name: "methods", Title: "Score against size", Figure: chart.XY(sizes, scoreAxis("test ", task, metric), slices.DeleteFunc(curves, empty)...),
		Caption: "Means over the seeds with 95% intervals, set a little apart at each size.",
	}}
	if len(read.Verdicts) > 0 {
		first := string(read.Settings.Methods[0])
		y := chart.Axis{Label: "lead in test " + words.HeadlineName(task, metric), Percent: task == network.Classify}
		views = append(views, chart.View{
			Name: "verdicts", Title: "The lead of " + first + " over each rival",
			Caption: "A verdict is clear where its interval misses zero. All hold together at 95%.",
			Figure:  chart.XY(sizes, y, append(slices.DeleteFunc(differences, empty), c.level("", 0))...),
		})
	}
	return views
}
