// Package report turns a run into one page that needs nothing else, and serves
// that page for a run that is still going.
//
// [Build] gathers a [Report]'s words and figures from a snapshot, and
// [Report.WriteHTML] pours them into the templates in the folder page. The
// figures come from package chart, those of one network through package portrait.
//
// Users' text reaches the page only through html/template or as the text of an
// SVG, both of which escape it. The page's content security policy lets
// nothing run but its own script, and nothing load from anywhere.
package report
