// Package parquet reads a Parquet file as the rows of text that a CSV file of it would have.
package parquet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

// rowNumbers is what pandas calls an index that has no name.
var rowNumbers = regexp.MustCompile(`^__index_level_\d+__$`)

// Open reads the schema, and checks the file against the limits.
func Open(content *io.SectionReader, path string, reading network.Reading) (records delimited.Records, err error) {
	defer explain(path, &err)
	// Every column has a buffer, and reads of whole pages go around it.
	const bufferSize = 512
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(bufferSize))
	if err != nil {
		return records, damaged(err)
	}
	r := &reader{path: path, rows: file.NumRows()}
	records = delimited.Records{Names: []string{}, Next: r.next}
	var read []*parquet.Column
	for _, field := range indexFirst(file, fields(file.Root())) {
		name := strings.Join(field.Path(), ".")
		switch {
		case !field.Leaf() || field.MaxRepetitionLevel() > 0:
			records.Notes = append(records.Notes, fmt.Sprintf("column %s holds lists, which are not read; give each item a column to use them", cell.Quote(name)))
			r.columns = append(r.columns, column{})
		case rowNumbers.MatchString(name) && isPlainInteger(field.Type()):
			continue
		default:
			read = append(read, field)
			r.columns = append(r.columns, column{leaf: field, format: formatOf(field.Type(), reading)})
		}
		records.Names = append(records.Names, name)
	}
	if err := source.CheckSize(int(min(r.rows, source.MaxRows+1)), len(r.columns)-1); err != nil {
		return records, err
	}
	return records, checkPages(file, read)
}

// fields lists the columns, with those of a group in its place. A list or a map counts as one.
func fields(group *parquet.Column) (all []*parquet.Column) {
	for _, field := range group.Columns() {
		if members := field.Columns(); field.Leaf() || field.Repeated() || len(members) == 1 && members[0].Repeated() {
			all = append(all, field)
		} else {
			all = append(all, fields(field)...)
		}
	}
	return all
}

// indexFirst moves the columns of a pandas index from the end to where a CSV file has them.
func indexFirst(file *parquet.File, columns []*parquet.Column) []*parquet.Column {
	var frame struct {
		Index []any `json:"index_columns"`
	}
	text, _ := file.Lookup("pandas")
	// Without such a record there is no index.
	_ = json.Unmarshal([]byte(text), &frame)
	inIndex := map[string]bool{}
	for _, name := range frame.Index {
		inIndex[fmt.Sprint(name)] = true
	}
	start := len(columns)
	for start > 0 && inIndex[columns[start-1].Name()] {
		start--
	}
	return slices.Concat(columns[start:], columns[:start])
}

func damaged(cause any) error {
	return fmt.Errorf("the Parquet file is truncated or damaged (%v); copy or save it again", cause)
}

// explain puts the path before an error. It also makes one of a panic, which is
// how the library meets some damage.
func explain(path string, err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(cause)
	}
	if *err != nil && !errors.Is(*err, io.EOF) {
		*err = source.Wrap(path, *err)
	}
}

type reader struct {
	path      string
	columns   []column
	row, rows int64
}

func (r *reader) next(cells []string) (_ delimited.Row, err error) {
	defer explain(r.path, &err)
	if r.row >= r.rows {
		return delimited.Row{}, io.EOF
	}
	r.row++
	for i := range r.columns {
		text, err := r.columns[i].next()
		if err != nil {
			return delimited.Row{}, damaged(err)
		}
		cells = append(cells, text)
	}
	return delimited.Row{Line: int(r.row), Cells: cells}, nil
}

// column reads a leaf's values in order. Without a leaf, its cells are empty.
type column struct {
	leaf   *parquet.Column
	format func(parquet.Value) string
	pages  parquet.Pages
	page   parquet.Page
	values parquet.ValueReader
	// ready is the part of buffer that has not been returned yet.
	buffer, ready []parquet.Value
}

func (c *column) next() (string, error) {
	if c.leaf == nil {
		return "", nil
	}
	for len(c.ready) == 0 {
		if err := c.fill(); err != nil {
			return "", err
		}
	}
	value := c.ready[0]
	c.ready = c.ready[1:]
	if value.IsNull() {
		return "", nil
	}
	return c.format(value), nil
}

// fill reads some values of the page, or else turns to the next.
func (c *column) fill() (err error) {
	const batch = 32
	if c.pages == nil {
		c.pages, c.buffer = c.leaf.Pages(), make([]parquet.Value, batch)
	} else {
		n, err := c.values.ReadValues(c.buffer)
		c.ready = c.buffer[:n]
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		} else if n > 0 {
			return nil
		}
		parquet.Release(c.page)
	}
	c.page, err = c.pages.ReadPage()
	if err == nil {
		c.values = c.page.Values()
	}
	return err
}
