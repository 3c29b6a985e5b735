package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Lines reads text line by line, whichever way the lines end.
type Lines struct {
	path    string
	scanner *bufio.Scanner
	// Number is that of the last line returned, from 1.
	Number int
}

// NewLines decodes text by its byte-order mark, or else from the named
// encoding, or else as UTF-8.
func NewLines(r io.Reader, path, encodingName string) (*Lines, error) {
	var decoder transform.Transformer = transform.Nop
	if encodingName != "" {
		named, err := htmlindex.Get(encodingName)
		if err != nil {
			return nil, fmt.Errorf("--encoding %q is not known; use a name such as windows-1252, shift_jis or utf-16le", encodingName)
		}
		decoder = named.NewDecoder()
	}
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(decoder)))
	scanner.Buffer(make([]byte, 1<<16), MaxLine)
	scanner.Split(new(lineEnds).split)
	return &Lines{path: path, scanner: scanner}, nil
}

// Next returns the next line without its end, or io.EOF.
func (l *Lines) Next() (string, error) {
	more := l.scanner.Scan()
	err := l.scanner.Err()
	if err == nil && !more {
		return "", io.EOF
	}
	l.Number++
	switch {
	case err == nil && utf8.Valid(l.scanner.Bytes()):
		return l.scanner.Text(), nil
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB; check that this is a table", l.path, l.Number, MaxLine>>20)
	case err == nil:
		return "", fmt.Errorf("%s:%d: this is not UTF-8 text, nor a binary format that is read; save it as CSV in UTF-8, or pass an --encoding such as windows-1252", l.path, l.Number)
	}
	return "", Wrap(l.path, err)
}

// lineEnds splits at LF, CR or CRLF. It remembers how much it has searched,
// since a long line arrives in many small pieces.
type lineEnds struct{ searched int }

func (e *lineEnds) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := len(data)
	for _, mark := range []byte("\n\r") {
		if at := bytes.IndexByte(data[e.searched:end], mark); at >= 0 {
			end = e.searched + at
		}
	}
	undecided := end == len(data) || end == len(data)-1 && data[end] == '\r'
	if undecided && !atEOF || len(data) == 0 {
		e.searched = end
		return 0, nil, nil
	}
	e.searched = 0
	if bytes.HasPrefix(data[end:], []byte("\r\n")) {
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}
