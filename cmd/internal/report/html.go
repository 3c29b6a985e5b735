package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"math"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
)

var (
	//go:embed page/*.html
	templateFiles embed.FS
	//go:embed page/page.css
	styles string
	//go:embed page/page.js
	script string
)

// templates are parsed on first use, so that no other command pays for them.
var templates = sync.OnceValue(func() *template.Template {
	// A browser hashes the script with Unix line ends, whatever a checkout gave it.
	script := strings.ReplaceAll(script, "\r", "")
	sum := sha256.Sum256([]byte(script))
	policy := "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; base-uri 'none'; " +
		"script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"policy":    func() string { return policy },
		"styles":    func() template.CSS { return template.CSS(styles) },
		"script":    func() template.JS { return template.JS(script) },
		"printable": words.Printable, "thousands": words.Thousands, "plural": words.Plural,
		"headline": words.Headline, "headlineName": words.HeadlineName, "loss": words.Loss, "shell": words.Shell,
		"score": words.Score, "difference": words.Difference, "percent": words.Percent,
		"whole": func(x float64) string { return words.Thousands(int(math.Round(x))) },
	}).ParseFS(templateFiles, "page/*.html"))
})

// figure is a view on the page. WriteHTML fills in its SVG.
type figure struct {
	chart.View
	SVG template.HTML
}

func figuresOf(views ...chart.View) (figures []*figure) {
	for _, view := range views {
		figures = append(figures, &figure{View: view})
	}
	return figures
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

// WriteHTML writes the page.
func (r *Report) WriteHTML(w io.Writer) error {
	var drawing errgroup.Group
	drawing.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range r.figures(true) {
		if f.SVG == "" {
			drawing.Go(func() error {
				svg := f.View.SVG()
				if f.Narrow != nil {
					svg = append(svg, f.Narrow.SVG()...)
				}
				f.SVG = template.HTML(svg)
				return nil
			})
		}
	}
	_ = drawing.Wait() // drawing cannot fail
	return templates().Execute(w, r)
}
