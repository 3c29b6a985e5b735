package run

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/persist"
)

// asked returns the settings that the user moved from their defaults.
func (t Task) asked() map[string]string {
	given, defaults := flatten(t.Given), flatten(t.Defaults)
	maps.DeleteFunc(given, func(key, value string) bool { return defaults[key] == value })
	return given
}

// changesFrom describes how the task's settings differ from a run's. Only those
// that the user chose, then or now, are compared, so new defaults refuse no run.
func (t Task) changesFrom(header *persist.Header) []string {
	if t.Given == nil {
		return nil
	}
	given, asked := flatten(t.Given), t.asked()
	was, now := flatten(header.Resolved), flatten(t.Resolved)
	_, retired := evolve.Mutations()
	for _, name := range retired {
		delete(was, "mutations."+name)
	}
	for _, key := range []string{"auto_augment", "teacher", "learn_validation"} {
		// The first release had none of them.
		if was[key] == "" && now[key] != "" {
			was[key] = `"off"`
		}
	}
	for _, settings := range []map[string]string{was, now} {
		maps.DeleteFunc(settings, func(key, _ string) bool {
			return header.Asked[key] == "" && asked[key] == "" || header.Asked[key] == given[key]
		})
	}
	return changedKeys(was, now)
}

func changedKeys(was, now map[string]string) (changes []string) {
	both := maps.Clone(was)
	maps.Copy(both, now)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if was[key] != now[key] {
			changes = append(changes, fmt.Sprintf("%s was %s, now %s", key, cmp.Or(was[key], "not set"), cmp.Or(now[key], "not set")))
		}
	}
	return changes
}

// flatten lists the JSON values of some settings by dotted key. Settings that
// JSON cannot hold list nothing here, and are refused when a run is created.
func flatten(settings any) map[string]string {
	flat := map[string]string{}
	var walk func(prefix string, value json.RawMessage)
	walk = func(prefix string, value json.RawMessage) {
		var fields map[string]json.RawMessage
		if json.Unmarshal(value, &fields) != nil && prefix != "" {
			flat[prefix[1:]] = string(value)
		}
		for name, field := range fields {
			walk(prefix+"."+name, field)
		}
	}
	text, _ := json.Marshal(settings)
	walk("", text)
	return flat
}
