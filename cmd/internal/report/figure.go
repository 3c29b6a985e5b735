package report

import (
	"fmt"
	"html/template"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/persist"
)

// figure is a view on the page. WriteHTML fills in its SVG.
type figure struct {
	chart.View
	SVG template.HTML
	// identity, unless empty, is the same only for figures that look the same.
	identity string
}

func figuresOf(views ...chart.View) (figures []*figure) {
	for _, view := range views {
		figures = append(figures, &figure{View: view})
	}
	return figures
}

// portraitFigures need drawing only once, since a champion never changes.
func portraitFigures(of *persist.Champion, views []chart.View) []*figure {
	figures := figuresOf(views...)
	for _, f := range figures {
		f.identity = fmt.Sprint(f.Name, of.ID, of.Size, of.Validation, len(of.Importance))
	}
	return figures
}

// reuse takes over what an earlier report of the run has drawn.
func (r *Report) reuse(earlier *Report) {
	drawn := map[string]template.HTML{}
	for _, f := range earlier.figures(true) {
		if f.identity != "" {
			drawn[f.identity] = f.SVG
		}
	}
	for _, f := range r.figures(true) {
		f.SVG = drawn[f.identity]
	}
}

func (f *figure) draw() {
	svg := f.InlineSVG()
	if narrow := f.OnPhone(); narrow != nil {
		svg = append(svg, narrow.InlineSVG()...)
	}
	f.SVG = template.HTML(svg)
}

// Span is the class that gives the figure its share of the page's width.
func (f *figure) Span() string {
	switch f.Width {
	case chart.Third:
		return "third"
	case chart.Half:
		return "half"
	}
	return "whole"
}
