package input

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
)

// Absent is the place of a column that is not there.
const Absent = -1

// Numbered is the name of a column that has none.
func Numbered(place int) string { return "column " + strconv.Itoa(place+1) }

// IsPlace reports whether a column is given by its number.
func IsPlace(reference string) bool {
	_, err := strconv.Atoi(reference)
	return err == nil
}

// nameColumns gives every column a name of its own. The header may be nil.
func nameColumns(header []string, width int) []string {
	names := make([]string, width)
	uses := map[string]int{}
	for i := range names {
		var name string
		if header != nil {
			name = norm.NFC.String(strings.Join(strings.Fields(header[i]), " "))
		}
		if name == "" {
			name = Numbered(i)
		}
		for names[i] = name; uses[names[i]] > 0; {
			uses[name]++
			names[i] = fmt.Sprintf("%s (%d)", name, uses[name])
		}
		uses[names[i]]++
	}
	return names
}

// Index finds columns by name: exactly if it can, and otherwise without regard
// to case, spaces and punctuation, provided that this leaves only one.
type Index struct {
	Path         string
	Names        []string
	exact, loose map[string]int
}

// NewIndex indexes the columns of the data at path.
func NewIndex(path string, names []string) Index {
	x := Index{path, names, map[string]int{}, map[string]int{}}
	for place, name := range names {
		x.exact[name] = place
		if _, taken := x.loose[loosely(name)]; taken {
			place = Absent
		}
		x.loose[loosely(name)] = place
	}
	return x
}

func loosely(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// ByName returns a place, or Absent.
func (x Index) ByName(name string) int {
	if place, ok := x.exact[name]; ok {
		return place
	}
	if place, ok := x.loose[loosely(name)]; ok {
		return place
	}
	return Absent
}

// Find resolves a flag's reference to a column: its name, or else its number from 1.
func (x Index) Find(flag, reference string) (int, error) {
	if place, ok := x.exact[reference]; ok {
		return place, nil
	}
	if number, err := strconv.Atoi(reference); err == nil {
		if number < 1 || number > len(x.Names) {
			return Absent, fmt.Errorf("%s: %s %d is not a column; count from 1 to %d", x.Path, flag, number, len(x.Names))
		}
		return number - 1, nil
	}
	if place := x.ByName(reference); place != Absent {
		return place, nil
	}
	return Absent, fmt.Errorf("%s: %s %s names no column; %s", x.Path, flag, cell.Quote(reference), x.Suggest(reference))
}

// FindAll is Find for a list.
func (x Index) FindAll(flag string, references []string) (places []int, err error) {
	for _, reference := range references {
		place, err := x.Find(flag, strings.TrimSpace(reference))
		if err != nil {
			return nil, err
		}
		places = append(places, place)
	}
	return places, nil
}

// Suggest finishes the error for a name that is not there.
func (x Index) Suggest(name string) string {
	for _, other := range x.Names {
		if len(name) > 3 && len(other) < 2*len(name) && levenshtein.ComputeDistance(loosely(name), loosely(other)) <= 1+len(name)/8 {
			return fmt.Sprintf("did you mean %s?", cell.Quote(other))
		}
	}
	if x.Names[0] == Numbered(0) && x.Names[len(x.Names)-1] == Numbered(len(x.Names)-1) {
		return fmt.Sprintf("there is no header, so give a number from 1 to %d", len(x.Names))
	}
	return "the columns are " + QuoteSome(x.Names)
}

// QuoteSome lists the first few names.
func QuoteSome(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, cell.Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
