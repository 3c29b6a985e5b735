package delimited

import (
	"fmt"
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
	path string
	dialect
	nextLine func() (string, error)
	line     int
}

// next returns the next row that is not an empty line, reusing cells.
func (s *splitter) next(cells []string) (Row, error) {
	var text string
	for s.trimLeft(text) == "" {
		var err error
		text, err = s.nextLine()
		if err != nil {
			return Row{}, err
		}
		s.line++
	}
	row := Row{Line: s.line, Cells: cells[:0], quoted: strings.IndexByte(`"'`, s.trimLeft(text)[0]) >= 0}
	text = s.cutBare(&row, text)
	for more := true; more; {
		if len(row.Cells) > source.MaxColumns {
			return row, fmt.Errorf("%s:%d: %w", s.path, row.Line, source.CheckSize(1, len(row.Cells)))
		}
		var cell string
		var err error
		text = s.trimLeft(text)
		switch {
		case strings.HasPrefix(text, `"`):
			cell, text, more, err = s.quoted(text)
			// A spreadsheet takes single quotes for text, and may save them within its own.
			if s.singleQuotes && len(cell) > 2 && cell[0] == '\'' && cell[len(cell)-1] == '\'' {
				cell = cell[1 : len(cell)-1]
			}
		case s.singleQuotes && strings.HasPrefix(text, "'"):
			cell, text, more = s.singleQuoted(text)
		default:
			cell, text, more = s.cut(text)
		}
		if err != nil {
			return row, err
		}
		row.Cells = append(row.Cells, trim(cell))
	}
	return row, nil
}

// cutBare is a quicker way through cells that need neither trimming nor unquoting.
// It returns the text from the first other cell, or else the last.
func (s *splitter) cutBare(row *Row, text string) string {
	cells := row.Cells
	for s.delimiter != spaces && len(cells) <= source.MaxColumns {
		end := strings.IndexByte(text, s.delimiter)
		if end < 0 || end > 0 && (text[0]-'(' > '~'-'(' || text[end-1]-'!' > '~'-'!') {
			break
		}
		cells, text = append(cells, text[:end]), text[end+1:]
	}
	row.Cells = cells
	return text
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
