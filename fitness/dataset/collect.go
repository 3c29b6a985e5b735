package dataset

import (
	"fmt"
	"math"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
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
	path    string
	style   *cell.Style
	reading Reading
	// images and named say that the rows are images, and that the user named the columns.
	images, named bool
	// The last column is the target.
	columns []*column
	rows    [][]float32
	lines   []int32
	// dropped counts the rows that had no target, and doubtful those of their
	// cells that may be the name of a class after all.
	dropped  int
	doubtful cell.Tally
	observed bool
	notes    notes
}

type column struct {
	network.Column
	// place is the column's in the file, and forced any kind that the user gave it.
	place  int
	forced network.Kind
	style  *cell.Style
	// Exactly one of tally and parser is set.
	tally   *cell.Tally
	parser  *cell.Parser
	enough  int
	missing int
	lost    lostDigits
}

func newCollector(path string, style *cell.Style, reading Reading, names []string, r roles) *collector {
	c := &collector{path: path, style: style, reading: reading}
	enough := min(max(tallyBudget/(len(r.kept)+1), leastEvidence), maxDistinct)
	for _, place := range append(r.kept, r.target) {
		c.columns = append(c.columns, &column{
			Column: network.Column{Name: names[place]}, place: place, forced: r.forced[place], style: style, tally: &cell.Tally{}, enough: enough,
		})
	}
	c.target().enough = maxDistinct
	return c
}

func (c *collector) target() *column { return c.columns[len(c.columns)-1] }

func (c *collector) add(cells []string, line int) error {
	if err := source.CheckSize(len(c.rows)+c.dropped+1, len(c.columns)-1); err != nil {
		return fmt.Errorf("%s:%d: %w", c.path, line, err)
	}
	if text := cells[c.target().place]; c.target().style.IsMissing(text) {
		if c.dropped++; c.style.MayBeName(text) {
			c.doubtful.Add(text, line)
		}
		return nil
	}
	row := make([]float32, len(c.columns))
	c.rows, c.lines = append(c.rows, row), append(c.lines, int32(line))
	for i, column := range c.columns {
		switch text := cells[column.place]; {
		case column.style.IsMissing(text):
			row[i] = float32(math.NaN())
			column.missing++
		case column.parser != nil:
			number, err := column.parser.Exact(text)
			if err != nil {
				return c.errCell(column, line, text, err)
			}
			row[i] = column.lost.round(len(c.rows)-1, number)
		default:
			if row[i] = float32(column.tally.Add(text, line)); len(column.tally.Entries) > column.enough {
				if err := c.settle(i, false); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// finish settles the remaining columns, and parts the targets from the inputs.
func (c *collector) finish() (rows, error) {
	if len(c.rows) == 0 && c.dropped > 0 {
		return rows{}, errNoTargets(c.path, c.target().Name)
	} else if len(c.rows) == 0 {
		return rows{}, errNoRows(c.path)
	}
	c.notes.dropped(c.dropped)
	if err := c.questionDropped(); err != nil {
		return rows{}, err
	}
	c.observeAll()
	for i, column := range c.columns {
		if column.tally != nil {
			if err := c.settle(i, true); err != nil {
				return rows{}, err
			}
		}
		if !c.reading.FirstRelease && (!c.images || column == c.target()) {
			column.Offset = column.lost.takeOffset(c.rows, i)
		}
	}
	last := len(c.columns) - 1
	r := rows{floats: c.rows, lines: c.lines, targets: make([]float32, len(c.rows))}
	for i, row := range c.rows {
		r.floats[i], r.targets[i] = row[:last], row[last]
	}
	return r, nil
}

func (c *collector) observeAll() {
	c.observed = true
	for _, column := range c.columns {
		if column.tally != nil && column.forced != network.Category {
			c.style.Observe(column.tally)
		}
	}
}

// settle decides what a column holds. Anything but numbers waits until it is
// whole, or has too many distinct values to be categories.
func (c *collector) settle(i int, whole bool) (err error) {
	column := c.columns[i]
	switch column.forced {
	case network.Number:
		column.Kind, column.Unit = network.Number, column.tally.Unit()
	case network.Category:
		column.Kind = network.Category
	default:
		column.Kind, column.Unit = c.style.Infer(column.tally)
	}
	if !whole {
		if column.Kind != network.Number && column.enough < maxDistinct {
			column.enough = maxDistinct
			return nil
		}
		if !c.observed {
			c.observeAll()
		}
		c.style.Observe(column.tally)
	}
	if column == c.target() {
		err = c.settleTarget(whole)
	} else {
		err = c.settleInput(column, whole)
	}
	if err != nil {
		return err
	}
	if column.Kind == network.Category {
		var remarks []string
		column.Categories, remarks = column.tally.Categories()
		for _, remark := range remarks {
			c.notes.addf("column %q %s", column.Name, remark)
		}
	}
	values, err := c.parseTally(column)
	if err != nil {
		return err
	}
	for r, row := range c.rows {
		if !isMissing(row[i]) {
			row[i] = column.lost.round(r, values[int(row[i])])
		}
	}
	column.tally = nil
	return nil
}

func (c *collector) settleInput(column *column, whole bool) error {
	switch {
	case column.forced == network.Category && !whole:
		return fmt.Errorf("%s: column %s has more than the limit of %d categories; take it out of --categories", c.path, cell.Quote(column.Name), maxDistinct)
	case column.Kind == network.Category && column.forced == "" && (column.tally.Useless() || !whole):
		column.Kind = network.Unused
		c.notes.leaveOut(column.Name, column.tally.Likeness())
	case column.Kind == network.Unused && column.Name != numbered(column.place):
		c.notes.leaveOut(column.Name, "empty")
	}
	return nil
}

// parseTally gives the column its parser, and returns the value of each entry.
func (c *collector) parseTally(column *column) (values []float64, err error) {
	column.parser = column.style.Parser(column.Column, column.tally)
	if column.Kind == network.Date {
		column.FirstYear = column.parser.ChooseCentury(column.tally)
	}
	values = make([]float64, len(column.tally.Entries))
	for i, entry := range column.tally.Entries {
		if values[i], err = column.parser.Exact(entry.Text); err != nil {
			return nil, c.errCell(column, entry.Line, entry.Text, err)
		}
	}
	return values, nil
}

// errCell adds the ways out that there are while the columns are still open to choice.
func (c *collector) errCell(column *column, line int, text string, err error) error {
	var flags []string
	if column.forced == "" && (column != c.target() || c.reading.Task != network.Regress) {
		flags = append(flags, "--categories "+cell.Argument(column.Name))
	}
	if column != c.target() {
		flags = append(flags, "--ignore "+cell.Argument(column.Name))
	}
	return errCell(c.path, line, column.Name, text, err, flags...)
}
