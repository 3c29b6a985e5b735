package remote

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

// fill sets every field, so that one added later is covered as well.
func fill(value reflect.Value, random *rand.Rand) {
	if net, ok := value.Addr().Interface().(**network.Network); ok {
		*net = networktest.Random(random, networktest.Options{Quantised: random.IntN(2) == 0})
		(*net).FrontEnd = networktest.RandomFrontEnd(random)
		for _, weight := range (*net).Weights() {
			weight.Moment = random.Float32()
		}
		return
	}
	switch value.Kind() {
	case reflect.Struct:
		for field, inner := range value.Fields() {
			if field.Name == "_" || field.Name == "frontEnd" {
				continue // Only a search's own copies of a schema are behind a front end.
			}
			if !field.IsExported() {
				panic(fmt.Sprintf("%v.%s is not exported, so workers would not get it", value.Type(), field.Name))
			}
			fill(inner, random)
		}
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), random)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), random)
	case reflect.Array:
		for i := range value.Len() {
			fill(value.Index(i), random)
		}
	case reflect.String:
		value.SetString("not UTF-8: \xff")
	case reflect.Bool:
		value.SetBool(true)
	default:
		value.Set(reflect.ValueOf(1 + 100*random.Float64()).Convert(value.Type()))
	}
}

func expectRoundTrip[T any](t *testing.T, encode func(T) []byte, decode func([]byte) (T, error)) {
	for seed := range uint64(20) {
		var sent T
		fill(reflect.ValueOf(&sent).Elem(), rand.New(rand.NewPCG(seed, 0)))
		encoded := encode(sent)
		got, err := decode(encoded)
		if before, after := describe(reflect.ValueOf(sent)), describe(reflect.ValueOf(got)); err != nil || before != after {
			t.Fatalf("%v\nsent %s\ngot  %s", err, before, after)
		}
		if _, err := decode(encoded[:len(encoded)-1]); err == nil {
			t.Fatal("a short message was taken")
		}
	}
}

// describe prints a value with what its pointers lead to, and nil slices like empty ones.
func describe(value reflect.Value) string {
	var parts []string
	value = reflect.Indirect(value)
	switch value.Kind() {
	case reflect.Struct:
		for field, inner := range value.Fields() {
			parts = append(parts, field.Name+":"+describe(inner))
		}
	case reflect.Slice:
		for _, item := range value.Seq2() {
			parts = append(parts, describe(item))
		}
	default:
		return fmt.Sprintf("%#v", value)
	}
	return fmt.Sprint(parts)
}

func TestEveryFieldTravels(t *testing.T) {
	expectRoundTrip(t, encodeJob, decodeJob)
	expectRoundTrip(t, encodeResult, decodeResult)
}

func TestDataTravelsWithoutItsTestRows(t *testing.T) {
	var filled dataset.Data
	fill(reflect.ValueOf(&filled).Elem(), rand.New(rand.NewPCG(1, 0)))
	for _, tile := range tilesOf(&filled) {
		tile.Rounded = false // Only the trainer's own copies of tiles are.
	}
	for name, want := range map[string]dataset.Data{"every field": filled, "digits": *load(t, "digits", 1), "xor": *load(t, "xor", 1)} {
		got, err := decodeData(encodeData(&want))
		check(t, err)
		want.Name, want.Notes, want.Split, want.Test = "", nil, network.Split{}, dataset.Part{}
		if !reflect.DeepEqual(*got, want) {
			t.Errorf("%s changed on the way", name)
		}
	}
}

func TestLargeDataAndNetworksTravel(t *testing.T) {
	t.Parallel()
	data := noise(t, 3000)
	job := newJob(data, 120, 1)
	if min(len(encodeData(data)), len(encodeJob(job))) <= 1<<20 {
		t.Fatal("the data or the job fits in one message")
	}
	r := newRig(t, Options{})
	r.startWorker("w", nil)
	r.expectAsLocal(data, job)
	r.expectCounts(map[string]int{"w": 1})
}

func TestDataIsFetchedOnceAndItsCopyVerified(t *testing.T) {
	t.Parallel()
	r, folder := newRig(t, Options{}), t.TempDir()
	expectFetches := func(want int) {
		t.Helper()
		h := r.startWorker("w", func(h *testWorker) { h.Cache = folder })
		for _, seed := range []uint64{1, 2, 1} {
			data := load(t, "spirals", seed)
			r.expectAsLocal(data, newJob(data, 4, 1), newJob(data, 4, 2))
		}
		if h.quit(); h.count("fetched") != want {
			t.Errorf("want %d fetches; the worker said %q", want, h.lines)
		}
	}
	stale, foreign := filepath.Join(folder, strings.Repeat("0", 64)+".tiles"), filepath.Join(folder, "mine.tiles")
	for _, path := range []string{stale, foreign} {
		check(t, os.WriteFile(path, nil, 0o600))
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*cacheLife)))
	}
	expectFetches(2)
	expectFetches(0)
	files, err := filepath.Glob(filepath.Join(folder, "*"))
	if err != nil || len(files) != 3 || files[2] != foreign {
		t.Fatalf("the cache holds %q, %v", files, err)
	}
	content, err := os.ReadFile(files[0])
	check(t, err)
	content[len(content)/2] ^= 1
	check(t, os.WriteFile(files[0], content, 0o600))
	expectFetches(1)
}

func TestCheckResult(t *testing.T) {
	data := load(t, "spirals", 1)
	job := newJob(data, 8, 1)
	sound, err := fitness.Local{Data: data}.Evaluate(t.Context(), job)
	check(t, err)
	check(t, checkResult(sound, job, &data.Schema))
	check(t, checkResult(fitness.Result{Failure: "training diverged", Work: 1}, job, &data.Schema))
	for fault, spoil := range map[string]func(*fitness.Result, *fitness.Job){
		"no network":         func(r *fitness.Result, _ *fitness.Job) { r.Network = nil },
		"wild source":        func(r *fitness.Result, _ *fitness.Job) { r.Network.Hidden[0].Connections[0].Index = 99 },
		"other inputs":       func(r *fitness.Result, _ *fitness.Job) { r.Network.Inputs++ },
		"other outputs":      func(r *fitness.Result, _ *fitness.Job) { r.Network.Outputs = r.Network.Outputs[:1] },
		"NaN weight":         func(r *fitness.Result, _ *fitness.Job) { r.Network.Weights()[0].Value = float32(math.NaN()) },
		"understated size":   func(r *fitness.Result, _ *fitness.Job) { r.Size.Bytes-- },
		"over the limit":     func(r *fitness.Result, j *fitness.Job) { j.Limit.Size = r.Size.Connections - 1 },
		"NaN loss":           func(r *fitness.Result, _ *fitness.Job) { r.Selection = math.NaN() },
		"accuracy above 1":   func(r *fitness.Result, _ *fitness.Job) { r.Validation.Accuracy = 2 },
		"infinite work":      func(r *fitness.Result, _ *fitness.Job) { r.Work = math.Inf(1) },
		"failure with a net": func(r *fitness.Result, _ *fitness.Job) { r.Failure = "x" },
	} {
		result, job := sound, job
		result.Network = sound.Network.Clone()
		if spoil(&result, &job); checkResult(result, job, &data.Schema) == nil {
			t.Errorf("a result with %s passed", fault)
		}
	}
}
