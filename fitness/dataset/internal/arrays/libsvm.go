package arrays

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

type entry struct {
	index int
	value float32
}

// openLIBSVM makes a first pass for the width, so that a file too large to hold
// densely is refused before any of it is held.
func openLIBSVM(path string, options Options) (*Source, error) {
	s := &Source{Path: path, Sparse: true}
	rows := 0
	err := eachSparse(path, options.Encoding, func(line int, label string, entries []entry) error {
		rows++
		s.Labelled = s.Labelled || label != ""
		for _, e := range entries {
			s.Width, s.ZeroBased = max(s.Width, e.index), s.ZeroBased || e.index == 0
		}
		if err := source.CheckSize(rows, s.Width); err != nil {
			return fmt.Errorf("%s:%d: %w", path, line, err)
		}
		return nil
	})
	first := 1
	if s.ZeroBased {
		first, s.Width = 0, s.Width+1
	}
	s.Each = func(visit func(Row) error) error {
		values := make([]float32, s.Width)
		return eachSparse(path, options.Encoding, func(line int, label string, entries []entry) error {
			clear(values)
			for _, e := range entries {
				if e.index < first || e.index-first >= len(values) {
					return fmt.Errorf("%s:%d: the file changed while it was read; try again", path, line)
				}
				values[e.index-first] = e.value
			}
			return visit(Row{Line: line, Values: values, Label: label})
		})
	}
	return s, err
}

func eachSparse(path, encoding string, visit func(line int, label string, entries []entry) error) error {
	file, err := source.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, err := source.NewLines(file, path, encoding)
	var entries []entry
	for err == nil {
		var text, label string
		if text, err = lines.Next(); errors.Is(err, io.EOF) {
			return nil
		}
		if text, _, _ = strings.Cut(text, "#"); strings.TrimSpace(text) == "" {
			continue
		}
		if label, entries, err = parseSparse(text, entries[:0]); err != nil {
			return fmt.Errorf("%s:%d: %w", path, lines.Number, err)
		}
		err = visit(lines.Number, label, entries)
	}
	return err
}

// parseSparse reads a line of the form "label index:value index:value ...".
func parseSparse(text string, entries []entry) (label string, _ []entry, err error) {
	for field := range strings.FieldsSeq(text) {
		name, number, isPair := strings.Cut(field, ":")
		if !isPair && label == "" && len(entries) == 0 {
			if label = field; strings.Contains(label, ",") {
				return "", nil, fmt.Errorf("%s is several labels; give each row one", cell.Quote(label))
			}
			continue
		}
		if name == "qid" {
			continue
		}
		index, indexErr := strconv.ParseUint(name, 10, 31)
		value, valueErr := strconv.ParseFloat(number, 64)
		switch {
		case math.Abs(value) > math.MaxFloat32:
			return "", nil, fmt.Errorf("%s is infinite or too large; correct it", cell.Quote(field))
		case indexErr != nil || valueErr != nil:
			return "", nil, fmt.Errorf("%s is not of the LIBSVM form index:number; correct it", cell.Quote(field))
		case len(entries) > 0 && int(index) <= entries[len(entries)-1].index:
			return "", nil, fmt.Errorf("%s is out of order; a LIBSVM line has rising indices", cell.Quote(field))
		}
		entries = append(entries, entry{int(index), float32(value)})
	}
	return label, entries, nil
}
