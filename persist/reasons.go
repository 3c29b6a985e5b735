package persist

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A panic's text may differ every time, and a run must not grow with its length.
const mostReasons, longestReason = 16, 200

// Reasons counts failed evaluations by what went wrong.
type Reasons map[string]int

// With returns the counts with some more failures. A new reason that finds no room takes the place of the rarest.
func (r Reasons) With(failures []string) Reasons {
	if len(failures) == 0 {
		return r
	}
	counts := Reasons{}
	maps.Copy(counts, r)
	for _, failure := range failures {
		reason := strings.ToValidUTF8(failure[:min(len(failure), longestReason)], "")
		if counts[reason] == 0 && len(counts) == mostReasons {
			delete(counts, counts.ranked()[mostReasons-1])
		}
		counts[reason]++
	}
	return counts
}

// Commonest returns the reason that was given most often, or "" if there is none.
func (r Reasons) Commonest() string {
	if len(r) == 0 {
		return ""
	}
	return r.ranked()[0]
}

func (r Reasons) ranked() []string {
	return slices.SortedFunc(maps.Keys(r), func(a, b string) int { return cmp.Or(r[b]-r[a], cmp.Compare(a, b)) })
}
