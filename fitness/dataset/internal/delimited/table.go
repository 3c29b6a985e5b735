package delimited

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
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

	// Nominal is as in Records.
	Nominal []bool

	// delimiter is 0 for records.
	delimiter byte
	nextRow   func(cells []string) (Row, error)
	header    []string
	labels    labels
	// comments is nil under the first release's rules, which took any row that fits for data.
	comments *comments
	// categories are known to be data, whatever they look like.
	categories []string
}

// Delimiter is what separates the cells. A space stands for any run of spaces and tabs.
// Records count as comma-separated.
func (t *Table) Delimiter() string { return string(cmp.Or(t.delimiter, ',')) }

var excelDelimiter = regexp.MustCompile(`^"?sep=([[:ascii:]])"?$`)

// Open reads the top of a table.
func Open(r io.Reader, path string, reading network.Reading, expected Expected) (*Table, error) {
	if err := checkFlags(reading); err != nil {
		return nil, err
	}
	lines, err := source.NewLines(r, path, reading.Encoding)
	if err != nil {
		return nil, err
	}
	head, above, err := readHead(lines, reading.Skip)
	if err != nil {
		return nil, err
	}
	t := &Table{Path: path, categories: expected.Categories}
	if len(head) > 0 && 10*strings.Count(head[0], "\x00") > 3*len(head[0]) {
		return nil, fmt.Errorf("%s: this is a binary format that is not read; save the table as CSV, or pass --encoding utf-16le if it is such text", path)
	}
	rest := lines.Next
	if !reading.FirstRelease && hasTimePrefix(head) {
		t.notef("the time that a serial monitor put before each line is skipped")
		rest = dropTimePrefixes(head, rest)
	}
	delimiters := candidates
	if len(head) > 0 && excelDelimiter.MatchString(head[0]) {
		delimiters, head[0] = []byte(excelDelimiter.FindStringSubmatch(head[0])[1]), ""
	}
	if reading.Delimiter != "" {
		delimiter, err := parseDelimiter(reading.Delimiter)
		if err != nil {
			return nil, err
		}
		delimiters = []byte{delimiter}
	}
	s := &splitter{path: path, dialect: findDialect(head, delimiters, !reading.FirstRelease), nextLine: replay(head, rest), line: above}
	t.delimiter, t.nextRow = s.delimiter, s.next
	var rows []Row
	for s.line < above+len(head) {
		row, err := s.next(nil)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return t, t.settle(rows, reading, expected)
}

// settle works out the layout from the first rows.
func (t *Table) settle(rows []Row, reading network.Reading, expected Expected) (err error) {
	if usualWidth(rows) == 0 {
		return errNoRows(t.Path)
	}
	if !reading.FirstRelease {
		t.labels = findLabels(rows)
	}
	for _, row := range rows {
		t.labels.strip(row)
	}
	t.Head, err = t.readTop(rows, reading, expected)
	if err != nil || reading.FirstRelease {
		return err
	}
	if t.Names == nil && t.labels != nil && reading.Header != "no" {
		t.Names = append(slices.Clone(t.labels), make([]string, t.Width)...)[:t.Width]
	}
	t.comments = newComments(t.Head, expected.Categories)
	t.Head = slices.DeleteFunc(t.Head, func(row Row) bool { return t.fits(row) && t.comments.takes(row) })
	return nil
}

func checkFlags(reading network.Reading) error {
	if !slices.Contains([]string{"", "yes", "no"}, reading.Header) {
		return fmt.Errorf("--header %q is not known; use yes or no", reading.Header)
	}
	if reading.Skip < 0 {
		return fmt.Errorf("--skip %d is negative; give the number of lines above the table", reading.Skip)
	}
	return nil
}

func errNoRows(path string) error {
	return fmt.Errorf("%s: the file has no rows; save or export it again", path)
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

func (t *Table) notef(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}
