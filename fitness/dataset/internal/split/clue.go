package split

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
)

// NamesGroups reports whether a name may be that of a column of groups.
func NamesGroups(name string) bool { return namingOf(name) > silent }

// MayNameGroups reports whether a column's name, or its first cells, make it worth keeping exactly.
func MayNameGroups(name string, cells *cell.Tally) bool {
	if NamesGroups(name) {
		return true
	}
	return len(cells.Entries) > 0 && !slices.ContainsFunc(cells.Entries[:min(len(cells.Entries), 3)], func(e cell.Entry) bool {
		return cell.IsNumber(e.Text) || cell.IsDate(e.Text) || !code.MatchString(e.Text)
	})
}

// Identify turns an identifier of any length into a number. S7 and s7, or 007 and 7.0, get the same.
func Identify(text string) float64 {
	text = strings.TrimLeft(strings.TrimSuffix(strings.ToLower(text), ".0"), "0")
	if number, err := strconv.ParseUint(text, 10, 53); err == nil {
		return float64(number)
	}
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return float64(sum.Sum64() % (1 << 53))
}
