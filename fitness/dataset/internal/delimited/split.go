package delimited

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

// Row is one row of a table.
type Row struct {
	// Line is where the row starts, from 1.
	Line  int
	Cells []string
	// quoted says that the first cell stood in quotes.
	quoted bool
}

// filled is the number of cells up to the last that is not empty.
func (r Row) filled() int {
	n := len(r.Cells)
	for n > 0 && r.Cells[n-1] == "" {
		n--
	}
	return n
}

// Blank reports whether the row is nothing but delimiters.
func (r Row) Blank() bool { return r.filled() == 0 }

func (r Row) isComment() bool {
	return len(r.Cells) > 0 && (strings.HasPrefix(r.Cells[0], "#") || strings.HasPrefix(r.Cells[0], "```"))
}

// spaces as a delimiter is any run of spaces and tabs.
const spaces = ' '

// splitter cuts lines into trimmed cells. It agrees with encoding/csv on valid
// files. That package either refuses 5" and `"a" ,b` or, made lenient, lets one
// stray quote swallow the rows below it without a word.
type splitter struct {
	path      string
	delimiter byte
	nextLine  func() (string, error)
	line      int
}

// next returns the next row that is not an empty line, reusing cells.
func (s *splitter) next(cells []string) (Row, error) {
	var text string
	for s.trimLeft(text) == "" {
		var err error
		if text, err = s.nextLine(); err != nil {
			return Row{}, err
		}
		s.line++
	}
	row := Row{Line: s.line, Cells: cells[:0], quoted: strings.HasPrefix(s.trimLeft(text), `"`)}
	for more := true; more; {
		if len(row.Cells) > source.MaxColumns {
			return row, fmt.Errorf("%s:%d: %w", s.path, row.Line, source.CheckSize(1, len(row.Cells)))
		}
		var cell string
		if text = s.trimLeft(text); strings.HasPrefix(text, `"`) {
			var err error
			if cell, text, more, err = s.quoted(text); err != nil {
				return row, err
			}
		} else {
			cell, text, more = s.cut(text)
		}
		row.Cells = append(row.Cells, trim(cell))
	}
	return row, nil
}

// cut splits text at the first delimiter.
func (s *splitter) cut(text string) (cell, rest string, more bool) {
	if s.delimiter == spaces {
		if end := strings.IndexAny(text, " \t"); end >= 0 {
			rest = s.trimLeft(text[end:])
			return text[:end], rest, rest != ""
		}
	} else if end := strings.IndexByte(text, s.delimiter); end >= 0 {
		return text[:end], text[end+1:], true
	}
	return text, "", false
}

// quoted reads a cell that starts with a quote, over as many lines as it takes.
func (s *splitter) quoted(text string) (cell, rest string, more bool, err error) {
	var content strings.Builder
	start := s.line
	for rest = text[1:]; content.Len() <= source.MaxLine; {
		before, after, found := strings.Cut(rest, `"`)
		if !found {
			content.WriteString(before + "\n")
			if rest, err = s.nextLine(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return "", "", false, err
			}
			s.line++
			continue
		}
		if strings.HasPrefix(after, `"`) {
			content.WriteString(before + `"`)
			rest = after[1:]
			continue
		}
		if trailing, rest, more := s.cut(after); trim(trailing) == "" {
			return content.String() + before, rest, more, nil
		}
		if s.line > start {
			break
		}
		// The quotes are part of the text, as in `"Big" Joe`.
		cell, rest, more = s.cut(text)
		return cell, rest, more, nil
	}
	return "", "", false, fmt.Errorf("%s:%d: a quote opens a cell and is never closed; close it or remove it", s.path, start)
}

func (s *splitter) trimLeft(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t' && s.delimiter != '\t') {
		text = text[1:]
	}
	return text
}

// trim drops what cannot be seen from both ends of a cell.
func trim(cell string) string {
	if cell == "" || cell[0]-'!' <= '~'-'!' && cell[len(cell)-1]-'!' <= '~'-'!' {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\x1a' || r == '\ufeff' || r == '\u200b'
	})
}
