package dataset

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/arrays"
	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// rereader reads data by a schema that exists, instead of working one out.
type rereader struct {
	reading Reading
	schema  *network.Schema
	split   *network.Split
	// scoring needs the target, and drops the rows without one.
	scoring bool
	// usualSheet is the one to take from a workbook that has several.
	usualSheet string
	// keep names the columns for Row.Kept.
	keep []string
	// grouped says that the source has the model's column of groups.
	grouped bool
	dropped int
	notes   notes
}

func newRereader(reading Reading, schema *network.Schema, split *network.Split, scoring bool) *rereader {
	reading.Missing = slices.Concat(reading.Missing, split.Reading.Missing)
	reading.FirstRelease = split.Reading.FirstRelease
	return &rereader{reading: reading, schema: schema, split: split, scoring: scoring}
}

func (r *rereader) open(path string) (input, error) {
	expected := delimited.Expected{Headless: r.headless(), Categories: slices.Clone(r.schema.Classes), Sheet: r.usualSheet}
	for _, column := range r.schema.Columns {
		if column.Kind != network.Unused {
			expected.Names = append(expected.Names, column.Name)
			expected.Categories = append(expected.Categories, column.Categories...)
		}
	}
	options := arrays.Options{Target: r.reading.Target, Shape: r.schema.Shape, Unlabelled: !r.scoring}
	// The name of an array carries over to another archive. That of a file or a column does not.
	array := r.split.Reading.Target
	if options.Target == "" && strings.HasSuffix(path, ".npz") && r.split.Layout.Delimiter == "" && !isPlace(array) && !strings.Contains(array, ".") {
		options.Target = array
	}
	return open(path, r.reading, options, expected)
}

func (r *rereader) targetColumn() network.Column {
	if r.schema.Task == network.Regress {
		return network.Column{Name: r.schema.Target, Kind: network.Number, Unit: r.split.Layout.TargetUnit, Offset: r.schema.TargetOffset}
	}
	return network.Column{Name: r.schema.Target, Kind: network.Category, Categories: r.schema.Classes}
}

// targetParser takes NA and its like for classes if the model has such a class.
func (r *rereader) targetParser(style *cell.Style, sample *cell.Tally) *cell.Parser {
	if slices.ContainsFunc(r.schema.Classes, cell.IsMissing) {
		style = style.Literal()
	}
	parser := style.Parser(r.targetColumn(), sample)
	parser.BareUnit = true
	return parser
}

// collect reads all rows with their targets.
func (r *rereader) collect(in input) (all rows, err error) {
	err = r.each(in, func(row Row) error {
		all.add(row.Raw, r.schema.IsImage())
		all.targets, all.lines = append(all.targets, row.target), append(all.lines, int32(row.line))
		if r.grouped {
			all.groups = append(all.groups, split.Identify(row.group))
		}
		return source.CheckSize(all.len(), len(row.Raw))
	})
	if err != nil {
		return all, err
	}
	recipe := *r.split
	recipe.Reading.Numbers = slices.Concat(recipe.Reading.Numbers, r.reading.Numbers)
	kept, err := soundTargets(in.path(), &all, r.schema, &recipe, &r.notes)
	all.keep(kept)
	return all, err
}

// each visits the rows, and then those of any test set that came with them.
func (r *rereader) each(in input, visit func(Row) error) (err error) {
	visited, path, far := false, in.path(), newFarCells(r.schema)
	counted, finish := guardExposure(path, r.schema, func(row Row) error {
		visited = true
		far.add(row.Raw)
		return visit(row)
	})
	if in.table != nil {
		err = r.eachOfTable(in.table, counted)
	}
	for a := in.array; a != nil && err == nil; a = a.Test {
		path, err = a.Path, r.eachOfArray(a, counted)
	}
	if err == nil {
		err = finish()
	}
	far.note(&r.notes)
	r.notes.dropped(r.dropped)
	switch {
	case err != nil || visited:
		return err
	case r.dropped > 0:
		return errNoTargets(path, r.schema.Target)
	}
	return errNoRows(path)
}

