// Package workbook reads a sheet of an .xlsx file as the rows of text that a
// CSV file of it would have, but with each number and date in full.
package workbook

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// Is reports whether a zip archive is a workbook.
func Is(content *io.SectionReader) bool {
	archive, err := zip.NewReader(content, content.Size())
	return err == nil && slices.ContainsFunc(archive.File, func(part *zip.File) bool { return partName(part) == "xl/workbook.xml" })
}

// Sheet is an open sheet. Closing it removes the files that a large workbook was unpacked to.
type Sheet struct {
	delimited.Records
	book *excelize.File
	rows *excelize.Rows
	survey
	path    string
	reading network.Reading
	line    int
	// merged holds, by column, the cell that is merged downwards over this row.
	merged map[int]mergedCell
}

// Open opens the sheet that reading names, or else the one that holds data, or else that named usual.
func Open(content *io.SectionReader, path string, reading network.Reading, usual string) (*Sheet, error) {
	s := &Sheet{path: path, reading: reading, merged: map[int]mergedCell{}}
	s.Next = s.next
	if err := s.open(content, usual); err != nil {
		s.Close()
		return nil, source.Wrap(path, err)
	}
	return s, nil
}

func (s *Sheet) open(content *io.SectionReader, usual string) (err error) {
	defer recoverDamage(&err)
	surveys, err := surveyParts(content)
	if err != nil {
		return err
	}
	s.book, err = excelize.OpenReader(content, excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: largePart})
	if err != nil {
		return damaged(err)
	}
	name, err := s.choose(usual)
	if err != nil {
		return err
	}
	found, surveyed := surveys[sheetPart(s.book, name)]
	if !surveyed {
		return fmt.Errorf("the sheet %s has no cells; pass another --sheet", cell.Quote(name))
	}
	s.survey = found
	if err := source.CheckSize(s.lastRow, s.width); err != nil {
		return err
	}
	// XlsxWriter stores 0 for every formula, and asks whoever opens the workbook to compute them.
	calculation := s.book.WorkBook.CalcPr
	stale := calculation != nil && calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
	if stale && !s.computed && len(s.valueless.first) == 0 {
		s.valueless = s.zeros
	}
	if s.valueless.repeated != "" {
		return fmt.Errorf("the formulas from cell %s down have no stored values; open the workbook in a spreadsheet program, recalculate it and save it", s.valueless.repeated)
	}
	if err := showInFull(s.book); err != nil {
		return damaged(err)
	}
	s.rows, err = s.book.Rows(name)
	return err
}

// Close frees what the sheet holds.
func (s *Sheet) Close() error {
	var err error
	if s.rows != nil {
		err = s.rows.Close()
	}
	if s.book != nil {
		err = errors.Join(err, s.book.Close())
	}
	return err
}

func damaged(cause any) error {
	return fmt.Errorf("the workbook is truncated or damaged (%v); copy or save it again", cause)
}

// recoverDamage makes an error of a panic, which is how the library meets some damage.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(cause)
	}
}

func (s *Sheet) choose(usual string) (string, error) {
	all := s.book.GetSheetList()
	if s.reading.Sheet != "" {
		if name := find(all, s.reading.Sheet); name != "" {
			return name, nil
		}
		return "", fmt.Errorf("--sheet %s names no sheet; the sheets are %q", cell.Quote(s.reading.Sheet), all)
	}
	var tables, others []string
	for _, name := range all {
		visible, _ := s.book.GetSheetVisible(name)
		switch wide, filled := s.peek(name); {
		case visible && wide > 1:
			tables = append(tables, name)
		case visible && filled:
			others = append(others, name)
		}
	}
	if tables == nil {
		tables = others
	}
	switch {
	case len(tables) == 0:
		return "", errors.New("no visible sheet has any rows; add them, or name a hidden one with --sheet")
	case len(tables) > 1 && find(all, usual) == "":
		return "", fmt.Errorf("several sheets hold data; pass --sheet with one of %q", tables)
	case len(tables) > 1:
		tables = []string{find(all, usual)}
	}
	if len(all) > 1 {
		s.Notes = append(s.Notes, fmt.Sprintf("the sheet %s is read", cell.Quote(tables[0])))
	}
	return tables[0], nil
}

// find takes a name in any case, or else a number from 1.
func find(names []string, reference string) string {
	if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, reference) }); at >= 0 {
		return names[at]
	}
	if number, err := strconv.Atoi(reference); err == nil && number >= 1 && number <= len(names) {
		return names[number-1]
	}
	return ""
}

// peek counts a sheet's first rows of several cells, up to the two that make a table.
func (s *Sheet) peek(name string) (wide int, filled bool) {
	const enoughRows = 1000
	rows, err := s.book.Rows(name)
	if err != nil {
		return 0, false
	}
	defer rows.Close()
	for line := 0; line < enoughRows && wide < 2 && rows.Next(); line++ {
		cells, _ := rows.Columns(excelize.Options{RawCellValue: true})
		cells = slices.DeleteFunc(cells, func(text string) bool { return text == "" })
		filled = filled || len(cells) > 0
		if len(cells) > 1 {
			wide++
		}
	}
	return wide, filled
}
