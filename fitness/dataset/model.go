package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/columns"
	"github.com/coppice/coppice/fitness/dataset/internal/encode"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// Row is a row read for a model: its Raw values, the File of an image, and the text of the columns Kept.
type Row = columns.Row

// Scan streams the rows of any source as a model reads them, and returns notes
// on how that went. It needs no target, and drops no row. Columns of a table to keep
// are given by name or by number from 1. An error from visit is returned as it is.
func Scan(path string, reading Reading, schema *network.Schema, recipe *network.Split, visit func(Row) error, keep ...string) ([]string, error) {
	r := columns.NewReader(reading, schema, recipe, false)
	r.Keep = keep
	src, err := r.Open(path)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	err = r.Each(src, visit)
	return r.Notes.Shortened(), err
}

// Encode reads all rows of a source that have a target, in their order, and
// encodes them by a model's schema. It also returns notes on how that went.
func Encode(path string, reading Reading, schema *network.Schema, recipe *network.Split) (Part, []string, error) {
	r := columns.NewReader(reading, schema, recipe, true)
	src, err := r.Open(path)
	if err != nil {
		return Part{}, nil, err
	}
	defer src.Close()
	all, err := r.Collect(src)
	if err != nil {
		return Part{}, nil, err
	}
	order := split.Sequence[int32](all.Len())
	return Part{Rows: len(order), Tiles: encode.Of(schema).Tiles(&all.Rows, order, split.Test), Groups: all.Units(order)}, all.Notes.Shortened(), nil
}

// ErrSetApart is wrapped by Resplit's error if the data is the model's own, but one of its separate sets is gone or differs.
var ErrSetApart = errors.New("the model was trained on these rows, so only its test rows can score it fairly")

// Resplit divides data as a model's recipe did, and refuses any other data.
// What reading sets replaces the recipe's, for data that was moved or saved anew.
func Resplit(path string, given Reading, recipe *network.Split) (*Data, error) {
	if recipe.DataHash == "" {
		return nil, errors.New("the model does not record how its data was split; use --split all")
	}
	recorded := recipe.Reading
	for _, source := range recorded.Apart {
		if !IsBuiltIn(*source) {
			*source = filepath.Join(path, "..", filepath.FromSlash(*source))
		}
	}
	reading := given.Over(recorded)
	reading.Missing = slices.Concat(given.Missing, recorded.Missing)
	var gone error
	for flag, source := range reading.Apart {
		if _, err := os.Stat(*source); err != nil && !IsBuiltIn(*source) {
			gone = fmt.Errorf("the model's %s set is not at %s; give its place with --split test --%[1]s", flag, *source)
			*source = path // With a stand-in, the main rows are still read as they were.
		}
	}
	set, err := Read(path, reading)
	// The flags that suited the original may not suit this copy.
	ofCopy := reading
	ofCopy.Delimiter, ofCopy.Header, ofCopy.Skip, ofCopy.Sheet = given.Delimiter, given.Header, given.Skip, given.Sheet
	ofCopy.Decimal, ofCopy.Dates, ofCopy.Encoding = given.Decimal, given.Dates, given.Encoding
	if (err != nil || set.main.Recipe.DataHash != recipe.DataHash) && !reflect.DeepEqual(reading, ofCopy) {
		set, err = Read(path, ofCopy)
	}
	own := err == nil && recipe.MainHash != "" && set.main.Recipe.MainHash == recipe.MainHash
	switch {
	case own && gone != nil:
		return nil, fmt.Errorf("%s: %w; %w", path, ErrSetApart, gone)
	case gone != nil || err != nil:
		return nil, cmp.Or(gone, err)
	case own && set.main.Recipe.DataHash != recipe.DataHash:
		return nil, fmt.Errorf("%s: %w; the targets or a separate set have changed since, so give a set that it has not seen as DATA", path, ErrSetApart)
	case set.main.Recipe.DataHash != recipe.DataHash:
		return nil, fmt.Errorf("%s: this is not the data that the model was split from (its content differs), so it has no test rows of the model's; use --split all to score every row", set.main.Path)
	}
	return set.Split(recipe.Seed)
}
