package report

import (
	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

func sizeAxis(measure network.Measure) chart.Axis {
	return chart.Axis{Label: string(measure) + " (log scale)", Log: true, Whole: true}
}

// scoreAxis is for the headline on some rows, such as "test".
func scoreAxis(rows string, task network.Task, metric fitness.Metric) chart.Axis {
	return chart.Axis{Label: rows + words.HeadlineName(task, metric), Percent: task == network.Classify}
}

func frontView(s Subject) chart.View {
	measure := s.Settings.SizeBy
	// A network with no connections stands at 1, since a log axis has no zero.
	size := func(c *persist.Champion) float64 { return float64(max(c.Size.By(measure), 1)) }
	var series []chart.Series
	for i, family := range []network.Family{network.Graph, network.SwitchNet, network.Stack} {
		solid, hollow := chart.Shapes[i], chart.Shapes[i+3]
		test := chart.Series{Name: string(family), Colour: chart.Distinct(i), Line: chart.Solid, Marker: solid}
		validation := chart.Series{Colour: chart.Distinct(i), Line: chart.Dashed, Marker: hollow}
		for _, c := range bySize(s.State.Archive, measure) {
			if c.Network.Family() == family {
				test.Points = append(test.Points, chart.Point{X: size(&c), Y: c.Test.Score.Headline()})
				validation.Points = append(validation.Points, chart.Point{X: size(&c), Y: c.Validation.Headline()})
			}
		}
		if len(test.Points) > 0 {
			series = append(series, test, validation)
		}
	}
	pick := s.Front().Pick()
	series = append(series, chart.Series{Name: "on validation rows", Colour: chart.Muted, Line: chart.Dashed}, chart.Series{
		Name: "default pick", Colour: chart.Ink, Marker: chart.Ring, Radius: 6.5,
		Points: []chart.Point{{X: size(pick), Y: pick.Test.Score.Headline()}},
	})
	return chart.View{
		Name: "front", Title: "Score against size", Caption: "The best network of each family at each size. Solid lines are on the test rows.",
		Figure: chart.XY(sizeAxis(measure), scoreAxis("", s.Schema.Task, s.Settings.Objective.Metric), series...),
	}
}
