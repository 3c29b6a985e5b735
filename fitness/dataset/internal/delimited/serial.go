package delimited

import (
	"regexp"
	"slices"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
)

// timePrefix is what serial monitors and terminals put before a line:
// "10:00:01.100 -> ", "10:00:01.100 > " or "[10:00:01.100] ", perhaps with a date.
var timePrefix = regexp.MustCompile(`^"?(?:` + stamp + ` -?>|\[` + stamp + `\] ) *`)

const stamp = `(?:[\d/.-]{8,10}[ T])?\d\d?:\d\d:\d\d(?:[.,:]\d+)?`

func hasTimePrefix(lines []string) bool {
	with, without := 0, 0
	for _, line := range lines {
		if timePrefix.MatchString(line) {
			with++
		} else if line != "" {
			without++
		}
	}
	return with > 0 && with >= without
}

// dropTimePrefixes takes them off the head in place, and off the lines that rest returns.
func dropTimePrefixes(head []string, rest func() (string, error)) func() (string, error) {
	drop := func(line string) string {
		prefix := timePrefix.FindString(line)
		if strings.HasPrefix(prefix, `"`) {
			return `"` + line[len(prefix):]
		}
		return line[len(prefix):]
	}
	for i, line := range head {
		head[i] = drop(line)
	}
	return func() (string, error) {
		line, err := rest()
		return drop(line), err
	}
}

// labels are the names that the cells of each column carry, as in the ax:0.5 of
// a serial plotter. A column of bare cells has an empty one.
type labels []string

func cutLabel(text string) (label, value string) {
	at := strings.IndexAny(text, ":=")
	if at < 0 {
		return "", text
	}
	return strings.TrimSpace(text[:at]), strings.TrimSpace(text[at+1:])
}

var (
	labelForm = regexp.MustCompile(`^[\pL_][\pL\d_ .()/%°-]*$`)
	// code matches the digits of an identifier such as GO:0008150.
	code = regexp.MustCompile(`^0\d+$`)
)

// findLabels returns nil unless some column holds labelled numbers.
func findLabels(rows []Row) labels {
	width := usualWidth(rows)
	rows = slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return len(row.Cells) != width })
	found, measured := make(labels, width), false
	for column := range found {
		counts, commonest, cells, numbers := map[string]int{}, "", 0, 0
		for i, row := range rows {
			label, value := cutLabel(row.Cells[column])
			// The first row may be a header.
			if label == "" && (i == 0 || cell.IsMissing(value)) {
				continue
			}
			cells++
			counts[label]++
			if counts[label] > counts[commonest] {
				commonest = label
			}
			if label != "" && cell.IsMeasure(value) && !code.MatchString(value) {
				numbers++
			}
		}
		if 10*counts[commonest] >= 8*cells && labelForm.MatchString(commonest) {
			found[column], measured = commonest, measured || 2*numbers > cells
		}
	}
	if !measured {
		return nil
	}
	return found
}

// strip leaves a cell with another label whole, so that it is not read as its column's.
func (l labels) strip(row Row) {
	for column, own := range l[:min(len(l), len(row.Cells))] {
		if label, value := cutLabel(row.Cells[column]); own != "" && label == own {
			row.Cells[column] = value
		}
	}
}
