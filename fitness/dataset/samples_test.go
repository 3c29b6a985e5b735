package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// sheet is a table of text that a test makes up.
type sheet struct {
	header []string
	rows   [][]string
}

func (s sheet) String() string {
	var text strings.Builder
	for _, row := range append([][]string{s.header}, s.rows...) {
		if row != nil {
			fmt.Fprintln(&text, strings.Join(row, ","))
		}
	}
	return text.String()
}

// maker makes up the tables on which splits are tried.
type maker struct {
	*rand.Rand
	rows int
}

// cells gives the cell of each row of a column.
type cells func(row int) any

// table takes a name and its cells for each column.
func (m maker) table(columns ...any) (s sheet) {
	s.rows = make([][]string, m.rows)
	for i := 0; i < len(columns); i += 2 {
		s.header = append(s.header, columns[i].(string))
		for row := range s.rows {
			value := columns[i+1].(cells)(row)
			if number, ok := value.(float64); ok {
				value = fmt.Sprintf("%.4f", number)
			}
			s.rows[row] = append(s.rows[row], fmt.Sprint(value))
		}
	}
	return s
}

func (m maker) shuffled(s sheet) sheet {
	m.Shuffle(len(s.rows), func(i, j int) { s.rows[i], s.rows[j] = s.rows[j], s.rows[i] })
	return s
}

func headless(s sheet) sheet { return sheet{rows: s.rows} }

// block numbers each row by which of n equal runs it is in.
func (m maker) block(n int) func(row int) int { return func(row int) int { return row * n / m.rows } }

func cycle(n int) func(row int) int { return func(row int) int { return row % n } }

func (m maker) draw(n int) func(row int) int {
	drawn := make([]int, m.rows)
	for row := range drawn {
		drawn[row] = m.IntN(n)
	}
	return func(row int) int { return drawn[row] }
}

func format(pattern string, of func(row int) int) cells {
	return func(row int) any { return fmt.Sprintf(pattern, of(row)) }
}

func pick(words string, of func(row int) int) cells {
	list := strings.Fields(words)
	return func(row int) any { return list[of(row)%len(list)] }
}

func count(from, step int) cells { return func(row int) any { return from + step*row } }

func (m maker) noise() cells { return m.around(cycle(1), 1) }

// around scatters values about a centre that each group draws.
func (m maker) around(group func(row int) int, spread float64) cells {
	centres, values := map[int]float64{}, make([]float64, m.rows)
	for row := range values {
		if centres[group(row)] == 0 {
			centres[group(row)] = m.NormFloat64()
		}
		values[row] = centres[group(row)] + spread*m.NormFloat64()
	}
	return func(row int) any { return values[row] }
}

// walk keeps that share of its value from row to row, and starts anew with each recording.
func (m maker) walk(keeps float64, recording func(row int) int) cells {
	values, spread := make([]float64, m.rows), math.Sqrt(min(float64(m.rows), 1/(1-keeps*keeps)))
	for row := range values {
		values[row] = spread * m.NormFloat64()
		if row > 0 && recording(row) == recording(row-1) {
			values[row] = keeps*values[row-1] + m.NormFloat64()
		}
	}
	return func(row int) any { return values[row] }
}

func (m maker) drift() cells { return m.walk(1, cycle(1)) }

// plus adds a multiple of one column, and some noise, to a constant.
func (m maker) plus(base, factor float64, x cells, spread float64) cells {
	noise := m.around(cycle(1), spread)
	return func(row int) any { return base + factor*x(row).(float64) + noise(row).(float64) }
}

// prints is a table in which each group has its own inputs and an arbitrary label.
func (m maker) prints(name string, names cells, group func(row int) int, spread float64) sheet {
	return m.table(name, names, "a", m.around(group, spread), "b", m.around(group, spread), "c", m.around(group, spread), "label", pick("ill well", group))
}

// plain is a table whose label follows its input, with one more column.
func (m maker) plain(name string, column cells) sheet {
	x := m.noise()
	return m.table(name, column, "a", x, "b", m.noise(), "y", m.plus(0, 2, x, 0.5))
}

// windows cuts recordings into rows of 12 values, with arbitrary labels.
func (m maker) windows(recordings, hop int, keeps float64) sheet {
	const width = 12
	recording := m.block(recordings)
	long := maker{m.Rand, (m.rows + recordings*width) * hop}
	series := long.walk(keeps, cycle(1))
	var columns []any
	for i := range width {
		columns = append(columns, fmt.Sprint("v", i), cells(func(row int) any { return series((row+recording(row)*width)*hop + i) }))
	}
	return m.table(append(columns, "label", pick("a b", recording))...)
}
