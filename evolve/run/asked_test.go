package run

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/coppice/coppice/persist"
)

func TestOnlyTheUsersChoicesAreCompared(t *testing.T) {
	type settings struct{ Rate, Members int }
	// Members is automatic when zero.
	task := func(given, defaults settings, automatic int) Task {
		resolved := given
		if resolved.Members == 0 {
			resolved.Members = automatic
		}
		return Task{Given: given, Defaults: defaults, Resolved: resolved}
	}
	usual, tuned := settings{Rate: 1}, settings{Rate: 2}
	plain, chosen := task(usual, usual, 4), task(settings{Rate: 7}, usual, 4)
	for name, c := range map[string]struct {
		then, now Task
		want      string
	}{
		"the same":                    {chosen, chosen, ""},
		"new defaults":                {plain, task(tuned, tuned, 8), ""},
		"an old default spelled out":  {plain, task(settings{1, 4}, tuned, 8), ""},
		"a choice became the default": {chosen, task(settings{Rate: 7}, settings{Rate: 7}, 4), ""},
		"resuming":                    {chosen, Task{}, ""},
		"a new choice":                {plain, task(settings{1, 5}, usual, 4), "Members was 4, now 5"},
		"a choice left out":           {chosen, plain, "Rate was 7, now 1"},
	} {
		header := &persist.Header{Resolved: must(json.Marshal(c.then.Resolved)), Asked: c.then.asked()}
		if got := strings.Join(c.now.changesFrom(header), "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
