package split

import (
	"slices"
	"strings"

	"github.com/coppice/coppice/network"
)

// calendarUnit is a part of a date that a table may give a column of its own. Its values lie below limit.
type calendarUnit struct {
	names string
	limit float64
}

// calendar runs from the coarsest unit to the finest.
var calendar = []calendarUnit{
	{"year yr", 10000}, {"quarter", 5}, {"month", 13}, {"week", 54}, {"day", 367}, {"hour", 25}, {"minute", 60}, {"second sec", 61},
}

func (u calendarUnit) isIn(c Column) bool {
	return c.Kind == network.Number && slices.Contains(words(u.names), strings.Join(wordsOf(c.Name), " "))
}

// clock is the columns that tell a time together, from the coarsest, each with the limit of its values.
type clock struct {
	columns []int
	limits  []float64
}

// clockOf puts any columns of coarser units before a column, since the day of a month alone would put the rows out of order.
func (t *Table) clockOf(column int) clock {
	var c clock
	for _, unit := range calendar {
		if unit.isIn(t.Columns[column]) {
			return clock{append(c.columns, column), append(c.limits, unit.limit)}
		}
		if coarser := slices.IndexFunc(t.Columns, unit.isIn); coarser >= 0 {
			c = clock{append(c.columns, coarser), append(c.limits, unit.limit)}
		}
	}
	return clock{[]int{column}, []float64{1}}
}

func (c clock) read(t *Table, row int32) (time float64) {
	for i, column := range c.columns {
		time = time*c.limits[i] + t.value(row, column)
	}
	return time
}
