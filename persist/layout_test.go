package persist_test

import (
	"encoding"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

const layoutPath = "../docs/stored-keys.txt"

var update = flag.Bool("update", false, "write "+layoutPath+" again")

// layout lists what the working types store, a key to a line.
type layout struct {
	t     *testing.T
	lines []string
	// listed has the place where each struct's keys were first given.
	listed map[reflect.Type]string
	// tags are those that the encoder consults, in its order.
	tags []string
}

func (l *layout) add(place string, kind reflect.Type) {
	switch kind.Kind() {
	case reflect.Pointer:
		l.add(place, kind.Elem())
	case reflect.Map:
		l.add(place+"{"+kind.Key().Kind().String()+"}", kind.Elem())
	case reflect.Slice, reflect.Array:
		if kind.Elem() == reflect.TypeFor[byte]() {
			l.lines = append(l.lines, place+": bytes")
		} else {
			l.add(place+"[]", kind.Elem())
		}
	case reflect.Struct:
		l.addFields(place, kind)
	default:
		l.lines = append(l.lines, place+": "+kind.Kind().String())
		l.addNames(place, kind)
	}
}

// addNames lists the numbers under which a run holds what a model has names for.
func (l *layout) addNames(place string, kind reflect.Type) {
	if _, named := reflect.New(kind).Interface().(encoding.TextUnmarshaler); !named || kind.Kind() != reflect.Uint8 || l.listed[kind] != "" {
		return
	}
	l.listed[kind] = place
	for number := range uint8(255) {
		name, _ := reflect.ValueOf(number).Convert(kind).Interface().(encoding.TextMarshaler).MarshalText()
		if reflect.New(kind).Interface().(encoding.TextUnmarshaler).UnmarshalText(name) == nil {
			l.lines = append(l.lines, fmt.Sprintf("%s: %d is %s", place, number, name))
		}
	}
}

func (l *layout) addFields(place string, kind reflect.Type) {
	if first := l.listed[kind]; first != "" {
		l.lines = append(l.lines, place+": the keys of "+first)
		return
	}
	l.listed[kind] = place
	l.addKeys(place, kind)
}

func (l *layout) addKeys(place string, kind reflect.Type) {
	for field := range kind.Fields() {
		switch key := l.key(field); {
		case field.Name == "_":
		case key == "" && field.Anonymous && l.listed[field.Type] == "":
			l.addKeys(place, field.Type)
		case key == "" && field.Anonymous:
			l.add(place, field.Type)
		case key == "" || !field.IsExported() && key != "-":
			l.t.Errorf(`%v.%s is not stored under a key of its own; tag it %s:"its_key,omitzero", or "-" if it need not be kept`, kind, field.Name, l.tags[0])
		case key != "-":
			l.add(place+"."+key, field.Type)
		}
	}
}

func (l *layout) key(field reflect.StructField) string {
	for _, name := range l.tags {
		if tag, found := field.Tag.Lookup(name); found {
			key, _, _ := strings.Cut(tag, ",")
			return key
		}
	}
	return ""
}

func TestWorkingTypesStoreTheKeysOfTheLayout(t *testing.T) {
	l := layout{t: t, listed: map[reflect.Type]string{}}
	for _, record := range []struct {
		name, tags string
		value      any
	}{
		{"activation", "", network.Identity},
		{"shape", "cbor json", network.Shape{}},
		{"source", "cbor json", network.Source{}},
		{"weight", "cbor json", network.Weight{}},
		{"connection", "cbor json", network.Connection{}},
		{"unit", "cbor json", network.Unit{}},
		{"network", "cbor json", network.Network{}},
		{"schema", "cbor json", network.Schema{}},
		{"split", "cbor json", network.Split{}},
		{"model", "json", network.Model{}},
		{"genes", "cbor json", fitness.Genes{}},
		{"size", "cbor json", network.Size{}},
		{"score", "cbor json", fitness.Score{}},
		{"header", "cbor json", persist.Header{}},
		{"index", "cbor json", persist.Index{}},
		{"member", "cbor json", persist.Candidate{}},
		{"champion", "cbor json", persist.Champion{}},
		{"result", "cbor json", fitness.Result{}},
		{"point", "cbor json", persist.Point{}},
		{"cell", "cbor json", persist.LabelledCell{}},
		{"search_settings", "json", evolve.Settings{}},
		{"study_settings", "json", compare.Settings{}},
		{"cell_detail", "json", compare.Cell{}},
	} {
		l.lines, l.tags = append(l.lines, ""), strings.Fields(record.tags)
		l.add(record.name, reflect.TypeOf(record.value))
	}
	text, err := os.ReadFile(layoutPath)
	if err != nil {
		t.Fatal(err)
	}
	preface, keys, _ := strings.Cut(strings.ReplaceAll(string(text), "\r", ""), "\n\n")
	written := strings.Split(keys, "\n")
	for _, line := range written {
		if line != "" && !slices.Contains(l.lines, line) && !*update {
			t.Errorf("nothing stores %q any more, so files that hold it would be misread; once released, a key changes only with the format's version", line)
		}
	}
	for _, line := range l.lines {
		if !slices.Contains(written, line) && !*update {
			t.Errorf("%s lacks %q; add it with: go test ./persist -run Layout -update", layoutPath, line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile(layoutPath, []byte(preface+"\n"+strings.Join(l.lines, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
