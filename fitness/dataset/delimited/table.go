package delimited

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/source"
	"github.com/coppice/coppice/network"
)

// The head of a file, from which its layout is worked out.
const (
	headLines = 1000
	headBytes = 2 << 20
	// A table of very long lines still needs a few.
	fewestHeadLines = 4
)

// Table is a table whose top has been read.
type Table struct {
	Path string
	// Names is nil for a table with no header. A name may be empty.
	Names []string
	// Width is the number of cells in each row. Those past Filled are empty in
	// the head, and so likely the work of trailing delimiters.
	Width, Filled int
	// Head is the first rows of data, as they stand in the file.
	Head []Row
	// Notes tell of lines that were skipped.
	Notes []string

	splitter
	header []string
}

// Delimiter is what separates the cells. A space stands for any run of spaces and tabs.
func (t *Table) Delimiter() string { return string(t.delimiter) }

var excelDelimiter = regexp.MustCompile(`^"?sep=([[:ascii:]])"?$`)

// Open reads the top of a table.
func Open(r io.Reader, path string, reading network.Reading, expected Expected) (*Table, error) {
	if !slices.Contains([]string{"", "yes", "no"}, reading.Header) {
		return nil, fmt.Errorf("--header %q is not known; use yes or no", reading.Header)
	}
	if reading.Skip < 0 {
		return nil, fmt.Errorf("--skip %d is negative; give the number of lines above the table", reading.Skip)
	}
	lines, err := source.NewLines(r, path, reading.Encoding)
	if err != nil {
		return nil, err
	}
	head, above, err := readHead(lines, reading.Skip)
	if err != nil {
		return nil, err
	}
	t := &Table{Path: path, splitter: splitter{path: path, line: above}}
	if len(head) > 0 && 10*strings.Count(head[0], "\x00") > 3*len(head[0]) {
		return nil, fmt.Errorf("%s: this is a binary format that is not read; save the table as CSV, or pass --encoding utf-16le if it is such text", path)
	}
	if len(head) > 0 && excelDelimiter.MatchString(head[0]) {
		t.delimiter, head[0] = excelDelimiter.FindStringSubmatch(head[0])[1][0], ""
	} else if reading.Delimiter == "" {
		t.delimiter = findDelimiter(head)
	}
	if reading.Delimiter != "" {
		if t.delimiter, err = parseDelimiter(reading.Delimiter); err != nil {
			return nil, err
		}
	}
	t.nextLine = replay(head, lines.Next)
	var rows []Row
	for t.line < above+len(head) {
		row, err := t.next(nil)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	if usualWidth(rows) == 0 {
		return nil, fmt.Errorf("%s: the file has no rows; save or export it again", path)
	}
	t.Head, err = t.readTop(rows, reading, expected)
	return t, err
}

// readHead returns the first lines, after those to skip and any empty ones.
func readHead(lines *source.Lines, skip int) (head []string, above int, err error) {
	for size := 0; len(head) < headLines && (size < headBytes || len(head) < fewestHeadLines); {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, 0, err
		}
		if lines.Number <= skip || head == nil && line == "" {
			above++
			continue
		}
		head = append(head, line)
		size += len(line)
	}
	return head, above, nil
}

var totalsLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum):?$`)

// Each visits the rows of data, each with Width cells that are valid until
// visit returns. Blank rows are visited too, unless they end the table.
func (t *Table) Each(visit func(Row) error) error {
	var (
		// waiting are rows that are data only if data follows.
		waiting   []Row
		hadTotals bool
		row       Row
		err       error
	)
	for i := 0; ; i++ {
		if i < len(t.Head) {
			row = Row{t.Head[i].Line, append(row.Cells[:0], t.Head[i].Cells...)}
		} else if row, err = t.next(row.Cells); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		fits := len(row.Cells) >= t.Filled && row.filled() <= t.Width
		switch {
		case len(waiting) > source.MaxRows:
			return fmt.Errorf("%s: %w", t.Path, source.CheckSize(len(waiting), 0))
		case row.Blank():
			waiting = append(waiting, Row{Line: row.Line})
		case row.isComment() && !fits:
		case t.Filled > 1 && slices.Equal(row.Cells, t.header):
			if len(t.Notes) < mostNotes {
				t.notef("line %d is skipped: it repeats the header", row.Line)
			}
		case !fits:
			return t.ragged(row)
		case !hadTotals && isTotals(row):
			hadTotals = true
			waiting = append(waiting, Row{row.Line, slices.Clone(row.Cells)})
		default:
			for _, row := range append(waiting, row) {
				if err := visit(t.padded(row)); err != nil {
					return err
				}
			}
			waiting = waiting[:0]
		}
	}
	if last := slices.IndexFunc(waiting, func(row Row) bool { return !row.Blank() }); last >= 0 {
		t.notef("line %d is skipped: it holds totals", waiting[last].Line)
	}
	return nil
}

// mostNotes keeps a file joined from many parts from filling the screen.
const mostNotes = 5

func isTotals(row Row) bool {
	label := row.Cells[slices.IndexFunc(row.Cells, func(text string) bool { return text != "" })]
	return label[0] >= 'A' && totalsLabel.MatchString(label)
}

func (t *Table) padded(row Row) Row {
	for len(row.Cells) < t.Width {
		row.Cells = append(row.Cells, "")
	}
	return Row{row.Line, row.Cells[:t.Width]}
}

func (t *Table) ragged(row Row) error {
	return fmt.Errorf("%s:%d: the row has %d cells, but the table has %d columns; correct or remove the line, or pass the right --delimiter",
		t.Path, row.Line, len(row.Cells), t.Filled)
}

func (t *Table) notef(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}
