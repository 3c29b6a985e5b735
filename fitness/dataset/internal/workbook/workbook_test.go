package workbook

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

// book makes a workbook of one sheet. Its styles from 1 are a date, a time, a duration and a rounded number of days.
func book(t testing.TB, sheet string, settings ...string) []byte {
	const (
		main  = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
		links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	)
	link := func(kind, target string) string {
		return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="a" Type="` + links + "/" + kind + `" Target="` + target + `"/></Relationships>`
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels":                link("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
		"xl/workbook.xml":            `<workbook` + main + ` xmlns:r="` + links + `"><sheets><sheet name="One" sheetId="1" r:id="a"/></sheets>` + strings.Join(settings, "") + `</workbook>`,
		"xl/worksheets/sheet1.xml":   `<worksheet` + main + `>` + sheet + `</worksheet>`,
		"xl/styles.xml": `<styleSheet` + main + `><numFmts><numFmt numFmtId="164" formatCode="[Red]0 &quot;days&quot;"/></numFmts>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="18"/><xf numFmtId="46"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
	} {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(part, content)
	}
	archive.Close()
	return file.Bytes()
}

func read(file []byte) (string, error) {
	sheet, err := Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), "file", network.Reading{}, "")
	if err != nil {
		return "", err
	}
	defer sheet.Close()
	var rows []string
	for {
		row, err := sheet.Next(nil)
		if errors.Is(err, io.EOF) {
			return strings.Join(rows, "\n"), nil
		} else if err != nil {
			return "", err
		}
		rows = append(rows, strings.Join(row.Cells, "|"))
	}
}

func data(rows ...string) string {
	return "<sheetData><row>" + strings.Join(rows, "</row><row>") + "</row></sheetData>"
}

const one = "<c><v>1</v></c>"

var sheets = map[string]string{
	data(`<c s="1"><v>43832.25</v></c><c s="2"><v>0.5625</v></c><c s="3"><v>1.5</v></c><c s="4"><v>0.12345678901234</v></c>`): "2020-01-02 06:00:00.000|13:30|36:00:00.000|0.12345678901234",
	data(`<c s="1"><v>43832.999999999</v></c><c s="3"><v>0.00069444444</v></c>`):                                              "2020-01-03 00:00:00.000|0:01:00.000",
	data(`<c><f>1+2</f><v>3</v></c><c t="str"><f>""</f><v></v></c><c t="e"><v>#N/A</v></c><c><f>SUM(A1)</f></c>`):             "3||#N/A|#FORMULA!",
	data(one+one, `<c r="B2"><v>2</v></c>`, `<c r="B3"><v>3</v></c>`) + `<mergeCells><mergeCell ref="A1:A2"/></mergeCells>`:   "1|1\n1|2\n|3",
}

func TestCellsAreReadInFull(t *testing.T) {
	for sheet, want := range sheets {
		if got, err := read(book(t, sheet)); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for want, sheet := range map[string]string{
		"the formulas from cell B1 down have no stored values": data(one+"<c><f>A1</f><v/></c>", one+"<c><f>A2</f><v/></c>"),
		"truncated or damaged":                                 data(one, "<c><v>\x01</v></c>", one),
		"500 times its size":                                   data(one) + strings.Repeat(" ", 9<<20),
		"limit of 1000000000 values":                           `<sheetData><row>` + one + `</row><row r="999999"><c r="XFD999999"><v>1</v></c></row></sheetData>`,
		"no visible sheet has any rows":                        data(),
	} {
		if _, err := read(book(t, sheet)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPlaceholderZerosAreNoValues(t *testing.T) {
	const zero, stale = "<c><f>A1-1</f><v>0</v></c>", `<calcPr fullCalcOnLoad="1"/>`
	if _, err := read(book(t, data(one+zero, one+zero), stale)); err == nil || !strings.Contains(err.Error(), "from cell B1 down have no stored values") {
		t.Errorf("got %v", err)
	}
	for want, file := range map[string][]byte{
		"1|0\n1|0":         book(t, data(one+zero, one+zero)),
		"0|0\n0|1":         book(t, data(zero+zero, zero+"<c><f>1</f><v>1</v></c>"), stale),
		"1|1\n1|#FORMULA!": book(t, data(one+one, one+zero), stale),
	} {
		if got, err := read(file); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

// FuzzSheet checks that any sheet is an error or rows.
func FuzzSheet(f *testing.F) {
	for sheet := range sheets {
		f.Add(sheet)
	}
	f.Fuzz(func(t *testing.T, sheet string) { _, _ = read(book(t, sheet)) })
}
