package delimited

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

// quoted reads a cell that starts with a quote, over as many lines as it takes.
func (s *splitter) quoted(text string) (cell, rest string, more bool, err error) {
	var content strings.Builder
	start := s.line
	for rest = text[1:]; content.Len() <= source.MaxLine; {
		before, after, found := strings.Cut(rest, `"`)
		if !found {
			content.WriteString(before + "\n")
			rest, err = s.nextLine()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return "", "", false, err
			}
			s.line++
			continue
		}
		if strings.HasPrefix(after, `"`) {
			content.WriteString(before + `"`)
			rest = after[1:]
			continue
		}
		if trailing, rest, more := s.cut(after); trim(trailing) == "" {
			return content.String() + before, rest, more, nil
		}
		if s.line > start {
			break
		}
		// The quotes are part of the text, as in `"Big" Joe`.
		cell, rest, more = s.cut(text)
		return cell, rest, more, nil
	}
	return "", "", false, fmt.Errorf("%s:%d: a quote opens a cell and is never closed; close it or remove it", s.path, start)
}

// singleQuoted reads a cell as Weka, SQL and Python quote it. If the next lone
// quote does not end the cell, the first was an apostrophe, as in '90s.
func (s *splitter) singleQuoted(text string) (cell, rest string, more bool) {
	var content []byte
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "''") || strings.HasPrefix(text[i:], `\'`) {
			i++
		} else if text[i] == '\'' {
			if trailing, rest, more := s.cut(text[i+1:]); trim(trailing) == "" {
				return string(content), rest, more
			}
			break
		}
		content = append(content, text[i])
	}
	return s.cut(text)
}
