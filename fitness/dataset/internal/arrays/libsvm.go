package arrays

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

type entry struct {
	index int
	value float64
}

// mostUnused is how many columns that no row uses are held all the same, so that
// an ordinary file keeps the columns of its dense copy.
const mostUnused = 1000

// openLIBSVM makes a first pass for the columns, so that a file too large to hold
// densely is refused before any of it is held.
func openLIBSVM(path string, options Options) (*Source, error) {
	s := &Source{Path: path, Sparse: true}
	rows, placeOf := 0, map[int]int{}
	err := eachSparse(path, options.Encoding, func(line int, label string, entries []entry) error {
		rows++
		s.Labelled = s.Labelled || label != ""
		for _, e := range entries {
			placeOf[e.index] = 0
		}
		if err := source.CheckSize(rows, len(placeOf)); err != nil {
			return fmt.Errorf("%s:%d: %w", path, line, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := s.chooseIndices(slices.Sorted(maps.Keys(placeOf)), rows, options); err != nil {
		return nil, source.Wrap(path, err)
	}
	for place, index := range s.Indices {
		placeOf[index] = place
	}
	s.Each = func(visit func(Row) error) error {
		values := make([]float64, s.Width)
		return eachSparse(path, options.Encoding, func(line int, label string, entries []entry) error {
			clear(values)
			for _, e := range entries {
				place, known := placeOf[e.index]
				if !known {
					return fmt.Errorf("%s:%d: the file changed while it was read; try again", path, line)
				}
				values[place] = e.value
			}
			return visit(Row{Line: line, Values: values, Label: label})
		})
	}
	return s, nil
}

// chooseIndices gives the source every column up to the last that is used, or the used ones alone.
func (s *Source) chooseIndices(used []int, rows int, options Options) error {
	if len(used) == 0 {
		return nil
	}
	first := min(used[0], 1)
	s.ZeroBased, s.Width = first == 0, used[len(used)-1]-first+1
	unused := s.Width - len(used)
	if unused > mostUnused && !options.FirstRelease && options.Shape.Len() == 0 {
		s.Indices, s.Gaps, s.Width = used, true, len(used)
		if options.Training {
			s.notef("indices that no row uses, left out: %d", unused)
		}
		return nil
	}
	if err := source.CheckSize(rows, s.Width); err != nil {
		return err
	}
	for place := range s.Width {
		s.Indices = append(s.Indices, first+place)
	}
	return nil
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
		text, err = lines.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		text, _, _ = strings.Cut(text, "#")
		if strings.TrimSpace(text) == "" {
			continue
		}
		label, entries, err = parseSparse(text, entries[:0])
		if err != nil {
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
			label = field
			if strings.Contains(label, ",") {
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
		entries = append(entries, entry{int(index), value})
	}
	return label, entries, nil
}
