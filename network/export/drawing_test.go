package export

import (
	"encoding/xml"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

func TestDOTAccountsForEveryConnection(t *testing.T) {
	edges, several := regexp.MustCompile(`-> (unit|output)\d+ \[\s*(.*)`), regexp.MustCompile(`×(\d+)`)
	for i, s := range append(samples(32), quantisedSamples(0, 12)...) {
		got, want := 0, 0
		for _, edge := range edges.FindAllStringSubmatch(rendered(t, func(w io.Writer) error { return DOT(w, s.Model) }), -1) {
			if count := several.FindStringSubmatch(edge[2]); count != nil {
				got += must(strconv.Atoi(count[1]))
			} else {
				got++
			}
		}
		s.Network.Trim()
		for unit := range s.Network.Units() {
			want += len(unit.Connections)
		}
		if got != want {
			t.Errorf("sample %d: the edges stand for %d connections, not %d", i, got, want)
		}
	}
}

func TestGraphvizDrawsNamesAsText(t *testing.T) {
	need(t, "dot", "-V")
	draw := func(model *network.Model) []string {
		dir := t.TempDir()
		save(t, dir, "model.dot", rendered(t, func(w io.Writer) error { return DOT(w, model) }))
		var svg struct {
			Texts []string `xml:"g>g>text"`
		}
		if err := xml.Unmarshal([]byte(execute(t, dir, "dot", "-Tsvg", "model.dot")), &svg); err != nil {
			t.Fatal(err)
		}
		return svg.Texts
	}
	texts := draw(hostileModel())
	for _, name := range hostileNames {
		if name != "" && !slices.Contains(texts, caption(name)) {
			t.Errorf("%q is not among the labels %q", caption(name), texts)
		}
	}
	all := append(samples(8), quantisedSamples(3, 1)...)
	for sample, want := range map[int]string{6: "cells, stride", 7: "mixer", 8: "bank\nfull"} {
		if texts := draw(all[sample].Model); !strings.Contains(strings.Join(texts, "\n"), want) {
			t.Errorf("%q is not among the labels %q", want, texts)
		}
	}
}

func TestSCADHasAColumnForEachInputWeight(t *testing.T) {
	solid := rendered(t, func(w io.Writer) error { return SCAD(w, hostileModel()) })
	for _, want := range []string{"\n    [0, 0, -2.5],\n", "\n    [18, 18, 15.5],\n];", "\nlargest = 15.5;\n"} {
		if !strings.Contains(solid, want) {
			t.Errorf("%q is missing from:\n%s", want, solid)
		}
	}
	if names := regexp.MustCompile(`(?m)^    "([^"\\\n]|\\["\\])*",$`).FindAllString(solid, -1); len(names) != 2*len(hostileNames) {
		t.Errorf("only %d names are plain strings in:\n%s", len(names), solid)
	}
	for i, s := range append(samples(32)[3:], quantisedSamples(3, 12)...) {
		if solid := rendered(t, func(w io.Writer) error { return SCAD(w, s.Model) }); strings.Contains(solid, "largest = 0;") {
			t.Errorf("sample %d has no columns", i)
		}
	}
}
