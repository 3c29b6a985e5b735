package columns

import (
	"fmt"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/input"
	"github.com/coppice/coppice/network"
)

func (c *collector) observeAll() {
	c.observed = true
	for _, column := range c.columns() {
		if column.tally != nil && column.forced != network.Category {
			c.style.Observe(column.tally)
		}
	}
}

// settle decides what a column holds. Anything but numbers waits until it is
// whole, or has too many distinct values to be categories.
func (c *collector) settle(column *column, whole bool) (err error) {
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
	if column == c.target {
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
			c.Notes.Addf("column %q %s", column.Name, remark)
		}
	}
	values, err := c.parseTally(column)
	if err != nil {
		return err
	}
	for row := range c.Len() {
		if value := column.at(row); !IsMissing(*value) {
			*value = column.lost.round(row, values[int(*value)])
		}
	}
	column.tally = nil
	return nil
}

func (c *collector) settleInput(column *column, whole bool) error {
	switch {
	case column.forced == network.Category && !whole:
		return fmt.Errorf("%s: column %s has more than the limit of %d categories; take it out of --categories", c.Path, cell.Quote(column.Name), maxDistinct)
	case column.Kind == network.Category && column.forced == "" && (column.tally.Useless() || !whole):
		column.Kind = network.Unused
		c.Notes.LeaveOut(column.Name, column.tally.Likeness())
	case column.Kind == network.Unused && column.Name != input.Numbered(column.place):
		c.Notes.LeaveOut(column.Name, "empty")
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
		values[i], err = column.parser.Exact(entry.Text)
		if err != nil {
			return nil, c.errCell(column, entry.Line, entry.Text, err)
		}
	}
	return values, nil
}

// errCell adds the ways out that there are while the columns are still open to choice.
func (c *collector) errCell(column *column, line int, text string, err error) error {
	var flags []string
	if column.forced == "" && (column != c.target || c.reading.Task != network.Regress) {
		flags = append(flags, "--categories "+cell.Argument(column.Name))
	}
	if column != c.target {
		flags = append(flags, "--ignore "+cell.Argument(column.Name))
	}
	return errCell(c.Path, line, column.Name, text, err, flags...)
}
