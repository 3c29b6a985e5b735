package columns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// Row is a row read for a model. It is valid until the visit returns.
type Row struct {
	// Raw is as network.Schema describes it.
	Raw []float32
	// File is the image that the row came from, if it came from one.
	File string
	// Start is the line or the step at which a window starts, and otherwise 0.
	Start int
	// Kept holds the text of the columns that were asked for.
	Kept   []string
	target float32
	line   int
	// group is the cell that says whose row it is.
	group string
}

// Reader reads data by a schema that exists, instead of working one out.
type Reader struct {
	// Keep names the columns for Row.Kept.
	Keep  []string
	Notes Notes

	reading network.Reading
	schema  *network.Schema
	recipe  *network.Split
	style   *cell.Style
	// scoring needs the target, and drops the rows without one.
	scoring bool
	// usualSheet is the one to take from a workbook that has several.
	usualSheet string
	// grouped says that the source has the model's column of groups.
	grouped bool
	dropped int
}

// NewReader reads for a model, to score it or only to predict.
func NewReader(reading network.Reading, schema *network.Schema, recipe *network.Split, scoring bool) *Reader {
	reading.Missing = slices.Concat(reading.Missing, recipe.Reading.Missing)
	reading.FirstRelease = recipe.Reading.FirstRelease
	reading.Signal, reading.Window, reading.Hop = schema.IsSignal(), recipe.Reading.Window, cmp.Or(reading.Hop, recipe.Reading.Hop)
	if reading.Window == 0 && reading.Hop > 0 && schema.IsSignal() {
		reading.Window = schema.Steps() // A model of clips can listen along a recording, as its C does.
	}
	reading.Hop = min(max(reading.Hop, 0), reading.Window)
	reading.Channels = cmp.Or(reading.Channels, recipe.Reading.Channels)
	if scoring {
		reading.Names = cmp.Or(reading.Names, recipe.Reading.Names)
	}
	return &Reader{reading: reading, schema: schema, recipe: recipe, scoring: scoring}
}

// Open opens a source, with the model's names and categories to tell its header by.
func (r *Reader) Open(path string) (*input.Source, error) {
	expected := delimited.Expected{Headless: r.headless(), Categories: slices.Clone(r.schema.Classes), Sheet: r.usualSheet}
	for _, column := range r.schema.Columns {
		if column.Kind != network.Unused {
			expected.Names = append(expected.Names, column.Name)
			expected.Categories = append(expected.Categories, column.Categories...)
		}
	}
	for i := 0; i < len(r.schema.Channels) && (r.reading.Window > 0 || r.recipe.Layout.Recordings); i++ {
		expected.Names = append(expected.Names, r.schema.Channels[i].Name)
	}
	options := arrays.Options{Target: r.reading.Target, Shape: r.schema.Shape, Unlabelled: !r.scoring}
	// The name of an array carries over to another archive. That of a file or a column does not.
	array := r.recipe.Reading.Target
	if options.Target == "" && strings.HasSuffix(path, ".npz") && r.recipe.Layout.Delimiter == "" && !input.IsPlace(array) && !strings.Contains(array, ".") {
		options.Target = array
	}
	return input.Open(path, r.reading, options, expected)
}

// Collect reads all rows with their targets.
func (r *Reader) Collect(src *input.Source) (*Table, error) {
	t := &Table{Path: src.Path, Schema: *r.schema, Recipe: *r.recipe}
	t.store.hop = hopOf(r.reading) * r.schema.Shape.Channels
	t.Recipe.Reading.Numbers = slices.Concat(t.Recipe.Reading.Numbers, r.reading.Numbers)
	err := r.Each(src, func(row Row) error {
		t.add(row.Raw, holdsPixels(r.schema))
		t.Targets, t.lines = append(t.Targets, row.target), append(t.lines, int32(row.line))
		if r.grouped {
			t.groups = append(t.groups, split.Identify(row.group))
		}
		return source.CheckSize(t.Len(), len(row.Raw))
	})
	t.Notes = r.Notes
	if err != nil {
		return t, err
	}
	return t, t.dropJunkTargets()
}

// Each visits the rows, and then those of any test set that came with them.
func (r *Reader) Each(src *input.Source, visit func(Row) error) (err error) {
	if len(r.Keep) > 0 && r.reading.Window > 0 {
		return fmt.Errorf("%s: --keep copies the cells of a row, and a window has many; leave it out, and find each window by its line under start", src.Path)
	}
	if len(r.Keep) > 0 && (src.Table == nil || r.schema.IsSignal()) {
		return fmt.Errorf("%s: --keep copies the cells of a table, and this holds arrays or images, or signals; leave it out, as the predictions are in the rows' order", src.Path)
	}
	visited, far := false, newFarCells(r.schema)
	counted, finish := guardExposure(src.Path, newExposure(r.schema, &r.recipe.Layout), func(row Row) error {
		visited = true
		far.add(row.Raw)
		return visit(row)
	})
	for part := src; part != nil && err == nil; part = part.Test {
		err = r.eachOf(part, counted)
	}
	if err == nil {
		err = finish()
	}
	far.note(&r.Notes)
	r.Notes.dropped(r.dropped)
	if err != nil || visited {
		return err
	}
	return errEmpty(src.Path, r.schema.Target, r.dropped)
}
