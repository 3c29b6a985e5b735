package workbook

import (
	"errors"
	"io"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

// noValue stands for a lone formula that was never computed, such as a total.
// It is an error only if the cell is read as a number.
const noValue = "#FORMULA!"

type mergedCell struct {
	text    string
	lastRow int
}

func (s *Sheet) next(cells []string) (delimited.Row, error) {
	cells, err := s.nextCells(cells)
	if err != nil && !errors.Is(err, io.EOF) {
		err = source.Wrap(s.path, err)
	}
	return delimited.Row{Line: s.line, Cells: cells}, err
}

func (s *Sheet) nextCells(cells []string) (_ []string, err error) {
	defer recoverDamage(&err)
	if s.line >= s.lastRow || !s.rows.Next() {
		if s.rows.Error() != nil {
			return nil, damaged(s.rows.Error())
		}
		return nil, io.EOF
	}
	s.line++
	texts, err := s.rows.Columns()
	if err != nil {
		return nil, damaged(err)
	}
	cells = append(cells, texts...)
	at := func(column int) *string {
		for len(cells) <= column {
			cells = append(cells, "")
		}
		return &cells[column]
	}
	for column, text := range cells {
		if s.fractions[column] && cell.IsNumber(text) && !strings.Contains(text, ",") {
			cells[column] = delimited.Number(text, s.reading)
		}
	}
	for _, column := range s.valueless.byRow[s.line] {
		*at(column) = noValue
	}
	for _, merge := range s.merges[s.line] {
		s.merged[merge.column] = mergedCell{*at(merge.column), merge.lastRow}
	}
	for column, merged := range s.merged {
		*at(column) = merged.text
		if merged.lastRow <= s.line {
			delete(s.merged, column)
		}
	}
	return cells, nil
}
