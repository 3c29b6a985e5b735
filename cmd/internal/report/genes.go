package report

import (
	"fmt"
	"slices"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/persist"
)

// genes are named as in a config file. Those that mutate by factors get a log axis.
var genes = []struct {
	name, title string
	log         bool
	of          func(fitness.Genes) float64
}{
	{"rate", "Learning rate", true, func(g fitness.Genes) float64 { return g.Rate }},
	{"threshold_rate", "Threshold rate", true, func(g fitness.Genes) float64 { return g.ThresholdRate }},
	{"decay", "Weight decay", true, func(g fitness.Genes) float64 { return g.Decay }},
	{"momentum", "Momentum", false, func(g fitness.Genes) float64 { return g.Momentum }},
	{"exponent", "Importance exponent", false, func(g fitness.Genes) float64 { return g.Exponent }},
	{"dropout", "Input dropout", false, func(g fitness.Genes) float64 { return g.Dropout }},
	{"sharing.values", "Shared magnitudes", false, func(g fitness.Genes) float64 { return float64(g.Sharing.Values) }},
}

func traitsOf(g fitness.Genes) (traits []fact) {
	for _, gene := range genes {
		traits = append(traits, fact{gene.name, fmt.Sprintf("%.3g", gene.of(g))})
	}
	return traits
}

// distortionsOf lists the kinds that a network's training rows were distorted by.
func distortionsOf(g fitness.Genes) (facts []fact) {
	for i, strength := range g.Distortions.Strengths() {
		if *strength > 0 {
			facts = append(facts, fact{"distortion: " + fitness.DistortionNames[i], fmt.Sprintf("%.2g", *strength)})
		}
	}
	if d := g.Distortions; d.Share > 0 {
		facts = append(facts, fact{"rows distorted", fmt.Sprintf("%.0f%%", 100*d.Share)}, fact{"of those, mirrored", fmt.Sprintf("%.0f%%", 100*d.Flip)})
	}
	return facts
}

// geneViews follows each gene that has moved.
func geneViews(s Subject) (views []chart.View) {
	for _, gene := range genes {
		var values []float64
		series := byRung(s, func(rung persist.RungPoint) float64 {
			values = append(values, gene.of(rung.Genes))
			return gene.of(rung.Genes)
		})
		if len(values) == 0 || slices.Min(values) == slices.Max(values) {
			continue
		}
		for i := range series {
			series[i].Points, series[i].Line = averaged(series[i].Points), chart.Solid
		}
		y := chart.Axis{Label: gene.name, Log: gene.log && slices.Min(values) > 0}
		figure := chart.XY(chart.Axis{Label: "work, in nominal core-seconds"}, y, series...)
		figure.Width, figure.Height = chart.Third, 0.8*chart.Third
		views = append(views, chart.View{Name: "gene-" + gene.name, Title: gene.title, Figure: figure})
	}
	return views
}

// averaged keeps the first point, and the means over a few spans of work after
// it. The leader changes often, and its genes' jumps would hide their drift.
func averaged(points []chart.Point) []chart.Point {
	const spans = 12
	means, total := points[:1:1], points[len(points)-1].X
	var sum chart.Point
	count := 0.0
	for _, point := range points[1:] {
		sum.X, sum.Y, count = sum.X+point.X, sum.Y+point.Y, count+1
		if point.X >= total*min(float64(len(means))/spans, 1) {
			means, sum, count = append(means, chart.Point{X: sum.X / count, Y: sum.Y / count}), chart.Point{}, 0
		}
	}
	return means
}
