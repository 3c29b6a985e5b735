package columns

import (
	"errors"
	"fmt"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/network"
)

func (r *Reader) eachOf(src *input.Source, visit func(Row) error) (err error) {
	if r.schema.IsSignal() {
		s := signals{reading: r.reading, model: r.schema, layout: &r.recipe.Layout, scoring: r.scoring, notes: &r.Notes}
		src, err = s.open(src)
	} else if holdsSignals(src, r.reading) {
		err = fmt.Errorf("%s holds signals, but the model was not trained on any; give it data like its own", src.Path)
	}
	if err != nil {
		return err
	}
	kept, err := src.FindAll("--keep", r.Keep)
	if err != nil {
		return err
	}
	r.style, err = src.Style(r.reading, r.recipe.Layout)
	if err != nil {
		return err
	}
	b, err := r.bind(src)
	if err != nil {
		return err
	}
	numbers := newGatherer(src.Path, b.places, r.reading, r.schema)
	for i, column := range r.schema.Columns {
		if column.Kind == network.Unused {
			b.places[i] = input.Absent
		}
	}
	read, sample, style := numbers.gather, &cell.Tally{}, r.style
	var parsers []*cell.Parser
	if src.Table != nil {
		read, parsers = r.textReader(src, b.places)
		sample = src.Sample(b.target, style.IsMissing)
	} else if src.Array.Classes {
		style = style.Literal()
	}
	target, group := r.targetParser(style, sample), src.ByName(r.recipe.Division.Column)
	if src.Signals != nil && slices.Contains(src.Signals.GroupNames, r.recipe.Division.Column) {
		group = len(src.Names) + slices.Index(src.Signals.GroupNames, r.recipe.Division.Column)
	}
	r.grouped = r.recipe.Division.By == network.ByGroup && group != input.Absent
	row := Row{Raw: make([]float32, len(b.places)), Kept: make([]string, len(kept))}
	err = src.EachAhead(func(in input.Row) (err error) {
		if r.scoring && in.Blank {
			return nil
		} else if r.scoring {
			row.target, err = r.parseTarget(target, src.Path, in.Line, in.Text(b.target))
			if err != nil || IsMissing(row.target) {
				return err
			}
		}
		if err := read(row.Raw, in); err != nil {
			return err
		}
		row.File, row.line, row.group = in.File, in.Line, in.Text(group)
		if r.reading.Window > 0 {
			row.Start = in.Line
		}
		for i, place := range kept {
			row.Kept[i] = in.Cells[place]
		}
		return visit(row)
	})
	r.Notes = append(r.Notes, src.Notes()...)
	for i, parser := range parsers {
		if parser.Unknown > 0 {
			r.Notes.Addf("column %q has cells of a category that the model does not know: %d", r.schema.Columns[i].Name, parser.Unknown)
		}
	}
	return err
}

// textReader returns what parses a table's cells into a raw row, and the parser of each.
func (r *Reader) textReader(src *input.Source, places []int) (read func(raw []float32, row input.Row) error, parsers []*cell.Parser) {
	for place := range src.Names {
		r.style.Observe(src.Sample(place, r.style.IsMissing))
	}
	columns := slices.Clone(r.schema.Columns)
	for i, place := range places {
		if i == len(columns) {
			columns = append(columns, network.Column{Name: input.Numbered(place), Kind: network.Number})
		}
		parsers = append(parsers, r.style.Parser(columns[i], src.Sample(place, r.style.IsMissing)))
		parsers[i].BareUnit = true
	}
	// A column that is absent gives empty cells, which are missing.
	return func(raw []float32, row input.Row) (err error) {
		for i, place := range places {
			raw[i], err = parsers[i].Parse(row.Text(place))
			if err != nil {
				return errCell(src.Path, row.Line, columns[i].Name, row.Text(place), err)
			}
		}
		return nil
	}, parsers
}

// targetParser takes NA and its like for classes if the model has such a class.
func (r *Reader) targetParser(style *cell.Style, sample *cell.Tally) *cell.Parser {
	if slices.ContainsFunc(r.schema.Classes, cell.IsMissing) {
		style = style.Literal()
	}
	target := network.Column{Kind: network.Category, Categories: r.schema.Classes}
	if r.schema.Task == network.Regress {
		target = network.Column{Kind: network.Number, Unit: r.recipe.Layout.TargetUnit, Offset: r.schema.TargetOffset}
	}
	parser := style.Parser(target, sample)
	parser.BareUnit = true
	return parser
}

var errUnknownClass = errors.New("is not a class of the training data; correct it, or remove the row")

func (r *Reader) parseTarget(parser *cell.Parser, path string, line int, text string) (float32, error) {
	target, err := parser.Parse(text)
	if err == nil && parser.Unknown > 0 {
		err = errUnknownClass
	}
	if err != nil {
		return 0, errCell(path, line, r.schema.Target, text, err)
	}
	if IsMissing(target) {
		r.dropped++
	}
	return target, nil
}
