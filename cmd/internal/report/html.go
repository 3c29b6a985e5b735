package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/coppice/coppice/cmd/internal/report/chart"
	"github.com/coppice/coppice/cmd/internal/words"
)

var (
	//go:embed page/*.html
	templateFiles embed.FS
	//go:embed page/page.css
	styles string
	//go:embed page/choose.js
	chooseScript string
	//go:embed page/save.js
	saveScript string
	//go:embed page/place.js
	placeScript string
	//go:embed page/live.js
	liveScript string
)

// templates are parsed on first use, so that no other command pays for them.
var templates = sync.OnceValue(func() *template.Template {
	// A browser hashes the script with Unix line ends, whatever a checkout gave it.
	script := strings.ReplaceAll(`"use strict";`+chooseScript+saveScript+placeScript+liveScript, "\r", "")
	sum := sha256.Sum256([]byte(script))
	policy := "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; connect-src 'self'; base-uri 'none'; " +
		"script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"policy":    func() string { return policy },
		"styles":    func() template.CSS { return template.CSS(styles) },
		"script":    func() template.JS { return template.JS(script) },
		"fontFace":  func(weight string) template.CSS { return template.CSS(chart.FontFace(weight)) },
		"pngLabels": func() string { return base64.StdEncoding.EncodeToString(chart.PNGLabels()) },
		"printable": words.Printable, "thousands": words.Thousands, "plural": words.Plural,
		"pickRule": words.PickRule, "headline": words.Headline, "headlineName": words.HeadlineName, "loss": words.Loss, "shell": words.Shell,
		"score": words.Score, "difference": words.Difference, "percent": words.Percent, "capitalised": capitalised,
		"whole": func(x float64) string { return words.Thousands(int(math.Round(x))) },
	}).ParseFS(templateFiles, "page/*.html"))
})

// WriteHTML writes the page.
func (r *Report) WriteHTML(w io.Writer) error {
	var drawing sync.WaitGroup
	for _, f := range r.figures(true) {
		if f.SVG == "" {
			drawing.Go(f.draw)
		}
	}
	drawing.Wait()
	return templates().Execute(w, r)
}
