package dataset

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/columns"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
)

// BuiltInPrefix before the name of a data set means that set, whatever files there are.
const BuiltInPrefix = input.BuiltInPrefix

// IsBuiltIn reports whether path is the name of a data set instead. A file or a folder of that name comes first.
func IsBuiltIn(path string) bool { return input.IsBuiltIn(path) }

// Name is the short name of the data: wine for tables/wine.csv.gz.
func Name(path string) string { return input.Name(path) }

// Load reads a file, a folder or a built-in set ("" is digits), and splits it.
func Load(path string, reading Reading, seed uint64) (*Data, error) {
	set, err := Read(path, reading)
	if err != nil {
		return nil, err
	}
	defer releaseMemory(set.main.Values())
	return set.Split(seed)
}

// Read reads a file, a folder or a built-in set ("" is digits).
func Read(path string, reading Reading) (*Set, error) {
	shape, err := checkReading(reading)
	if err != nil {
		return nil, err
	}
	named := slices.Concat([]string{reading.Target, reading.Group, reading.Order}, reading.Ignore, reading.Categories, reading.Numbers)
	expected := delimited.Expected{Names: slices.DeleteFunc(named, func(name string) bool { return !columns.NamesColumn(name) || input.IsPlace(name) })}
	src, err := input.Open(path, reading, arrays.Options{Target: reading.Target, Shape: shape, Training: true}, expected)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	s := &Set{name: Name(path), builtIn: IsBuiltIn(path)}
	if err := s.read(src, reading, shape); err != nil {
		return nil, err
	}
	for _, source := range s.main.Recipe.Reading.Apart {
		if !IsBuiltIn(*source) {
			*source = relativeTo(path, *source)
		}
	}
	if src.Table == nil && filepath.IsAbs(reading.Target) {
		s.main.Recipe.Reading.Target = relativeTo(path, reading.Target)
	}
	releaseMemory(s.main.Values())
	return s, nil
}

// FromRows makes a set of rows in memory, which it copies. NaN is a missing
// value. Names are the columns' and may be nil. Of the reading, Task, Shape,
// Ignore, Numbers, Group and Order apply; targets that are strings are always classes.
func FromRows[Value float32 | float64, Target string | int | float32 | float64](
	name string, names []string, inputs [][]Value, targets []Target, reading Reading,
) (*Set, error) {
	shape, err := checkReading(reading)
	if err != nil {
		return nil, err
	}
	if len(targets) != len(inputs) {
		return nil, fmt.Errorf("%s: %d rows have %d targets; give one for each", name, len(inputs), len(targets))
	}
	labels := make([]string, len(targets))
	for i, target := range targets {
		labels[i] = fmt.Sprint(target)
	}
	array := arrays.InMemory(name, inputs, labels)
	if names != nil && len(names) != array.Width {
		return nil, fmt.Errorf("%s: %d columns have %d names; give one for each, or none", name, array.Width, len(names))
	}
	array.Names = names
	_, array.Classes = any(targets).([]string)
	s := &Set{name: name}
	if err := s.read(input.OfArray(array, shape), reading, shape); err != nil {
		return nil, err
	}
	return s, nil
}

// relativeTo keeps a path useful on another machine, and the user's folders out of a model.
func relativeTo(data, path string) string {
	data, dataErr := filepath.Abs(data)
	absolute, pathErr := filepath.Abs(path)
	relative, err := filepath.Rel(filepath.Dir(data), absolute)
	if dataErr != nil || pathErr != nil || err != nil {
		return filepath.Base(path)
	}
	return filepath.ToSlash(relative)
}

// releaseMemory ends a stage of loading large data. Left alone, the collector
// would let the garbage grow as large as the raw rows and the tiles together.
func releaseMemory(values int) {
	const large = 4 << 20
	if values > large {
		debug.FreeOSMemory()
	}
}
