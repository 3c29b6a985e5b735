package workbook

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// builtInFormats has the letters of the formats for dates and times that a
// workbook refers to by number. Those of East Asian languages are dates.
var builtInFormats = map[int]string{18: "hm", 19: "hms", 20: "hm", 21: "hms", 32: "hm", 33: "hms", 45: "ms", 46: "[h]ms", 47: "ms"}

func builtInFormat(id int) string {
	if builtInFormats[id] == "" && (id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 50 && id <= 58) {
		return "y"
	}
	return builtInFormats[id]
}

// decoration matches the parts of a format that show no part of a date: text, colours, currencies and padding.
var decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|am/pm`)

// inFull gives the format that shows all of what code shows a part of. It is empty for a number.
func inFull(code string) string {
	code = decoration.ReplaceAllString(strings.ToLower(code), "")
	has := func(letters string) bool { return strings.ContainsAny(code, letters) }
	switch {
	case has("yd"), has("m") && !has("hs"):
		return "yyyy-mm-dd hh:mm:ss.000"
	case has("h") && has("s"):
		return hours(code) + ":mm:ss.000"
	case has("h"):
		return hours(code) + ":mm"
	case has("s"):
		return "[mm]:ss.000"
	}
	return ""
}

// hours keeps a duration from wrapping round at a day, and a time of day from counting its date.
func hours(code string) string {
	if strings.Contains(code, "[h") {
		return "[h]"
	}
	return "hh"
}

// showInFull replaces the workbook's formats in memory. The library gives a cell
// either as shown, which rounds it, or as stored, which makes a number of a date.
func showInFull(book *excelize.File) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	custom := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = format.FormatCode
		}
	}
	// The new formats get negative numbers, which no workbook uses. The first is
	// never declared: the library leaves a number alone under it, where even the general format rounds.
	ids, declared := map[string]*int{"": new(-1)}, ""
	for i, style := range book.Styles.CellXfs.Xf {
		code := ""
		if id := style.NumFmtID; id != nil {
			code = inFull(cmp.Or(custom[*id], builtInFormat(*id)))
		}
		if ids[code] == nil {
			ids[code] = new(-1 - len(ids))
			declared += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, *ids[code], code)
		}
		book.Styles.CellXfs.Xf[i].NumFmtID = ids[code]
	}
	// The library does not export the type of a format, so XML is the way to make one.
	book.Styles.NumFmts = nil
	return xml.Unmarshal(fmt.Appendf(nil, `<styleSheet xmlns="%s"><numFmts>%s</numFmts></styleSheet>`, excelize.NameSpaceSpreadSheet.Value, declared), book.Styles)
}
