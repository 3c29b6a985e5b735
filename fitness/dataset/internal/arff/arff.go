// Package arff reads Weka's tables, dense and sparse.
package arff

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

type reader struct {
	path       string
	reading    network.Reading
	lines      *source.Lines
	attributes []attribute
	// fields is kept from row to row, to spare allocations.
	fields []string
}

// Open reads the declarations. If the text can be opened again, reopen does so.
func Open(text io.Reader, reopen func() (io.ReadCloser, error), path string, reading network.Reading) (records delimited.Records, err error) {
	r := &reader{path: path, reading: reading}
	r.lines, err = source.NewLines(text, path, reading.Encoding)
	if err != nil {
		return records, err
	}
	if err := r.readHeader(); err != nil {
		return records, err
	}
	if reopen != nil && len(r.attributes) > source.MaxValues/source.MaxRows {
		if err := r.countRows(reopen); err != nil {
			return records, err
		}
	}
	for _, a := range r.attributes {
		records.Names, records.Nominal = append(records.Names, a.name), append(records.Nominal, a.nominal)
	}
	records.Next = r.next
	return records, nil
}

// countRows refuses a small sparse file that is too large as a table, before any of it is held.
func (r *reader) countRows(reopen func() (io.ReadCloser, error)) error {
	text, err := reopen()
	if err != nil {
		return err
	}
	defer text.Close()
	again := &reader{path: r.path}
	again.lines, err = source.NewLines(text, r.path, r.reading.Encoding)
	for rows := 0; err == nil; _, err = again.line() {
		if again.lines.Number > r.lines.Number {
			rows++
		}
		if err := source.CheckSize(rows, len(r.attributes)-1); err != nil {
			return again.place(err)
		}
	}
	// Any other fault comes again when the rows are read.
	return nil
}

// line returns the next line that is neither empty nor a comment.
func (r *reader) line() (string, error) {
	for {
		text, err := r.lines.Next()
		text = strings.TrimSpace(text)
		if err != nil || text != "" && text[0] != '%' {
			return text, err
		}
	}
}

func (r *reader) place(err error) error { return fmt.Errorf("%s:%d: %w", r.path, r.lines.Number, err) }

func (r *reader) next(cells []string) (delimited.Row, error) {
	text, err := r.line()
	if err != nil {
		return delimited.Row{}, err
	}
	if strings.HasPrefix(text, "{") {
		cells, err = r.sparse(cells, text[1:])
	} else {
		cells, err = r.dense(cells, text)
	}
	if err != nil {
		return delimited.Row{}, r.place(err)
	}
	return delimited.Row{Line: r.lines.Number, Cells: cells}, nil
}

var errWeight = errors.New("the row has a weight in braces, which is not read; remove the weights")

func (r *reader) dense(cells []string, text string) ([]string, error) {
	fields, err := split(r.fields[:0], text, ",")
	if err == nil && len(fields) == 1 {
		fields, err = split(fields[:0], text, blanks)
	}
	if err != nil {
		return nil, err
	}
	r.fields = fields
	extra := fields[min(len(r.attributes), len(fields)):]
	switch {
	case len(extra) == 1 && strings.HasPrefix(extra[0], "{"):
		return nil, errWeight
	case len(fields) < len(r.attributes) || strings.Join(extra, "") != "":
		return nil, fmt.Errorf("the row has %d values, but %d attributes are declared; correct or remove the line", len(fields), len(r.attributes))
	}
	for i := range r.attributes {
		cells = append(cells, r.attributes[i].cell(fields[i], r.reading))
	}
	return cells, nil
}

// sparse reads "index value, index value}", with indices from 0.
func (r *reader) sparse(cells []string, text string) ([]string, error) {
	fields, err := split(r.fields[:0], text, ",")
	if err != nil {
		return nil, err
	}
	r.fields = fields
	last, closed := strings.CutSuffix(fields[len(fields)-1], "}")
	if strings.HasPrefix(last, "{") {
		return nil, errWeight
	} else if !closed {
		return nil, errors.New("a brace opens the row and is never closed; correct or remove the line")
	}
	fields[len(fields)-1] = strings.TrimSpace(last)
	for i := range r.attributes {
		cells = append(cells, r.attributes[i].zero)
	}
	for _, field := range fields {
		if field == "" {
			continue
		}
		number, value := cutWord(field)
		index, err := strconv.Atoi(number)
		if err != nil || index < 0 || index >= len(cells) || value == "" {
			return nil, fmt.Errorf("%s is not an index from 0 to %d and a value; correct it", cell.Quote(field), len(cells)-1)
		}
		cells[index] = r.attributes[index].cell(value, r.reading)
	}
	return cells, nil
}
