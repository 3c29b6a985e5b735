package delimited

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

// read returns the header, which may be nil, and then the rows.
func read(text string, reading network.Reading) ([][]string, error) {
	table, err := Open(strings.NewReader(text), "file", reading, Expected{})
	if err != nil {
		return nil, err
	}
	rows := [][]string{table.Names}
	err = table.Each(func(row Row) error {
		if len(row.Cells) != table.Width {
			panic(fmt.Sprintf("a row of %d cells in a table of %d", len(row.Cells), table.Width))
		}
		rows = append(rows, slices.Clone(row.Cells))
		return nil
	})
	return rows, err
}

func TestLayoutsAreFound(t *testing.T) {
	const body = "1 2 p][3 4 q][5 6 p]"
	for text, want := range map[string]string{
		"a,b,c\n1,2,p\n3,4,q\n5,6,p":                                                                 "[a b c][" + body,
		"1,2,p\n3,4,q\n5,6,p":                                                                        "[][" + body,
		"sep=;\na;b;c\n1;2;p\n3;4;q\n5;6;p":                                                          "[a b c][" + body,
		" a   b c\n 1\t2 p \n 3 4  \"q\"\n5 6 p":                                                     "[a b c][" + body,
		"# a b c\n1 2 p\n3 4 q\n5 6 p":                                                               "[a b c][" + body,
		"# a,b,c\n1,2,p\n3,4,q\n5,6,p":                                                               "[a b c][" + body,
		"Sales, by month\n\na\tb\tc\n1\t2\tp\n3\t4\tq\n5\t6\tp":                                      "[a b c][" + body,
		"Report,,\nRows,3,\n,,\na,b,c\n1,2,p\n3,4,q\n5,6,p\n,,\n":                                    "[a b c][" + body,
		"Size,,Kind\na,b,c\ncm,kg,\n1,2,p\n3,4,q\n5,6,p\nTotal,12,":                                  "[a b c][" + body,
		"a,b,c\n1,2,p\n3,4,q\n5,6,p\nAverage,4,\nMax,6,\n,,\nFrom the 2020 census,,":                 "[a b c][" + body,
		"a,b,c\n1,2,p\n3,4,q\n5,6,p\nSource: our own":                                                "[a b c][" + body,
		"who,n\nAda,1\nMax,2":                                                                        "[who n][Ada 1][Max 2]",
		"a,b,c\n1,2,p\n# checked\n3,4,q\na,b,c\n5,6,p,,":                                             "[a b c][" + body,
		"\"a\" , \"b\",c\n1,2,p\n3,4,q\n5,6,p":                                                       "[a b c][" + body,
		"b c\n1 2 p\n3 4 q\n5 6 p":                                                                   "[ b c][" + body,
		"b,c\n1,2,p\n2,4,q\n3,6,p":                                                                   "[ b c][1 2 p][2 4 q][3 6 p]",
		"\"b\",\"c\"\n\"1\",2,p\n\"3\",4,q\n\"5\",6,p":                                               "[ b c][" + body,
		"TOA5,Plot,7\na,b,c\ncm,kg,\n,Avg,\n1,2,p\n3,4,q\n5,6,p":                                     "[a b c][" + body,
		"a,b,c\n1,2,p\n#7,8,q\n# 7,8,q\n3,4,q\n5,6,p":                                                "[a b c][" + body,
		"c,n\nash,1\n#elm,2\nelm,3\n#\"ash\",4":                                                      "[c n][ash 1][elm 3]",
		"c,n\n#f00,1\n#0f0,2\nred,3":                                                                 "[c n][#f00 1][#0f0 2][red 3]",
		"c,n\n1,1\n#N/A,2\n3,3\n\"#4\",4":                                                            "[c n][1 1][#N/A 2][3 3][#4 4]",
		"'a','b','c'\n1,2,'p'\n'3',4, 'q'\n5,6,'p'":                                                  "[a b c][" + body,
		"c,n\n'p, q',1\n'it''s',2\n'it\\'s',3\n'90s,4":                                               "[c n][p, q 1][it's 2][it's 3]['90s 4]",
		"c,n,m\n'90s,4,5'\np,1,6'\nq,2,7'":                                                           "[c n m]['90s 4 5'][p 1 6'][q 2 7']",
		"10:00:00.100 -> a,b,c\n10:00:01.100 -> 1,2,p\n10:00:02.100 -> 3,4,q\n10:00:03.100 -> 5,6,p": "[a b c][" + body,
		"[10:00:01.1] a:1 b:2 c:p\n[10:00:02.1] a:3 b:4 c:q\n[10:00:03.1] a:5 b:6 c:p":               "[a b c][" + body,
		"Ready\na = 1, b = 2, c = p\na = 3, b = 4, c = q\na = 5, b = 6, c = p":                       "[a b c][" + body,
		"a,b,c\nx:1,y:2,p\nx:3,y:4,q\nx:5,y:6,p":                                                     "[a b c][" + body,
		"term,n\nGO:0008150,1\nGO:0003674,2":                                                         "[term n][GO:0008150 1][GO:0003674 2]",
		"b,c,\n1,2,p,\n2,4,q,\n3,6,p,":                                                               "[ b c ][1 2 p ][2 4 q ][3 6 p ]",
		"id,b,\n1,2,p\n2,4,q\n3,6,p":                                                                 "[id b ][1 2 p][2 4 q][3 6 p]",
		"a,b,c\n1,2,\"'p'\"\n3,4,'q'\n5,6,p":                                                         "[a b c][" + body,
		"1,5;2,5;p\n3,5;4,5;q":                                                                       "[][1,5 2,5 p][3,5 4,5 q]",
		"1.5,2,p;q\n3.5,4,p;q":                                                                       "[][1.5 2 p;q][3.5 4 p;q]",
		"n,size\n1,5\" nail\n2,\"Big\" Joe":                                                          "[n size][1 5\" nail][2 \"Big\" Joe]",
		"cap,kind\nflat,good\nbell,bad\nflat,bad":                                                    "[cap kind][flat good][bell bad][flat bad]",
		"flat,good\nbell,bad\nflat,good\nflat,bad":                                                   "[][flat good][bell bad][flat good][flat bad]",
		"land,2019,2020\nPeru,7,3\nChad,5,1":                                                         "[land 2019 2020][Peru 7 3][Chad 5 1]",
		"0,1,2\n.5,.25,1\n.75,.5,0":                                                                  "[0 1 2][.5 .25 1][.75 .5 0]",
		"0,1,2\n1,1,0\n2,0,1":                                                                        "[][0 1 2][1 1 0][2 0 1]",
		"p,,,,1\nq,1,2,3,0\np,4,5,6,1\nq,7,8,9,0":                                                    "[][p    1][q 1 2 3 0][p 4 5 6 1][q 7 8 9 0]",
		"kind,n\ntotal,1\npartial,2\ntotal,3":                                                        "[kind n][total 1][partial 2][total 3]",
		"when,n\n2024-01-01 10:00,1\n2024-01-02 11:00,2\n,\n2024-1-3,3":                              "[when n][2024-01-01 10:00 1][2024-01-02 11:00 2][ ][2024-1-3 3]",
	} {
		rows, err := read(text, network.Reading{})
		got := ""
		for _, row := range rows {
			got += fmt.Sprint(row)
		}
		if err != nil || got != want {
			t.Errorf("%q:\ngot  %s, %v\nwant %s", text, got, err, want)
		}
	}
}

