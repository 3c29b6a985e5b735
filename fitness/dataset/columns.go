package dataset

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/coppice/coppice/fitness/dataset/internal/cell"
	"github.com/coppice/coppice/fitness/dataset/internal/split"
)

const absent = -1

func numbered(place int) string { return "column " + strconv.Itoa(place+1) }

func isPlace(reference string) bool {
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
			name = numbered(i)
		}
		for names[i] = name; uses[names[i]] > 0; {
			uses[name]++
			names[i] = fmt.Sprintf("%s (%d)", name, uses[name])
		}
		uses[names[i]]++
	}
	return names
}

// index finds columns by name: exactly if it can, and otherwise without regard
// to case, spaces and punctuation, provided that this leaves only one.
type index struct {
	path         string
	names        []string
	exact, loose map[string]int
}

func newIndex(path string, names []string) index {
	x := index{path, names, map[string]int{}, map[string]int{}}
	for place, name := range names {
		x.exact[name] = place
		if _, taken := x.loose[loosely(name)]; taken {
			place = absent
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

func (x index) byName(name string) int {
	if place, ok := x.exact[name]; ok {
		return place
	}
	if place, ok := x.loose[loosely(name)]; ok {
		return place
	}
	return absent
}

// find resolves a flag's reference to a column: its name, or else its number from 1.
func (x index) find(flag, reference string) (int, error) {
	if place, ok := x.exact[reference]; ok {
		return place, nil
	}
	if number, err := strconv.Atoi(reference); err == nil {
		if number < 1 || number > len(x.names) {
			return absent, fmt.Errorf("%s: %s %d is not a column; count from 1 to %d", x.path, flag, number, len(x.names))
		}
		return number - 1, nil
	}
	if place := x.byName(reference); place != absent {
		return place, nil
	}
	return absent, fmt.Errorf("%s: %s %s names no column; %s", x.path, flag, cell.Quote(reference), x.suggest(reference))
}

func (x index) findAll(flag string, references []string) (places []int, err error) {
	for _, reference := range references {
		place, err := x.find(flag, strings.TrimSpace(reference))
		if err != nil {
			return nil, err
		}
		places = append(places, place)
	}
	return places, nil
}

func (x index) suggest(name string) string {
	for _, other := range x.names {
		if len(name) > 3 && len(other) < 2*len(name) && levenshtein.ComputeDistance(loosely(name), loosely(other)) <= 1+len(name)/8 {
			return fmt.Sprintf("did you mean %s?", cell.Quote(other))
		}
	}
	if x.names[0] == numbered(0) && x.names[len(x.names)-1] == numbered(len(x.names)-1) {
		return fmt.Sprintf("there is no header, so give a number from 1 to %d", len(x.names))
	}
	return "the columns are " + quoteSome(x.names)
}

func quoteSome(names []string) string {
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

func sequence[T int | int32](n int) []T { return split.Sequence[T](n) }
