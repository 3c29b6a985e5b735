package cli

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/coppice/coppice/evolve/run"
)

// studyCommand returns the command that starts a study again. A setting's flag
// is the last word of its key.
func studyCommand(s *run.Snapshot) (string, error) {
	values := map[string]json.RawMessage{}
	reading, err := json.Marshal(s.Reading)
	// The methods, seeds and work are spelled out even where they are the defaults.
	if err := cmp.Or(err, json.Unmarshal(reading, &values), json.Unmarshal(s.Resolved, &values)); err != nil {
		return "", err
	}
	for key, value := range s.Asked {
		values[strings.TrimPrefix(path.Ext("."+key), ".")] = json.RawMessage(value)
	}
	command, flags := "coppice compare "+shellWord(s.Source), newCompareCommand().Flags()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if name := strings.ReplaceAll(key, "_", "-"); flags.Lookup(name) != nil {
			value, err := flagValue(values[key])
			if err != nil {
				return "", err
			}
			command += " --" + shellWord(name+"="+value)
		}
	}
	return command + " --run " + shellWord(s.Name+".again.coppice"), nil
}

// flagValue writes JSON as a flag takes it, which for a list is a line of CSV.
func flagValue(text json.RawMessage) (string, error) {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return "", err
	}
	list, isList := value.([]any)
	if !isList {
		return fmt.Sprint(value), nil
	}
	var cells []string
	for _, item := range list {
		cells = append(cells, fmt.Sprint(item))
	}
	var line strings.Builder
	err := csv.NewWriter(&line).WriteAll([][]string{cells})
	return strings.TrimSuffix(line.String(), "\n"), err
}
