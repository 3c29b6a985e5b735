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

//go:embed page
var pageFiles embed.FS

// joined returns some of the page's files as one text. A browser hashes a script with Unix line ends, whatever a checkout gave it.
func joined(names ...string) (text string) {
	for _, name := range names {
		file, _ := pageFiles.ReadFile("page/" + name) // They are all embedded.
		text += strings.ReplaceAll(string(file), "\r", "")
	}
	return text
}

// templates are parsed on first use, so that no other command pays for them.
var templates = sync.OnceValue(func() *template.Template {
	script, styles := `"use strict";`+joined("choose.js", "save.js", "place.js", "live.js"), joined("page.css")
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
	}).ParseFS(pageFiles, "page/*.html"))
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
