package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"

	"github.com/coppice/coppice/network"
)

// Row is a row read for a model. It is valid until the visit returns.
type Row struct {
	// Raw is as network.Schema describes it.
	Raw []float32
	// File is the image that the row came from, if it came from one.
	File string
	// Kept holds the text of the columns that ScanKeeping was asked for.
	Kept   []string
	target float32
	line   int
	// group is the cell that says whose row it is, or empty.
	group string
}

// Scan streams the rows of any source as a model reads them, and returns notes
// on how that went. It needs no target, and drops no row. An error from visit
// is returned as it is.
func Scan(path string, reading Reading, schema *network.Schema, split *network.Split, visit func(Row) error) ([]string, error) {
	return ScanKeeping(nil, path, reading, schema, split, visit)
}

// ScanKeeping is Scan that also passes on some columns of a table, by name or by number from 1, as they are written.
func ScanKeeping(columns []string, path string, reading Reading, schema *network.Schema, split *network.Split, visit func(Row) error) ([]string, error) {
	r := newRereader(reading, schema, split, false)
	r.keep = columns
	in, err := r.open(path)
	if err != nil {
		return nil, err
	}
	defer in.close()
	if len(columns) > 0 && in.table == nil {
		return nil, fmt.Errorf("%s: --keep copies the cells of a table, and this holds arrays or images; leave it out, as the predictions are in the rows' order", path)
	}
	err = r.each(in, visit)
	return r.notes.shortened(), err
}

// Encode reads all rows of a source that have a target, in their order, and
// encodes them by a model's schema. It also returns notes on how that went.
func Encode(path string, reading Reading, schema *network.Schema, split *network.Split) (Part, []string, error) {
	r := newRereader(reading, schema, split, true)
	in, err := r.open(path)
	if err != nil {
		return Part{}, nil, err
	}
	defer in.close()
	all, err := r.collect(in)
	if err != nil {
		return Part{}, nil, err
	}
	order := sequence[int32](all.len())
	part := newTiler(schema, schema).part(&all, order)
	part.Groups = all.units(order, split.Division)
	return part, r.notes.shortened(), nil
}

// Resplit divides data as a model's recipe did, and refuses any other data.
// What reading sets replaces the recipe's, for data that was moved or saved anew.
func Resplit(path string, reading Reading, split *network.Split) (*Data, error) {
	if split.DataHash == "" {
		return nil, errors.New("the model does not record how its data was split; use --split all")
	}
	recorded := split.Reading
	reading.Target, reading.Task, reading.Shape = cmp.Or(reading.Target, recorded.Target), recorded.Task, recorded.Shape
	reading.Categories, reading.Numbers = recorded.Categories, recorded.Numbers
	reading.Group, reading.Order = recorded.Group, recorded.Order
	reading.FirstRelease = recorded.FirstRelease
	reading.Missing = append(reading.Missing, recorded.Missing...)
	if reading.Ignore == nil {
		reading.Ignore = recorded.Ignore
	}
	given := maps.Collect(reading.Apart)
	for flag, source := range recorded.Apart {
		now := given[flag]
		if *now == "" && !IsBuiltIn(*source) {
			*now = filepath.Join(path, "..", filepath.FromSlash(*source))
			if _, err := os.Stat(*now); err != nil {
				return nil, fmt.Errorf("the model's %s set is not at %s; give its place with --%[1]s", flag, *now)
			}
		}
		*now = cmp.Or(*now, *source)
	}

	asRecorded := reading
	asRecorded.Delimiter, asRecorded.Header = cmp.Or(reading.Delimiter, recorded.Delimiter), cmp.Or(reading.Header, recorded.Header)
	asRecorded.Decimal, asRecorded.Dates = cmp.Or(reading.Decimal, recorded.Decimal), cmp.Or(reading.Dates, recorded.Dates)
	asRecorded.Encoding, asRecorded.Skip = cmp.Or(reading.Encoding, recorded.Encoding), cmp.Or(reading.Skip, recorded.Skip)
	asRecorded.Sheet = cmp.Or(reading.Sheet, recorded.Sheet)
	set, err := Read(path, asRecorded)
	if (err != nil || set.recipe.DataHash != split.DataHash) && !reflect.DeepEqual(reading, asRecorded) {
		// The flags that suited the original may not suit this copy.
		set, err = Read(path, reading)
	}
	if err != nil {
		return nil, err
	}
	if set.recipe.DataHash != split.DataHash {
		return nil, fmt.Errorf("%s: this is not the data that the model was split from (its content differs), so it has no test rows of the model's; use --split all to score every row", set.path)
	}
	return set.Split(split.Seed)
}