func (r *rereader) eachOfTable(t *delimited.Table, visit func(Row) error) error {
	style, err := cell.NewStyle(r.reading, t.Delimiter(), r.split.Layout)
	if err != nil {
		return err
	}
	sample := func(place int) *cell.Tally { return sampleColumn(t, place, style.IsMissing) }
	names := newIndex(t.Path, nameColumns(t.Names, t.Width))
	kept, err := names.findAll("--keep", r.keep)
	if err != nil {
		return err
	}
	style.Preview(t.Width, sample)
	b, err := r.bind(offer{index: names, named: t.Names != nil, filled: t.Filled, sample: sample})
	if err != nil {
		return err
	}
	for place := range t.Width {
		style.Observe(sample(place))
	}
	columns := slices.Clone(r.schema.Columns)
	for pixel := len(columns); pixel < len(b.places); pixel++ {
		columns = append(columns, network.Column{Name: numbered(b.places[pixel]), Kind: network.Number})
	}
	parsers := make([]*cell.Parser, len(columns))
	for i, place := range b.places {
		if place != absent {
			parsers[i] = style.Parser(columns[i], sample(place))
			parsers[i].BareUnit = true
		}
	}
	var target *cell.Parser
	if r.scoring {
		target = r.targetParser(style, sample(b.target))
	}
	row := Row{Raw: make([]float32, len(columns)), Kept: make([]string, len(kept))}
	group := newIndex(t.Path, nameColumns(t.Names, t.Width)).byName(r.split.Division.Column)
	r.grouped = r.split.Division.By == network.ByGroup && group != absent
	err = t.Each(func(text delimited.Row) (err error) {
		if r.grouped {
			row.group = text.Cells[group]
		}
		if r.scoring && text.Blank() {
			return nil
		} else if r.scoring {
			if row.target, err = r.parseTarget(target, t.Path, text.Line, text.Cells[b.target]); err != nil || isMissing(row.target) {
				return err
			}
		}
		for i, place := range b.places {
			if place == absent {
				row.Raw[i] = float32(math.NaN())
			} else if row.Raw[i], err = parsers[i].Parse(text.Cells[place]); err != nil {
				return errCell(t.Path, text.Line, columns[i].Name, text.Cells[place], err)
			}
		}
		row.line = text.Line
		for i, place := range kept {
			row.Kept[i] = text.Cells[place]
		}
		return visit(row)
	})
	r.notes = append(r.notes, t.Notes...)
	for i, parser := range parsers {
		if parser != nil && parser.Unknown > 0 {
			r.notes.addf("column %q has cells of a category that the model does not know: %d", columns[i].Name, parser.Unknown)
		}
	}
	return err
}

var errUnknownClass = errors.New("is not a class of the training data; correct it, or remove the row")

func (r *rereader) parseTarget(parser *cell.Parser, path string, line int, text string) (float32, error) {
	target, err := parser.Parse(text)
	if err == nil && parser.Unknown > 0 {
		err = errUnknownClass
	}
	if err != nil {
		return 0, errCell(path, line, r.schema.Target, text, err)
	}
	if isMissing(target) {
		r.dropped++
	}
	return target, nil
}

func (r *rereader) eachOfArray(a *arrays.Source, visit func(Row) error) error {
	b, err := r.bindArray(a)
	if err != nil {
		return err
	}
	style, err := cell.NewStyle(Reading{Decimal: "point", Missing: r.reading.Missing, FirstRelease: r.reading.FirstRelease}, "", network.Layout{})
	if err != nil {
		return err
	}
	if a.Classes {
		style = style.Literal()
	}
	target := r.targetParser(style, &cell.Tally{})
	for i, column := range r.schema.Columns {
		if column.Kind == network.Unused {
			b.places[i] = absent
		}
	}
	r.notes = append(r.notes, a.Notes...)
	row := Row{Raw: make([]float32, len(b.places))}
	markers := inputMarkers(r.reading, r.schema)
	return a.Each(func(values arrays.Row) (err error) {
		if r.scoring {
			if row.target, err = r.parseTarget(target, a.Path, values.Line, labelOf(values, b.target)); err != nil || isMissing(row.target) {
				return err
			}
		}
		if err := gather(row.Raw, a, values, b.places, markers, r.schema.Columns); err != nil {
			return err
		}
		row.File, row.line = values.File, values.Line
		return visit(row)
	})
}

func (in input) path() string {
	if in.table != nil {
		return in.table.Path
	}
	return in.array.Path
}
