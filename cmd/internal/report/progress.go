package report

import (
	"fmt"
	"math"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

const (
	// namedRungs is the most rungs in a key. The others lie between them in colour.
	namedRungs = 8
	// chartPoints is about the most points in a chart of all rungs.
	chartPoints = 2400
	// lossRange keeps a rung that has solved its problem from flattening the others' lines.
	lossRange = 1e-6
)

var workAxis = chart.Axis{Label: "work, in nominal core-seconds (log scale)", Log: true}

// byRung returns a line for each rung over the work done. A NaN leaves a point out.
func byRung(s Subject, value func(persist.RungPoint) float64) (series []chart.Series) {
	sizes := s.Settings.Sizes
	stride, naming := len(sizes)*len(s.History)/chartPoints+1, (len(sizes)+namedRungs-1)/namedRungs
	for rung, size := range sizes {
		line := chart.Series{Colour: chart.Ordered(rung, len(sizes)), Line: chart.Steps}
		if (len(sizes)-1-rung)%naming == 0 {
			line.Name = words.Thousands(size)
		}
		for i, point := range s.History {
			if i%stride == 0 || i == len(s.History)-1 {
				line.Points = append(line.Points, chart.Point{X: point.Work, Y: value(point.Rungs[rung])})
			}
		}
		if len(line.Points) == 1 {
			line.Marker = chart.Dot
		}
		series = append(series, line)
	}
	return series
}

func progressViews(s Subject) []chart.View {
	best := func(of func(fitness.Score) float64) []chart.Series {
		return byRung(s, func(rung persist.RungPoint) float64 {
			if rung.Best.Task == "" {
				return math.NaN()
			}
			return of(rung.Best)
		})
	}
	lossAxis, caption := chart.Axis{Label: "validation loss"}, "That of the best network so far within each rung's limit."
	if s.Settings.Overgrowth > 1 {
		caption += " It moves less often while a season lets the rung outgrow that limit."
	}
	front, floor := s.Front(), math.Inf(-1)
	if highest, lowest := front[0].Validation.Loss, front[len(front)-1].Validation.Loss; highest > 0 && lowest >= 0 {
		lossAxis, floor = chart.Axis{Label: "validation loss (log scale)", Log: true}, lossRange*highest
		if lowest < floor {
			caption += fmt.Sprintf(" A loss below %.1g is drawn there.", floor)
		}
	}
	return []chart.View{{
		Name: "loss", Title: "Loss", Caption: caption,
		Figure: chart.XY(workAxis, lossAxis, best(func(score fitness.Score) float64 { return max(score.Loss, floor) })...),
	}, {
		Name: "score", Title: capitalised(words.HeadlineName(s.Schema.Task, s.Settings.Objective.Metric)), Caption: "The same networks, on the same rows.",
		Figure: chart.XY(workAxis, scoreAxis("validation ", s.Schema.Task, s.Settings.Objective.Metric), best(fitness.Score.Headline)...),
	}}
}
