package arff

import (
	"errors"
	"strings"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

const blanks = " \t"

func isQuote(char byte) bool { return char == '\'' || char == '"' }

// closingQuote finds the quote that ends the one at the start of text, or returns -1.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i
		}
	}
	return -1
}

// split appends the fields of a line, up to any comment. They keep their quotes.
func split(fields []string, text, separators string) ([]string, error) {
	start := 0
	for i := 0; i < len(text); i++ {
		startsWord := i == start || text[i-1] == ' ' || text[i-1] == '\t'
		switch char := text[i]; {
		case isQuote(char) && startsWord:
			length := closingQuote(text[i:])
			if length < 0 {
				return nil, errors.New("a quote opens a value and is never closed; close it or remove it")
			}
			i += length
		case char == '%' && startsWord:
			text = text[:i]
		case strings.IndexByte(separators, char) < 0:
		case separators == blanks && i == start:
			start++
		case len(fields) > source.MaxColumns:
			return nil, source.CheckSize(1, len(fields))
		default:
			fields, start = append(fields, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(fields, strings.TrimSpace(text[start:])), nil
}

// cutWord parts the first word, which may be in quotes, from the rest.
func cutWord(text string) (word, rest string) {
	end := strings.IndexAny(text, blanks+"{")
	if text != "" && isQuote(text[0]) {
		end = closingQuote(text) + 1
	}
	if end <= 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}

var escapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\%`, "%", `\n`, "\n", `\r`, "\r", `\t`, "\t")

func unquote(field string) string {
	if field == "" || !isQuote(field[0]) || closingQuote(field) != len(field)-1 {
		return field
	}
	return escapes.Replace(field[1 : len(field)-1])
}