func TestFaultsAreNeverSkipped(t *testing.T) {
	for text, want := range map[string]string{
		"a,b,c\n1,2,3\n4,5\n6,7,8":                "file:3: the row has 2 cells",
		"a,b,c\n1,2,3\n4,5,6\n7,8,9,10":           "file:4: the row has 4 cells",
		"a,b,c\n1,2,3\n4,5,6\n7":                  "file:4: the row has 1 cell",
		"a,b,c\n1,2,3\nNote: a gap\n4,5,6\n7,8,9": "file:3: the row has 1 cell,",
		"a,b,c\np,2,3\nq,5,6\nr s":                "file:4: the row has 1 cell,",
		"1,2\n3,4,5\n6,7,8\n9,1,2":                "file:1: the row has 2 cells",
		"a,b\n1,5,2\n3,5,4\n5,5,6":                "file:1: the line has 2 cells, but the rows below have 3",
		"a,b\n1,x\n2,\"y\n3,z\n4,w":               "file:3: a quote opens a cell",
		"a,b\n1,\"x\n2,\"y\"\n3,\"z\"\n":          "file:2: a quote opens a cell",
		"a\x00,\x00b\x00\n\x001\x00,\x002\x00":    "--encoding utf-16le",
		"c,n\nash,1\n#oak,2\nelm,3":               `file:3: the row starts with "#oak", which may be`,
		"b,c,\n1,2,p\n2,4,q\n3,6,p":               "file:1: the first column counts the rows",
		"\n,,\n":                                  "no rows",
	} {
		if _, err := read(text, network.Reading{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestFlagsOverrideTheLayout(t *testing.T) {
	got, err := read("x:y:z\n1:2\n3:4\n", network.Reading{Skip: 1, Delimiter: ":", Header: "yes"})
	if want := [][]string{{"1", "2"}, {"3", "4"}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestWhatEncodingCSVWritesIsRead(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	pieces := []string{"x", "é", ",", ";", "\t", "|", " ", `"`, "\n", "7"}
	for trial := range 200 {
		width := 3 + random.IntN(4)
		want := [][]string{strings.Split("abcdefg"[:width], "")}
		rows := 5 + random.IntN(20)
		if trial%50 == 0 {
			rows += headLines
		}
		for range rows {
			row := []string{fmt.Sprint(random.IntN(1000)), fmt.Sprint(random.NormFloat64())}
			for len(row) < width {
				text := "x"
				for range random.IntN(4) {
					text += pieces[random.IntN(len(pieces))]
				}
				row = append(row, text+"y")
			}
			want = append(want, row)
		}
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rune(",;\t|"[random.IntN(4)]), random.IntN(2) == 0
		if err := w.WriteAll(want); err != nil {
			t.Fatal(err)
		}
		if got, err := read(text.String(), network.Reading{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q:\ngot %q, %v", text.String(), got, err)
		}
	}
}

// FuzzTable checks that any text is an error or a rectangle, and that cells
// are cut as encoding/csv cuts them.
func FuzzTable(f *testing.F) {
	for _, seed := range []string{"a,b\n1,\"2,\"\"\n\"\n", "Title\n\na;b\n1,5;2\nTotal;2", "# a b\n1 2\n3 4", "0:00:01 -> a:1,'b'\n#a:2,'c'", "a\n\"1\",2\n\"2\",3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = read(text, network.Reading{})
		strict := csv.NewReader(strings.NewReader(text))
		strict.FieldsPerRecord = -1
		want, err := strict.ReadAll()
		if err != nil || strings.ContainsAny(text, "\r \t") {
			return
		}
		rows := splitLines(strings.Split(text, "\n"), dialect{delimiter: ','})
		if !slices.EqualFunc(rows, want, func(row Row, cells []string) bool {
			return slices.EqualFunc(row.Cells, cells, func(a, b string) bool { return a == trim(b) })
		}) {
			t.Fatalf("got %v, want %q", rows, want)
		}
	})
}
