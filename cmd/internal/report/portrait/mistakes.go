package portrait

import (
	"fmt"
	"strconv"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

const (
	// countedClasses is the most classes whose cells have room for their counts.
	countedClasses = 12
	// mistakeWeight darkens the mistakes, which are few and what one looks for.
	mistakeWeight = 5
)

func mistakes(test fitness.Assessment, schema *network.Schema) []chart.View {
	switch {
	case len(test.Confusion) > 0:
		return []chart.View{confusion(test, schema.Classes)}
	case len(test.Sample) > 0:
		return []chart.View{residuals(test, schema.Target)}
	}
	return nil
}

func confusion(test fitness.Assessment, classes []string) chart.View {
	count, side := len(classes), min(len(classes), matrixRows)
	heat := chart.Heat{
		Grid: chart.NewGrid(side, side), Places: [2]int{count, count},
		X: chart.Axis{Label: "predicted class"}, Y: chart.Axis{Label: "true class"},
		Key: []chart.Series{{Name: "right", Colour: chart.Blue, Marker: chart.Box}, {Name: "wrong", Colour: chart.Vermillion, Marker: chart.Box}},
	}
	heat.Limit = 1
	if count <= countedClasses {
		heat.Texts = make([]string, count*count)
	}
	var cut chart.Abbreviations
	wrong, worst, caption := 0, 0, ""
	for truth, row := range test.Confusion {
		total := 0
		for _, rows := range row {
			total += rows
		}
		for guess, rows := range row {
			if rows == 0 {
				continue
			}
			share := float64(rows) / float64(total)
			if guess != truth {
				share, wrong = -min(mistakeWeight*share, 0.45), wrong+rows
				if rows > worst {
					worst, caption = rows, fmt.Sprintf(" The commonest mistake takes “%s” for “%s”.", words.Printable(classes[truth]), words.Printable(classes[guess]))
				}
			}
			heat.Mark(truth*side/count, guess*side/count, share)
			if heat.Texts != nil {
				heat.Texts[truth*count+guess] = strconv.Itoa(rows)
			}
		}
		if count <= namedPlaces {
			heat.X.Names = append(heat.X.Names, cut.Fit(classes[truth], axisLetters))
		}
	}
	heat.Y.Names = heat.X.Names
	caption = fmt.Sprintf("It is wrong on %s of %s.%s", words.Thousands(wrong), words.Plural(test.Rows, "test row"), caption)
	return chart.View{Name: "confusion", Title: "Confusion matrix", Caption: caption, Abbreviations: cut, Figure: heat.Figure()}
}

func residuals(test fitness.Assessment, target string) chart.View {
	rows, zero := chart.Series{Colour: chart.Blue}, chart.Series{Colour: chart.Ink, Line: chart.Dashed}
	low, high := test.Sample[0][1], test.Sample[0][1]
	for _, pair := range test.Sample {
		rows.Points = append(rows.Points, chart.Point{X: float64(pair[1]), Y: float64(pair[0]) - float64(pair[1])})
		low, high = min(low, pair[1]), max(high, pair[1])
	}
	zero.Points = []chart.Point{{X: float64(low)}, {X: float64(high)}}
	var cut chart.Abbreviations
	predicted := chart.Axis{Label: "predicted " + cut.Fit(target, 36)}
	return chart.View{
		Name: "residuals", Title: "Residuals", Abbreviations: cut,
		Caption: fmt.Sprintf("%s of %s. The root mean squared error over all of them is %s.",
			words.Thousands(len(test.Sample)), words.Plural(test.Rows, "test row"), words.Number(test.Score.RMSE)),
		Figure: chart.XY(predicted, chart.Axis{Label: "true − predicted"}, rows, zero),
	}
}
