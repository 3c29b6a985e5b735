package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/coppice/coppice/fitness/dataset/cell"
	"github.com/coppice/coppice/fitness/dataset/delimited"
	"github.com/coppice/coppice/network"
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

// roles says what becomes of each of a source's columns.
type roles struct {
	target int
	// kept are the places of the raw row's columns.
	kept   []int
	forced map[int]network.Kind
}

// assignRoles applies the flags. It asks defaultTarget only if they name no target.
func assignRoles(x index, reading Reading, defaultTarget func(candidates []int) (int, error)) (r roles, err error) {
	ignored, err := x.findAll("--ignore", reading.Ignore)
	if err != nil {
		return r, err
	}
	for place := range x.names {
		if !slices.Contains(ignored, place) {
			r.kept = append(r.kept, place)
		}
	}
	if len(r.kept) == 0 {
		return r, fmt.Errorf("%s: --ignore leaves no column; ignore fewer", x.path)
	}
	if reading.Target != "" {
		r.target, err = x.find("--target", reading.Target)
	} else {
		r.target, err = defaultTarget(r.kept)
	}
	if err != nil {
		return r, err
	}
	if slices.Contains(ignored, r.target) {
		return r, fmt.Errorf("%s: the target %s is also in --ignore; take it out there", x.path, cell.Quote(x.names[r.target]))
	}
	if r.kept = slices.DeleteFunc(r.kept, func(place int) bool { return place == r.target }); len(r.kept) == 0 {
		return r, fmt.Errorf("%s: only the target is left, with no column to predict it from; add columns or ignore fewer", x.path)
	}
	r.forced = map[int]network.Kind{}
	force := func(flag string, references []string, kind network.Kind) error {
		places, err := x.findAll(flag, references)
		for _, place := range places {
			if other := r.forced[place]; other != "" && other != kind {
				return fmt.Errorf("%s: column %s is in both --categories and --numbers; choose one", x.path, cell.Quote(x.names[place]))
			}
			r.forced[place] = kind
		}
		return err
	}
	if err := force("--categories", reading.Categories, network.Category); err != nil {
		return r, err
	}
	return r, force("--numbers", reading.Numbers, network.Number)
}

// plainTarget finds the one column that is plainly named as the target. A y
// gives way to a better name, and is a coordinate if it follows an x and is not last.
func plainTarget(names []string, candidates []int) int {
	var named []int
	y, afterX := absent, false
	for _, place := range candidates {
		switch name := names[place]; {
		case strings.EqualFold(name, "x"):
			afterX = true
		case strings.EqualFold(name, "y"):
			if !afterX || place == candidates[len(candidates)-1] {
				y = place
			}
		case delimited.NamesTarget(name):
			named = append(named, place)
		}
	}
	switch len(named) {
	case 0:
		return y
	case 1:
		return named[0]
	}
	return absent
}
