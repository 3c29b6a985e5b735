package columns

import (
	"fmt"
	"math"
	"slices"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/fitness/dataset/internal/source"
	"github.com/coppice/coppice/network"
)

const (
	// maxDistinct is the most distinct texts that a column of categories may have.
	maxDistinct = 10_000
	// Numbers are recognised from fewer, so that all columns together remember
	// about tallyBudget texts, but from no fewer than leastEvidence.
	tallyBudget   = 100_000
	leastEvidence = 50
)

// collector turns cells into raw rows in a single pass, without knowing
// beforehand what the columns hold.
//
// While a column has few distinct texts, its rows hold their indices in a tally.
// Once it has many, or at the end, the tally shows what the column is; the rows
// so far are rewritten, and later cells are parsed as they come.
type collector struct {
	*Table
	src     *input.Source
	style   *cell.Style
	reading network.Reading
	inputs  []*column
	target  *column
	// numbers reads the inputs of an array, which need no settling, into raw.
	numbers gatherer
	raw     []float32
	// parsed holds a table's rows until they are all there.
	parsed rowBlocks
	// doubtful counts the missing targets that may be the name of a class after all.
	doubtful cell.Tally
	observed bool
}

type column struct {
	network.Column
	// place is the column's in the file, and forced any kind that the user gave it.
	place  int
	forced network.Kind
	style  *cell.Style
	// at finds the column's value in a row.
	at func(row int) *float32
	// A column of text has either a tally or a parser.
	tally   *cell.Tally
	parser  *cell.Parser
	enough  int
	missing int
	lost    lostDigits
}

func newCollector(src *input.Source, t *Table) (c *collector, err error) {
	r := t.roles
	c = &collector{Table: t, src: src, reading: t.Recipe.Reading, raw: make([]float32, len(r.kept)), parsed: newRowBlocks(len(r.kept))}
	c.numbers = newGatherer(t.Path, r.kept, c.reading, &t.Schema)
	c.style, err = src.Style(c.reading, network.Layout{})
	if err != nil {
		return nil, err
	}
	enough := min(max(tallyBudget/(len(r.kept)+1), leastEvidence), maxDistinct)
	for i, place := range r.kept {
		next := &column{place: place, forced: r.forced[place], style: c.style, enough: enough, at: func(row int) *float32 { return &t.Floats[row][i] }}
		next.Name, next.Kind = src.Names[place], network.Number
		if src.Table != nil {
			next.tally, next.at = &cell.Tally{}, func(row int) *float32 { return &c.parsed.row(row)[i] }
		}
		c.inputs = append(c.inputs, next)
	}
	c.target = c.newTarget()
	return c, nil
}

func (c *collector) columns() []*column { return append(slices.Clip(c.inputs), c.target) }

func (c *collector) add(row input.Row) error {
	if row.Blank {
		return nil
	}
	if err := source.CheckSize(c.Len()+c.dropped+1, len(c.inputs)); err != nil {
		return fmt.Errorf("%s:%d: %w", c.Path, row.Line, err)
	}
	target := row.Text(c.target.place)
	if c.target.style.IsMissing(target) {
		c.dropped++
		if c.style.MayBeName(target) {
			c.doubtful.Add(target, row.Line)
		}
		return nil
	}
	c.Targets, c.lines = append(c.Targets, 0), append(c.lines, int32(row.Line))
	c.clues.add(row, c.style)
	if c.reading.Window > 0 {
		c.starts = append(c.starts, !row.Continues)
	}
	if err := c.addInputs(row); err != nil {
		return err
	}
	return c.addCell(c.target, &c.Targets[c.Len()-1], target, row.Line)
}

func (c *collector) addInputs(row input.Row) error {
	if c.src.Table != nil {
		raw := c.parsed.add()
		for i, column := range c.inputs {
			if err := c.addCell(column, &raw[i], row.Cells[column.place], row.Line); err != nil {
				return err
			}
		}
		return nil
	}
	err := c.numbers.gather(c.raw, row)
	c.Rows.add(c.raw, holdsPixels(&c.Schema))
	for i := 0; i < len(c.inputs) && !c.Schema.IsImage(); i++ {
		if column := c.inputs[i]; column.place < len(row.Values) && !IsMissing(c.raw[i]) {
			column.lost.round(c.Len()-1, row.Values[column.place])
		}
	}
	return err
}

func (c *collector) addCell(column *column, value *float32, text string, line int) error {
	switch {
	case column.style.IsMissing(text):
		*value = float32(math.NaN())
		column.missing++
	case column.tally == nil:
		number, err := column.parser.Exact(text)
		if err != nil {
			return c.errCell(column, line, text, err)
		}
		*value = column.lost.round(c.Len()-1, number)
	default:
		*value = float32(column.tally.Add(text, line))
		if len(column.tally.Entries) > column.enough {
			return c.settle(column, false)
		}
	}
	return nil
}

// finish settles the remaining columns.
func (c *collector) finish() error {
	if c.Len() == 0 {
		return errEmpty(c.Path, c.target.Name, c.dropped)
	}
	if c.src.Table != nil {
		c.Floats = c.parsed.all()
	}
	c.Notes.dropped(c.dropped)
	if err := c.questionDropped(); err != nil {
		return err
	}
	c.observeAll()
	for _, column := range c.columns() {
		if column.tally != nil {
			if err := c.settle(column, true); err != nil {
				return err
			}
		}
		if !c.reading.FirstRelease && (!c.Schema.IsImage() || column == c.target) {
			column.Offset = column.lost.takeOffset(c.Len(), column.at)
		}
	}
	return nil
}
