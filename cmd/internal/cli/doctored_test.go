package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/persist"
)

// An edit puts a value that no search would write in one place of a run.
type edit struct {
	name  string
	apply func()
}

// editsOf lists the edits of a value and of all that it holds. Of a list or a
// map, it enters only the last item. done tells the holder of a copy to take it back.
func editsOf(place string, value reflect.Value, done func()) (edits []edit) {
	offer := func(others ...any) {
		for _, other := range others {
			edits = append(edits, edit{fmt.Sprintf("%s = %.20s", place, fmt.Sprint(other)), func() {
				value.SetZero()
				if other != nil {
					value.Set(reflect.ValueOf(other).Convert(value.Type()))
				}
				done()
			}})
		}
	}
	enterCopy := func(place string, item reflect.Value, putBack func(reflect.Value)) {
		copied := reflect.New(item.Type()).Elem()
		copied.Set(item)
		edits = append(edits, editsOf(place, copied, func() { putBack(copied); done() })...)
	}
	var parsed any
	switch kind := value.Kind(); {
	case value.Type() == reflect.TypeFor[json.RawMessage]():
		decoder := json.NewDecoder(bytes.NewReader(value.Bytes()))
		decoder.UseNumber()
		if decoder.Decode(&parsed) == nil {
			enterCopy(place, reflect.ValueOf(parsed), func(changed reflect.Value) {
				text, _ := json.Marshal(changed.Interface())
				value.SetBytes(text)
			})
		}
	case value.Type() == reflect.TypeFor[json.Number]():
		offer("0", "-1", "2000000000")
	case value.CanInt(), value.CanUint():
		offer(0, -1, 2_000_000_000)
	case value.CanFloat():
		offer(0, -1e300, math.NaN())
	case kind == reflect.String:
		offer("", "x")
	case kind == reflect.Bool:
		offer(!value.Bool())
	case kind == reflect.Struct:
		for field, item := range value.Fields() {
			if field.IsExported() {
				edits = append(edits, editsOf(place+"."+field.Name, item, done)...)
			}
		}
	case value.IsZero():
	case kind == reflect.Interface:
		enterCopy(place, value.Elem(), value.Set)
	case kind == reflect.Pointer:
		if strings.HasSuffix(place, ".Network") || strings.HasSuffix(place, ".State") {
			offer(nil)
		}
		edits = append(edits, editsOf(place, value.Elem(), done)...)
	case kind == reflect.Slice && value.Len() > 0:
		offer(nil, value.Slice(1, value.Len()).Interface(), reflect.AppendSlice(value.Slice3(0, value.Len(), value.Len()), value).Interface())
		edits = append(edits, editsOf(place+"[]", value.Index(value.Len()-1), done)...)
	case kind == reflect.Map:
		offer(nil)
		keys := map[string]reflect.Value{}
		for _, key := range value.MapKeys() {
			keys[fmt.Sprint(key)] = key
		}
		names := slices.Sorted(maps.Keys(keys))
		if value.Type().Elem().Kind() != reflect.Interface { // A map of interfaces is a JSON object.
			names = names[:min(len(names), 1)]
		}
		for _, name := range names {
			enterCopy(place+"."+name, value.MapIndex(keys[name]), func(item reflect.Value) { value.SetMapIndex(keys[name], item) })
		}
	}
	return edits
}

// doctor makes one edit to a released run, and saves it with checksums that hold.
func doctor(t *testing.T, name string, choose func([]edit) edit) {
	contents, err := persist.Read(name + ".coppice")
	if err != nil {
		t.Fatal(err)
	}
	choose(editsOf(name, reflect.ValueOf(&contents).Elem(), func() {})).apply()
	os.Remove("doctored.coppice")
	writer, _, err := persist.OpenWriter("doctored.coppice")
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	if err := writer.Commit(contents); err != nil {
		t.Fatal(err)
	}
}

func FuzzDoctoredRun(f *testing.F) {
	for _, seed := range []string{
		"founded.Header.Resolved.sizes = <nil>", "founded.Searches.search.State.Rungs[] = <nil>",
		"founded.Searches.search.State.Rungs[][].Network = <nil>", "founded.Searches.search.State.Rungs[][].Genes.Sharing.Values = 2000000000",
		"founded.Searches.search.State.Archive[].Candidate.Validation.LossError = NaN", "founded.Searches.search.State.Archive[].Test.Confusion[] = [6 7 5 6 7 5]",
		"groups.Searches.search.State.Archive[].Candidate.Network.Groups[].Height = 2000000000",
		"halfstudy.Header.Resolved.seeds = 2000000000", "halfstudy.Header.Resolved.methods = <nil>", "halfstudy.Cells.evolved/20/1.Detail.rows = <nil>",
	} {
		name, _, _ := strings.Cut(seed, ".")
		f.Add(slices.Index(doctoredRuns, name), seed, uint(0))
	}
	f.Fuzz(func(t *testing.T, which int, wanted string, number uint) {
		enterReleased(t)
		name := doctoredRuns[uint(which)%uint(len(doctoredRuns))]
		doctor(t, name, func(edits []edit) edit {
			found := slices.IndexFunc(edits, func(e edit) bool { return e.name == wanted })
			return edits[(uint(found)+number)%uint(len(edits))]
		})
		resume := "resume --time 50ms --workers 1 --data " + cmp.Or(releasedSearches[name], "table.csv")
		for _, command := range []string{"status", "status --json", "report -o doctored.html", "inspect", "export -o - --format c", resume} {
			var stderr strings.Builder
			if Main(append(strings.Fields(command), "doctored.coppice"), nil, io.Discard, &stderr) != exitDone && !strings.Contains(stderr.String(), "coppice: ") {
				t.Errorf("%s failed without a reason", command)
			}
		}
	})
}

var doctoredRuns = []string{"founded", "groups", "switchnet", "bytes", "halfstudy"}
