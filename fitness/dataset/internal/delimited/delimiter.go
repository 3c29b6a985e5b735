package delimited

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
)

// dialect is how a file marks its cells.
type dialect struct {
	delimiter byte
	// singleQuotes may enclose a cell as well as double ones, within one line.
	singleQuotes bool
}

// candidates are in order of preference: a comma is the likelier to be part of a cell.
var candidates = []byte{'\t', ';', '|', ',', spaces}

func parseDelimiter(name string) (byte, error) {
	named := map[string]byte{"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "space": spaces}
	if delimiter, ok := named[name]; ok {
		return delimiter, nil
	}
	if len(name) != 1 || name == `"` {
		return 0, fmt.Errorf("--delimiter %q is not known; use comma, semicolon, tab, space or one ASCII character", name)
	}
	return name[0], nil
}

// findDialect picks the delimiter that cuts the lines into rows of one width and
// leaves the fewest cells that look uncut, and likewise whether single quotes count.
func findDialect(lines []string, delimiters []byte, singleQuotes bool) dialect {
	const enoughLines = 200
	lines = lines[:min(len(lines), enoughLines)]
	type trial struct {
		dialect
		rows  int
		score float64
	}
	try := func(d dialect) trial {
		rows, score := judge(splitLines(lines, d), d.delimiter)
		return trial{d, rows, score}
	}
	hasQuotes := singleQuotes && slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "'") })
	trials, mostRows := make([]trial, len(delimiters)), 0
	for i, delimiter := range delimiters {
		trials[i] = try(dialect{delimiter, singleQuotes})
		if hasQuotes {
			if without := try(dialect{delimiter, false}); without.rows > trials[i].rows {
				trials[i] = without
			}
		}
		mostRows = max(mostRows, trials[i].rows)
	}
	best := trial{dialect: trials[max(slices.Index(delimiters, ','), 0)].dialect}
	for _, trial := range trials {
		if 2*trial.rows > mostRows && trial.score > best.score {
			best = trial
		}
	}
	return best.dialect
}

// splitLines stops at a fault, which is reported when the table is read.
func splitLines(lines []string, d dialect) (rows []Row) {
	s := splitter{dialect: d, nextLine: replay(lines, func() (string, error) { return "", io.EOF })}
	for {
		row, err := s.next(nil)
		if err != nil {
			return rows
		}
		rows = append(rows, row)
	}
}

// replay returns lines one by one, and then whatever rest returns.
func replay(lines []string, rest func() (string, error)) func() (string, error) {
	return func() (string, error) {
		if len(lines) == 0 {
			return rest()
		}
		line := lines[0]
		lines = lines[1:]
		return line, nil
	}
}

// judge counts the rows of the usual width, and scores them from 0 to 1.
func judge(rows []Row, delimiter byte) (regular int, score float64) {
	width := usualWidth(rows)
	if width < 2 {
		return 0, 0
	}
	below, clean := 0, 0
	for _, row := range rows {
		if len(row.Cells) == width {
			regular++
			for _, text := range row.Cells {
				if !looksUncut(text, delimiter) {
					clean++
				}
			}
		}
		if regular > 0 {
			below++
		}
	}
	score = float64(clean) / float64(width*below)
	if delimiter == spaces {
		// Spaces occur in any text, so they have to do better than the others.
		score *= 0.98
		if 2*regular <= below {
			return 0, 0
		}
	}
	return regular, score
}

// looksUncut reports whether a cell seems to be several, joined by another delimiter.
func looksUncut(text string, delimiter byte) bool {
	if !strings.ContainsAny(text, "\t;|, ") || cell.IsNumber(text) {
		return false
	}
	if words := strings.Fields(strings.ReplaceAll(text, ", ", " ")); len(words) > 1 && cell.IsNumber(words[0]) && cell.IsNumber(words[1]) {
		return true
	}
	// A comma before a space is prose.
	text = strings.ReplaceAll(text, ", ", "")
	return strings.ContainsAny(strings.ReplaceAll(text, string(delimiter), ""), "\t;|,")
}

// usualWidth is the commonest width, and of equals the first. Rows of one or two
// cells count for less, so that a long title does not outvote a short table.
func usualWidth(rows []Row) int {
	count, usual := map[int]int{}, 0
	weight := func(width int) int { return count[width] * min(width, 3) }
	for _, row := range rows {
		if row.Blank() || row.isComment() && len(row.Cells) == 1 {
			continue
		}
		count[len(row.Cells)]++
		if weight(len(row.Cells)) > weight(usual) {
			usual = len(row.Cells)
		}
	}
	return usual
}
