package delimited

import (
	"regexp"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
)

// comments tells a row that was commented out from one whose first cell starts
// with #, as a colour or a hashtag does. It goes by the rest of the first column.
type comments struct {
	// shapes are those of the first cells without a #, and data those with one that a model knows.
	shapes, data map[string]bool
	// typed says that the column holds numbers or dates, and usual that most of its cells start with #.
	typed, usual bool
	taken        int
}

var (
	digitRun = regexp.MustCompile(`\d+`)
	// spreadsheetError matches #N/A, #DIV/0! and their like.
	spreadsheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])$`)
)

func shapeOf(text string) string { return digitRun.ReplaceAllString(strings.ToLower(text), "0") }

func newComments(head []Row, categories []string) *comments {
	c := &comments{shapes: map[string]bool{}, data: map[string]bool{}}
	for _, category := range categories {
		c.data[category], c.shapes[shapeOf(category)] = true, true
	}
	marked, typed, words := 0, 0, 0
	for _, row := range head {
		switch {
		case row.Blank() || cell.IsMissing(row.Cells[0]):
		case row.isComment():
			// A remark says nothing about the column.
			if len(row.Cells) > 1 {
				marked++
			}
		case isTyped(row.Cells[0]):
			typed++
		default:
			words++
			c.shapes[shapeOf(row.Cells[0])] = true
		}
	}
	c.typed, c.usual = typed > words, marked > typed+words
	return c
}

// marked returns what follows the #, in a row that may be a comment.
func (c *comments) marked(row Row) (rest string, ok bool) {
	if c == nil || row.quoted || row.Blank() {
		return "", false
	}
	rest, ok = strings.CutPrefix(row.Cells[0], "#")
	return rest, ok && !c.data[row.Cells[0]] && !spreadsheetError.MatchString(row.Cells[0])
}

// takes counts a row that is plainly a comment.
func (c *comments) takes(row Row) bool {
	rest, ok := c.marked(row)
	if !ok {
		return false
	}
	bare := strings.TrimLeft(rest, `# "'`)
	spaced := bare != rest && !c.usual
	isComment := spaced || c.typed && (!c.usual || isTyped(bare)) || c.shapes[shapeOf(strings.TrimRight(bare, `"'`))]
	if isComment {
		c.taken++
	}
	return isComment
}

// doubts reports whether a row that was not taken is not plainly data either, as free text is.
func (c *comments) doubts(row Row) bool {
	rest, ok := c.marked(row)
	return ok && !c.usual && strings.Count(rest, " ") < 2
}
