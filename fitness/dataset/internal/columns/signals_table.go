package columns

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/signal"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

// sampler reads the samples of a table, in which a row is a whole signal or else one step.
type sampler struct {
	*signals
	src   *input.Source
	style *cell.Style
	// index has the model's names for a source with no header.
	index input.Index
	// These are places. A change in any of the groups ends a recording.
	target, clock   int
	samples, groups []int
}

func (s *signals) newSampler(src *input.Source, whole bool) (t *sampler, err error) {
	t = &sampler{signals: s, src: src, index: src.Index, target: input.Absent, clock: input.Absent}
	t.style, err = src.Style(s.reading, *s.layout)
	if err != nil {
		return nil, err
	}
	for place := range src.Names {
		t.style.Observe(t.sample(place))
	}
	if s.model != nil {
		err = t.bind(whole)
	} else {
		err = t.choose(whole)
	}
	if err == nil && len(t.samples) == 0 {
		err = fmt.Errorf("%s: no column holds samples; ignore fewer, or name one with --numbers", src.Path)
	}
	return t, err
}

func (t *sampler) sample(place int) *cell.Tally { return t.src.Sample(place, t.style.IsMissing) }

// head returns the distinct numbers or dates in a column's first rows, in their order.
func (t *sampler) head(place int) (values []float64) {
	cells, read := t.sample(place), lenient(t.style, t.sample(place))
	if kind, _ := cell.Infer(cells); kind == network.Number || kind == network.Date {
		for _, entry := range cells.Entries {
			values = append(values, read(entry.Text))
		}
	}
	return slices.DeleteFunc(values, math.IsNaN)
}

// role is what a column is to a signal.
type role int

const (
	samples role = iota
	times
	groups
	other
)

// roleOf goes by a column's name and first cells. In a row that is a whole signal, names such as t17 are those of samples.
func (t *sampler) roleOf(place int, whole bool) role {
	const fewestRows = 100
	name, cells, values := t.src.Names[place], t.sample(place), t.head(place)
	falls := 0
	for i := 1; i < len(values); i++ {
		falls += max(cmp.Compare(values[i-1], values[i]), 0)
	}
	// What only ever rises is a time or a row's number, under any name.
	counts := falls == 0 && len(values) >= fewestRows && len(values) == cells.Cells()
	switch kind, _ := cell.Infer(cells); {
	case kind == network.Date, kind == network.Number && !whole && (counts || split.NamesTime(name) && 5*falls < len(values)):
		return times
	case delimited.NamesTarget(name) && !strings.EqualFold(name, "y"):
		return other // A recording's own file may repeat its class.
	case kind != network.Category && kind != network.Flag && (!split.NamesGroups(name) || slices.ContainsFunc(values, hasFraction)):
		return samples
	case cells.Useless():
		return other
	}
	return groups
}

func hasFraction(value float64) bool { return !nearlyWhole(value) }

// choose works out which columns hold samples, and records that in the layout.
func (t *sampler) choose(whole bool) error {
	found, reading := Table{Path: t.src.Path}, t.reading
	if err := found.assignRoles(t.src, reading, !t.scoring); err != nil {
		return err
	}
	r := found.roles
	t.target, t.clock, *t.notes = r.target, r.order, append(*t.notes, found.Notes...)
	if r.group != input.Absent {
		t.groups = []int{r.group}
	}
	*t.layout = network.Layout{Columns: t.src.Names, Recordings: t.layout.Recordings}
	for place, name := range t.src.Names {
		role := t.roleOf(place, whole)
		switch {
		case place == r.target, !whole && place >= t.src.Filled:
			continue
		case r.asks(place):
		case r.forced[place] == network.Number, role == samples && r.forced[place] == "" && !slices.Contains(r.ignored, place):
			t.samples = append(t.samples, place)
			continue
		case role == times && t.clock == input.Absent && !whole && !isNone(reading.Order):
			t.clock = place
		case role == groups:
			t.groups = append(t.groups, place)
		}
		t.layout.Unsampled = append(t.layout.Unsampled, name)
	}
	t.layout.Groups = t.names(t.groups)
	if t.clock != input.Absent {
		t.layout.Clock = t.src.Names[t.clock]
	}
	if t.layout.Unsampled != nil {
		t.notes.Addf("columns that are no part of the signal: %s", input.QuoteSome(t.layout.Unsampled))
	}
	return nil
}

func (t *sampler) names(places []int) (names []string) {
	for _, place := range places {
		names = append(names, t.index.Names[place])
	}
	return names
}

func (t *sampler) describe() *signal.Set {
	set := &signal.Set{Labelled: t.target != input.Absent, GroupNames: t.names(t.groups)}
	if set.Labelled {
		set.Target = t.index.Names[t.target]
		set.Classes = slices.Contains(t.reading.Categories, set.Target)
	}
	return set
}

// each visits the samples of each row.
func (t *sampler) each(visit func(signal.Series, input.Row) error) error {
	parsers := make([]*cell.Parser, len(t.samples))
	for i, place := range t.samples {
		cells := t.sample(place)
		parsers[i] = t.style.Parser(network.Column{Kind: network.Number, Unit: cells.Unit()}, cells)
	}
	series := signal.Series{Values: make([]float64, len(t.samples)), Channels: len(t.samples), Groups: make([]string, len(t.groups))}
	return t.src.Each(func(row input.Row) (err error) {
		if row.Blank {
			return nil
		}
		for i, place := range t.samples {
			series.Values[i], err = parsers[i].Exact(row.Text(place))
			if err != nil {
				return errCell(t.src.Path, row.Line, t.src.Names[place], row.Text(place), err)
			}
		}
		for i, place := range t.groups {
			series.Groups[i] = row.Text(place)
		}
		series.Line, series.Label = row.Line, row.Text(t.target)
		return visit(series, row)
	})
}
