package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image/png"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/coppice/coppice/persist"
)

const shownNetworks = `[...document.querySelectorAll(".network")].filter((n) => n.offsetHeight > 0).map((n) => n.dataset.network).join()`

func TestInABrowser(t *testing.T) {
	b, search := newTab(t), newSmallSearch(t)
	subject := must(search.read())(t)
	trySavedPage(b, subject)
	tryButtons(b, subject)
	trySavedPage(b, smallStudy(t))
	tryLiveView(b, search)
}

func (b *tab) open(subject Subject) (url string) {
	path := filepath.Join(b.t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(pageOf(b.t, subject)), 0o666); err != nil {
		b.t.Fatal(err)
	}
	url = "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	b.do(chromedp.Navigate(url))
	return url
}

func trySavedPage(b *tab, subject Subject) {
	url := b.open(subject)
	for _, width := range []int64{360, 800, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.expect(`document.documentElement.scrollWidth <= innerWidth`)
		b.expect(`[...document.querySelectorAll("figure")].filter((f) => f.offsetHeight > 0)
			.every((f) => [...f.querySelectorAll("svg")].filter((svg) => svg.getBoundingClientRect().width > 200).length === 1)`)
	}
	b.expect(fmt.Sprintf(`[...document.querySelectorAll("svg text")].some((text) => text.textContent === %q)`, hostile))
	b.expectQuiet(url)
}

func tryButtons(b *tab, subject Subject) {
	url, pick := b.open(subject), subject.Front().Pick().ID
	b.expect(fmt.Sprintf("%s === %q", shownNetworks, pick))
	for _, champion := range subject.State.Archive {
		b.click(fmt.Sprintf(`.choices [data-choose=%q]`, champion.ID))
		b.expect(fmt.Sprintf("%s === %q", shownNetworks, champion.ID))
	}

	save := func(button, ending string) []byte {
		var files []string
		b.click(button)
		b.until("a download of "+ending, func() bool {
			files = must(filepath.Glob(filepath.Join(b.downloads, "*"+ending)))(b.t)
			return len(files) > 0 && must(os.Stat(files[0]))(b.t).Size() > 0
		})
		return must(os.ReadFile(files[0]))(b.t)
	}
	const matrix = `.network:not([hidden]) [data-name=matrix] `
	if svg := save(matrix+"[data-save=svg]", "matrix.svg"); xml.Unmarshal(svg, &struct{}{}) != nil || !bytes.Contains(svg, []byte("reader")) {
		b.t.Errorf("the saved SVG is %.200s", svg)
	}
	picture := must(png.Decode(bytes.NewReader(save(matrix+"[data-save=png]", "matrix.png"))))(b.t)
	if _, _, _, opacity := picture.At(9, 9).RGBA(); picture.Bounds().Dx() < 1500 || opacity == 0 {
		b.t.Errorf("the saved PNG is empty, or only %v", picture.Bounds())
	}
	if settings := save("[data-file]", ".toml"); string(settings) != must(Build(subject))(b.t).Recipe.Settings {
		b.t.Errorf("the saved settings are %s", settings)
	}
	b.expectQuiet(url)
}

func tryLiveView(b *tab, search smallSearch) {
	server := httptest.NewServer(NewServer(Address{Host: "127.0.0.1"}, search.read))
	defer server.Close()
	b.do(chromedp.Navigate(server.URL))
	b.expect(`document.getElementById("generation").textContent === "2"`)
	b.click(".choices button:first-child")
	b.click("#settings summary")
	search.reach(b.t, 5)
	b.expect(`document.getElementById("generation").textContent === "5"`)
	b.expect(shownNetworks + ` === document.querySelector(".choices button").dataset.choose && document.getElementById("settings").open`)
	b.expectQuiet(server.URL + "/")
	server.Close()
	b.expect(`!document.getElementById("trouble").hidden`)
}

// withRowsRight returns a study in which evolution gets that share of the test rows right, and each rival half.
func withRowsRight(t *testing.T, subject Subject, share float64) Subject {
	const rows = 1000
	snapshot := *subject.Snapshot
	snapshot.Cells = maps.Clone(snapshot.Cells)
	for name, cell := range snapshot.Cells {
		var detail map[string]any
		if err := json.Unmarshal(cell.Detail, &detail); err != nil {
			t.Fatal(err)
		}
		right := make([]float64, rows)
		for row := range right {
			if evolved := strings.HasPrefix(name, "evolved/"); evolved && float64(row) < share*rows || !evolved && row < rows/2 {
				right[row] = 1
			}
		}
		detail["rows"] = right
		snapshot.Cells[name] = &persist.Cell{Champion: cell.Champion, Detail: must(json.Marshal(detail))(t)}
	}
	subject.Snapshot = &snapshot
	return subject
}

func TestAStudyOpensBySayingWhetherEvolutionBeatPruning(t *testing.T) {
	b, subject := newTab(t), smallStudy(t)
	for share, want := range map[float64]string{
		0.7: `beat the best pruning method .* by 20.00 points of accuracy \(95% interval 1\d.\d\d to 2`,
		0.4: `lost to the best pruning method .* by 10.00 points of accuracy \(95% interval \d.\d\d to 1`,
		0.5: `against the best pruning method .* is too close to call`,
	} {
		b.open(withRowsRight(t, subject, share))
		b.expect(fmt.Sprintf(`/^Did evolution beat pruning\?\s+At 6 connections, evolution %s.*\s+At 20 connections, evolution %[1]s/
			.test(document.getElementById("answer").innerText)`, want))
	}
}
