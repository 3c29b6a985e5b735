package arff

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

type attribute struct {
	name             string
	numeric, nominal bool
	// layout is a date's, as package time has it.
	layout string
	// zero is what a sparse row means by leaving the attribute out.
	zero string
}

func (r *reader) readHeader() error {
	for {
		text, err := r.line()
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("%s: the ARFF file has no @data line; copy or save it again", r.path)
		} else if err != nil {
			return err
		}
		switch keyword, rest := cutWord(text); strings.ToLower(keyword) {
		case "@relation":
		case "@attribute":
			err = r.declare(rest)
		case "@data":
			if len(r.attributes) > 0 {
				return nil
			}
			err = errors.New("no @attribute comes before @data; declare the columns")
		default:
			err = fmt.Errorf("%s stands where ARFF has @relation, @attribute or @data; correct it, or put %% before the line", cell.Quote(keyword))
		}
		if err != nil {
			return r.place(err)
		}
	}
}

// javaLayout turns the letters of Java's SimpleDateFormat into those of package time.
var javaLayout = strings.NewReplacer("'", "", "yyyy", "2006", "yy", "06", "MMMM", "January", "MMM", "Jan", "MM", "1", "M", "1",
	"dd", "2", "d", "2", "HH", "15", "H", "15", "hh", "3", "h", "3", "mm", "04", "ss", "05", ".SSS", "", "a", "PM",
	"EEEE", "Monday", "EEE", "Mon", "XXX", "Z07:00", "Z", "Z0700")

func (r *reader) declare(text string) error {
	name, rest := cutWord(text)
	kind, detail := cutWord(rest)
	a := attribute{name: unquote(name)}
	kind = strings.ToLower(kind)
	switch {
	case strings.HasPrefix(rest, "{"):
		values, err := split(nil, rest[1:], ",}")
		if err != nil {
			return err
		}
		a.nominal, a.zero = true, unquote(values[0])
	case kind == "numeric", kind == "real", kind == "integer":
		a.numeric, a.zero = true, "0"
	case kind == "date":
		pattern, _ := cutWord(detail)
		a.layout, a.zero = javaLayout.Replace(unquote(pattern)), "1970-01-01"
	case kind == "relational":
		return fmt.Errorf("the attribute %s is relational, which is not read; give each of its values a column", cell.Quote(a.name))
	case kind != "string":
		return fmt.Errorf("the attribute %s has the type %s; use numeric, string, date or a list in braces", cell.Quote(a.name), cell.Quote(kind))
	}
	r.attributes = append(r.attributes, a)
	return source.CheckSize(1, len(r.attributes)-1)
}

// cell writes a value as a CSV file would have it.
func (a *attribute) cell(field string, reading network.Reading) string {
	text := unquote(field)
	if a.numeric && cell.IsNumber(text) {
		return delimited.Number(text, reading)
	}
	if a.layout != "" {
		if moment, err := time.ParseInLocation(a.layout, text, time.UTC); err == nil {
			return delimited.Moment(moment)
		}
	}
	return text
}
