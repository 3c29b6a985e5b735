package cli

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coppice/coppice/persist"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestForceSparesEveryFileOfTheData(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"pets/cat/1.png", "set/a-images-idx3-ubyte", "set/a-labels-idx1-ubyte", "set/notes.txt", "set/x.csv", "set/y.txt"} {
		writeFile(t, path, "data")
	}
	if err := os.Link("pets/cat/1.png", "linked.png"); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		source, target, path string
		spared               bool
	}{
		{"pets", "", "pets/cat/1.png", true},
		{"pets", "", "linked.png", true},
		{"pets", "", "set/notes.txt", false},
		{"set/a-images-idx3-ubyte", "", "set/a-labels-idx1-ubyte", true},
		{"set/a-images-idx3-ubyte", "", "set/notes.txt", false},
		{"set/x.csv", "y.txt", "set/y.txt", true},
	} {
		origin := persist.Origin{Source: c.source}
		origin.Reading.Target = c.target
		out := outputs{force: true}
		out.protect(origin)
		if err := out.check(c.path); (err != nil) != c.spared {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestOnlyWhatCoppiceWroteCountsAsItsOwn(t *testing.T) {
	picture := func(width int) string {
		blank := image.NewRGBA(image.Rect(0, 0, width, 4))
		draw.Draw(blank, blank.Bounds(), image.White, image.Point{}, draw.Src)
		var file bytes.Buffer
		if err := png.Encode(&file, blank); err != nil {
			t.Fatal(err)
		}
		return file.String()
	}
	const header = "/* A neural network of 3 connections in a table of 9 bytes, written by Coppice.\r\n */\r\n#endif\r\n"
	for content, want := range map[string]bool{
		header:                             true,
		header + "int main(void) {}\n":     false,
		picture(1750):                      true, // as the first release wrote its figures
		picture(1920):                      false,
		"\x89PNG":                          false,
		`{"notes": "coppice-model"}`:       false,
		`<svg width="4pt" height="4pt"/>`:  false,
		"<!doctype html><title>Coppice":    false,
		"size,method,seeds,my own notes\n": false,
	} {
		if got := writtenByCoppice(strings.NewReader(content), int64(len(content))); got != want {
			t.Errorf("%.40q: got %v", content, got)
		}
	}
}
