package arff

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

func read(t *testing.T, text string) (string, error) {
	reopen := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	records, err := Open(strings.NewReader(text), reopen, "file", network.Reading{})
	rows := fmt.Sprintf("%q", records.Names)
	for err == nil {
		row, err := records.Next(nil)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		} else if len(row.Cells) != len(records.Names) {
			t.Fatalf("a row of %d cells under %d names", len(row.Cells), len(records.Names))
		}
		rows += fmt.Sprint(row.Cells)
	}
	return rows, err
}

const top = "@relation r\n@attribute 'a b' real\n@ATTRIBUTE\tc {\"p, q\",r}\n@attribute d date 'dd/MM/yy'\n@data\n"

var rows = map[string]string{
	"1,r,02/01/20":                          "[1 r 2020-01-02]",
	"% note\n\n ? , 'p, q' ,? % note":       "[? p, q ?]",
	"1\t 'p, q'  ?":                         "[1 p, q ?]",
	`1.234,'it\'s 5\%',?,`:                  "[1.2340 it's 5% ?]",
	"{}\n{1 r}\n{0 2, 1 'a}', 2 02/01/20 }": "[0 p, q 1970-01-01][0 r 1970-01-01][2 a} 2020-01-02]",
}

func TestRowsAreRead(t *testing.T) {
	for text, want := range rows {
		if got, err := read(t, top+text); err != nil || got != `["a b" "c" "d"]`+want {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestFaultsArePlaced(t *testing.T) {
	for text, want := range map[string]string{
		top + "1,r":                 "file:6: the row has 2 values, but 3",
		top + "1,'r,?":              "file:6: a quote opens",
		top + "1,r,?,{5}":           "file:6: the row has a weight",
		top + "{0 1}, {5}":          "file:6: the row has a weight",
		top + "{3 1}":               `file:6: "3 1" is not an index from 0 to 2`,
		top + "{0 1":                "file:6: a brace opens",
		"@attribute a relational\n": "file:1: the attribute \"a\" is relational",
		"@attribute a float\n":      `file:1: the attribute "a" has the type "float"`,
		"@attribute a real\n":       "no @data line",
		"@data\n1":                  "file:1: no @attribute",
		"@relation r\n1,2":          `file:2: "1,2" stands where`,
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestASparseFileIsRefusedBeforeItsRows(t *testing.T) {
	_, err := read(t, strings.Repeat("@attribute a real\n", 10001)+"@data\n"+strings.Repeat("{}\n", 100001))
	if err == nil || !strings.Contains(err.Error(), "file:110003: 100001 rows of 10000 values") {
		t.Errorf("got %v", err)
	}
}

// FuzzARFF checks that any text is an error, or rows as wide as its declarations.
func FuzzARFF(f *testing.F) {
	for text := range rows {
		f.Add(top + text)
	}
	f.Fuzz(func(t *testing.T, text string) { _, _ = read(t, text) })
}
