package workbook

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

// survey is what the library's stream of rows leaves out. That stream also ends
// in silence at damage, which the survey finds first.
type survey struct {
	// lastRow and width bound the cells that hold anything.
	lastRow, width int
	// fractions marks the columns, counted from 0, in which a number has decimals.
	fractions map[int]bool
	// merges are by row, from 1.
	merges map[int][]merge
	// valueless are the formulas with no stored value, and zeros those with 0. computed says that some have another.
	valueless, zeros formulas
	computed         bool
}

// formulas records where some of a sheet's formulas are.
type formulas struct {
	// byRow holds the first of each column, and first its name.
	byRow map[int][]int
	first map[int]string
	// repeated is the first cell of a column that has more.
	repeated string
}

func newFormulas() formulas { return formulas{byRow: map[int][]int{}, first: map[int]string{}} }

func (f *formulas) add(row, column int) {
	if f.first[column] != "" {
		f.repeated = cmp.Or(f.repeated, f.first[column])
		return
	}
	f.first[column], _ = excelize.CoordinatesToCellName(column+1, row)
	f.byRow[row] = append(f.byRow[row], column)
}

// merge is a cell that is merged downwards, as pandas saves a repeated index.
type merge struct{ column, lastRow int }

type surveyor struct {
	survey
	row, column int
	// The cell in hand has this type and value, and perhaps a formula.
	kind, value         string
	inValue, hasFormula bool
}

func surveyPart(part *zip.File) (survey, error) {
	content, err := part.Open()
	if err != nil {
		return survey{}, damaged(err)
	}
	defer content.Close()
	s := surveyor{survey: survey{fractions: map[int]bool{}, merges: map[int][]merge{}, valueless: newFormulas(), zeros: newFormulas()}}
	bounded := &io.LimitedReader{R: content, N: source.MaxLine}
	decoder := xml.NewDecoder(bounded)
	// depth tells a row, a merge or a shared text from what is inside it.
	for depth := 0; ; {
		token, err := decoder.Token()
		switch {
		case bounded.N <= 0:
			return survey{}, fmt.Errorf("a row is longer than the limit of %d MiB; remove its longest cells", source.MaxLine>>20)
		case s.row > excelize.TotalRows:
			return survey{}, fmt.Errorf("more than the limit of %d rows in a sheet; save it as CSV", excelize.TotalRows)
		case errors.Is(err, io.EOF):
			return s.survey, nil
		case err != nil:
			return survey{}, damaged(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			s.start(token)
		case xml.CharData:
			if s.inValue {
				s.value = string(token)
			}
		case xml.EndElement:
			depth--
			s.inValue = false
			if token.Name.Local == "c" {
				s.endCell()
			} else if depth == 1 || depth == 2 && token.Name.Local != "r" {
				bounded.N = source.MaxLine
			}
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// start follows the place in the sheet. A row or a cell with no address comes after the last.
func (s *surveyor) start(element xml.StartElement) {
	switch element.Name.Local {
	case "row":
		s.row, s.column = s.row+1, -1
		if row, err := strconv.Atoi(attribute(element, "r")); err == nil {
			s.row = row
		}
	case "c":
		s.column, s.kind, s.value, s.hasFormula = s.column+1, attribute(element, "t"), "", false
		if column, _, err := excelize.CellNameToCoordinates(attribute(element, "r")); err == nil {
			s.column = column - 1
		}
	case "f":
		s.hasFormula = true
	case "v", "t":
		s.inValue = true
	case "mergeCell":
		first, last, _ := strings.Cut(attribute(element, "ref"), ":")
		column, row, firstErr := excelize.CellNameToCoordinates(first)
		lastColumn, lastRow, lastErr := excelize.CellNameToCoordinates(last)
		if firstErr == nil && lastErr == nil && column == lastColumn {
			s.merges[row] = append(s.merges[row], merge{column - 1, lastRow})
		}
	}
}

func (s *surveyor) endCell() {
	if s.value != "" || s.hasFormula {
		s.lastRow, s.width = max(s.lastRow, s.row), max(s.width, s.column+1)
	}
	s.computed = s.computed || s.hasFormula && s.value != "" && s.value != "0"
	switch {
	case s.kind != "" && s.kind != "n", s.column < 0, s.column >= excelize.MaxColumns:
	case strings.Contains(s.value, "."):
		s.fractions[s.column] = true
	case s.hasFormula && s.value == "":
		s.valueless.add(s.row, s.column)
	case s.hasFormula && s.value == "0":
		s.zeros.add(s.row, s.column)
	}
}
