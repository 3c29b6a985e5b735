package configs

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"github.com/coppice/coppice/evolve"
)

const mutationsKey = "search.mutations"

// knownKeys returns the type of every key that a config may hold, by its dotted name.
func knownKeys() map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	var walk func(prefix string, table reflect.Type)
	walk = func(prefix string, table reflect.Type) {
		for _, field := range reflect.VisibleFields(table) {
			name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if name == "" || name == "-" {
				continue
			}
			keys[prefix+name] = field.Type
			if field.Type.Kind() == reflect.Struct {
				walk(prefix+name+".", field.Type)
			}
		}
	}
	walk("", reflect.TypeFor[Config]())
	mutations, _ := evolve.Mutations()
	for _, name := range mutations {
		keys[mutationsKey+"."+name] = reflect.TypeFor[float64]()
	}
	return keys
}

func decodeStrictly(text []byte, into any) error {
	return toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
}

// checkMutations finds unknown mutations, which a map accepts without a word.
// Decoding their table into an empty struct lists each with its line.
func checkMutations(name string, text []byte, given map[string]float64) error {
	known, retired := evolve.Mutations()
	var probe struct{ Search struct{ Mutations struct{} } }
	if listed, ok := errors.AsType[*toml.StrictMissingError](decodeStrictly(text, &probe)); ok {
		for _, entry := range listed.Errors {
			mutation := lastWord(strings.Join(entry.Key(), "."))
			_, isGiven := given[mutation]
			if isGiven && slices.Contains(retired, mutation) {
				line, _ := entry.Position()
				return fmt.Errorf("%s:%d: the mutation %s is gone, since searches did as well without it; remove the line", name, line, mutation)
			}
			if isGiven && !slices.Contains(known, mutation) {
				return unknownKey(name, &entry)
			}
		}
	}
	return nil
}

// explain turns a decoder's error into one line that speaks of keys, not of Go's types.
func explain(name string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return unknownKey(name, &unknown.Errors[0])
	}
	fault, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", name, err)
	}
	line, _ := fault.Position()
	key, message := strings.Join(fault.Key(), "."), strings.TrimPrefix(fault.Error(), "toml: ")
	if wanted := knownKeys()[key]; wanted != nil && strings.HasPrefix(message, "cannot ") {
		return fmt.Errorf("%s:%d: %s must be %s", name, line, key, describe(wanted))
	}
	return fmt.Errorf("%s:%d: %s; a config is TOML, in UTF-8", name, line, message)
}

func unknownKey(name string, fault *toml.DecodeError) error {
	line, _ := fault.Position()
	key := strings.Join(fault.Key(), ".")
	// The last word counts for most, since a key is often right but in the wrong table.
	distance := func(known string) int {
		return 100*levenshtein.ComputeDistance(lastWord(key), lastWord(known)) + levenshtein.ComputeDistance(key, known)
	}
	nearest := slices.MinFunc(slices.Sorted(maps.Keys(knownKeys())), func(a, b string) int { return distance(a) - distance(b) })
	return fmt.Errorf("%s:%d: unknown key %q; the nearest known key is %s", name, line, key, nearest)
}

func lastWord(key string) string { return key[strings.LastIndex(key, ".")+1:] }

func describe(wanted reflect.Type) string {
	switch wanted.Kind() {
	case reflect.Slice:
		return "a list in [ ], each item " + describe(wanted.Elem())
	case reflect.Struct, reflect.Map:
		return "a table"
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}
