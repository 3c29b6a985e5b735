package workbook

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

// The limits on a workbook, in bytes.
const (
	maxPacked   = 512 << 20
	maxUnpacked = 4 << 30
	// A sheet or the table of texts is unpacked to a temporary file if it is larger
	// than largePart. No other XML may be, and all that stays in memory is bound by maxHeld.
	largePart = 16 << 20
	maxHeld   = 512 << 20
)

func partName(part *zip.File) string { return strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")) }

// surveyParts holds a workbook to the limits, and surveys each sheet.
func surveyParts(content *io.SectionReader) (map[string]survey, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, damaged(err)
	}
	var unpacked, held int64
	var texts []*zip.File
	tooLarge := content.Size() > maxPacked
	for _, part := range archive.File {
		name, size := partName(part), int64(min(part.UncompressedSize64, maxUnpacked+1))
		spills := strings.HasPrefix(name, "xl/worksheets/sheet") || name == "xl/sharedstrings.xml"
		if spills || path.Dir(name) == "xl/worksheets" {
			texts = append(texts, part)
		}
		unpacked += size
		if !spills || size <= largePart {
			held += size
		}
		tooLarge = tooLarge || size > largePart && isParsedWhole(name)
	}
	if err := source.CheckUnpacked(unpacked, content.Size()); err != nil {
		return nil, err
	}
	if tooLarge || unpacked > maxUnpacked || held > maxHeld {
		return nil, fmt.Errorf("more than the limits of a workbook (%d MiB, and %d GiB unpacked); save the sheet as CSV", maxPacked>>20, maxUnpacked>>30)
	}
	surveys := map[string]survey{}
	for _, part := range texts {
		surveys[partName(part)], err = surveyPart(part)
		if err != nil {
			return nil, err
		}
	}
	return surveys, nil
}

func isParsedWhole(name string) bool {
	return name == "xl/styles.xml" || name == "xl/workbook.xml" || strings.HasPrefix(name, "xl/theme/") || strings.HasSuffix(name, ".rels")
}

// sheetPart finds the part that holds a sheet.
func sheetPart(book *excelize.File, name string) string {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	stored, _ := book.Pkg.Load("xl/_rels/workbook.xml.rels")
	text, _ := stored.([]byte)
	// The library has read the same text without an error.
	_ = xml.Unmarshal(text, &list)
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		for _, link := range list.Relationship {
			if sheet.Name == name && sheet.ID == link.ID {
				return path.Join("xl", strings.TrimPrefix(strings.ToLower(link.Target), "/xl/"))
			}
		}
	}
	return ""
}
