package delimited

import (
	"slices"
	"strings"
)

// footer holds back the rows that may stand below the table. They are data
// after all if data follows them.
type footer struct {
	rows []Row
	// seen are labels that cannot be a summary's, being a category or a repeat.
	seen map[string]bool
}

func newFooter(categories []string) *footer {
	f := &footer{seen: map[string]bool{}}
	for _, category := range categories {
		f.seen[strings.ToLower(category)] = true
	}
	return f
}

// summaries are the labels of a spreadsheet's last rows. Those marked false
// are as often names, and count only below a gap or another summary.
var summaries = map[string]bool{
	"total": true, "totals": true, "grand total": true, "sum": true,
	"average": true, "averages": true, "avg": true, "mean": true, "median": true,
	"min": false, "minimum": false, "max": false, "maximum": false, "count": false,
	"sd": false, "std": false, "stdev": false, "std dev": false, "standard deviation": false,
}

// takes keeps a row that sums up the table or is a lone remark, such as its source.
func (f *footer) takes(row Row, columns int, afterGap bool) bool {
	label := row.Cells[slices.IndexFunc(row.Cells, func(text string) bool { return text != "" })]
	if label[0] < 'A' && label[0] != '*' {
		return false
	}
	label = strings.ToLower(strings.TrimSuffix(label, ":"))
	apart := afterGap || len(f.rows) > 0
	plain, isSummary := summaries[label]
	isRemark := columns > 2 && row.filled() == 1 && (strings.Contains(label, ": ") || apart && strings.Contains(label, " "))
	if f.seen[label] || !isRemark && !plain && (!isSummary || !apart) {
		if isSummary {
			f.seen[label] = true
		}
		return false
	}
	f.seen[label] = isSummary
	f.rows = append(f.rows, Row{Line: row.Line, Cells: slices.Clone(row.Cells)})
	return true
}
