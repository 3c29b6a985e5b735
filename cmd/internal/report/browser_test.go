package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image/png"
	"maps"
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
	tryBudget(b, subject)
	trySavedPage(b, smallStudy(t))
}

func (b *tab) open(subject Subject) (url string) {
	path := filepath.Join(b.t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(pageOf(b.t, subject)), 0o666); err != nil {
		b.t.Fatal(err)
	}
	url = fileURL(path)
	b.do(chromedp.Navigate(url))
	return url
}

func fileURL(path string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/") }

func trySavedPage(b *tab, subject Subject) {
	url := b.open(subject)
	for _, width := range []int64{360, 800, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.expect(`document.documentElement.scrollWidth <= innerWidth`)
		b.expect(`[...document.querySelectorAll("figure")].filter((f) => f.offsetHeight > 0)
			.every((f) => [...f.querySelectorAll("svg")].filter((svg) => svg.getBoundingClientRect().width > 200).length === 1)`)
		b.expect(`[...document.querySelectorAll("svg")].every((svg) => svg.clientWidth === 0 || svg.clientWidth > 0.85 * svg.viewBox.baseVal.width)`)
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
	if svg := save(matrix+"[data-save=svg]", "-connection-matrix.svg"); xml.Unmarshal(svg, &struct{}{}) != nil || !bytes.Contains(svg, []byte("reader")) || !bytes.Contains(svg, []byte("@font-face")) {
		b.t.Errorf("the saved SVG is %.200s", svg)
	}
	file := save(matrix+"[data-save=png]", "matrix.png")
	if !bytes.Contains(file, []byte("pHYs\x00\x00\x2e\x23")) { // 11,811 dots to the metre
		b.t.Error("the saved PNG does not say that it has 300 dots per inch")
	}
	picture := must(png.Decode(bytes.NewReader(file)))(b.t)
	if _, _, _, opacity := picture.At(9, 9).RGBA(); picture.Bounds().Dx() < 1500 || opacity == 0 {
		b.t.Errorf("the saved PNG is empty, or only %v", picture.Bounds())
	}
	if settings := save("[data-file]", ".toml"); string(settings) != must(Build(subject))(b.t).Reproduction.Settings {
		b.t.Errorf("the saved settings are %s", settings)
	}
	b.expectQuiet(url)
}

func tryBudget(b *tab, subject Subject) {
	url := b.open(subject)
	offer := func(connections int, want string) {
		b.run(fmt.Sprintf(`const input = document.querySelector("#budget [name=connections]");
			input.value = %d; input.dispatchEvent(new Event("input", {bubbles: true}))`, connections))
		b.expect(fmt.Sprintf(`document.getElementById("offers").innerText.includes(%q)`, want))
	}
	for _, champion := range subject.Front() {
		offer(champion.Size.Connections, "--pick "+champion.ID)
	}
	offer(-1, "No network of this run is that small")
	b.expectQuiet(url)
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
