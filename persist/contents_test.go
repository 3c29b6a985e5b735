package persist

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

var testSizes = []int{100, 200, 300}

func randomCandidate(random *rand.Rand) Candidate {
	return Candidate{
		ID: fmt.Sprint(random.Uint32()), Network: networktest.Random(random, networktest.Options{Kind: networktest.Sparse}),
		Genes: fitness.DefaultGenes(fitness.Adam), Size: network.Size{Connections: random.IntN(300)},
		Validation: fitness.Score{Task: network.Classify, Loss: random.Float64()},
	}
}

// randomContents has a record of every kind.
func randomContents(random *rand.Rand) Contents {
	state := &State{Rungs: make([][]Candidate, len(testSizes)), Mutations: map[string]Tally{"grow": {Tried: 3}}}
	for rung := range state.Rungs {
		state.Rungs[rung] = []Candidate{randomCandidate(random), randomCandidate(random)}
		state.Archive = append(state.Archive, Champion{Candidate: randomCandidate(random), Test: fitness.Assessment{Confusion: [][]int{{1, 2}}}})
	}
	contents := Contents{
		Header:    &Header{Kind: StudyRun, Name: "not \xff UTF-8", Resolved: bytes.Repeat([]byte(" "), 1200)},
		Progress:  Progress{Origin: Origin{Source: "/data"}, Workers: map[string]int{"local": 7}},
		Ancestors: []*network.Network{networktest.Random(random, networktest.Options{Kind: networktest.Mixed})},
		Searches:  map[string]Search{"a": {State: state}, "founding": {Journal: map[uint64]*fitness.Result{1: {Failure: "diverged", Selection: math.NaN()}}}},
		Cells:     map[string]*Cell{"done": {Champion: state.Archive[0], Detail: []byte(`{"seed":1}`)}, "empty": {}},
	}
	return advanced(contents, random)
}

// advanced returns the contents a generation later, with some records replaced and some kept.
func advanced(contents Contents, random *rand.Rand) Contents {
	contents = contents.Clone()
	search := contents.Searches["a"]
	state := *search.State
	state.Generation++
	state.Rungs = slices.Clone(state.Rungs)
	for rung, members := range state.Rungs {
		kept := members[1]
		kept.Grace++
		state.Rungs[rung] = []Candidate{kept, randomCandidate(random)}
	}
	contents.Searches["a"] = Search{
		State: &state, History: search.History.With(&state, network.ByConnections, testSizes),
		Journal: map[uint64]*fitness.Result{random.Uint64(): {Network: randomCandidate(random).Network, Work: 1}},
	}
	return contents
}

// same compares field by field, and so shares nothing with how records are packed.
func same(a, b Contents) bool { return spell(reflect.ValueOf(a)) == spell(reflect.ValueOf(b)) }

// spell writes out a value in full. Nil and empty are alike.
func spell(value reflect.Value) string {
	var parts []string
	switch value.Kind() {
	case reflect.Pointer:
		return spell(value.Elem())
	case reflect.Struct:
		for _, field := range value.Fields() {
			parts = append(parts, spell(field))
		}
	case reflect.Slice:
		for _, item := range value.Seq2() {
			parts = append(parts, spell(item))
		}
	case reflect.Map:
		for key, item := range value.Seq2() {
			parts = append(parts, spell(key)+":"+spell(item))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprint(value)
	}
	return "{" + strings.Join(parts, " ") + "}"
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newRun returns an open run file that has had a few commits.
func newRun(t *testing.T) (path string, w *Writer, contents Contents) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "a.coppice")
	w, _, err := OpenWriter(path)
	check(t, err)
	t.Cleanup(func() { w.Close() })
	random := rand.New(rand.NewPCG(1, 2))
	contents = randomContents(random)
	for range 40 {
		contents = advanced(contents, random)
		check(t, w.Commit(contents))
	}
	return path, w, contents
}

func expectContents(t *testing.T, path string, want Contents) {
	t.Helper()
	got, err := Read(path)
	check(t, err)
	if !same(got, want) {
		t.Fatal("the file does not hold what was committed")
	}
}

func TestDigest(t *testing.T) {
	fresh := func() *State { return randomContents(rand.New(rand.NewPCG(1, 2))).Searches["a"].State }
	for name, c := range map[string]struct {
		edit    func(*State)
		changes bool
	}{
		"generation":  {func(s *State) { s.Generation++ }, true},
		"weight":      {func(s *State) { s.Rungs[1][1].Network.Weights()[0].Value++ }, true},
		"genes":       {func(s *State) { s.Rungs[0][0].Genes.Rate *= 2 }, true},
		"champion":    {func(s *State) { s.Archive[2].Validation.Loss++ }, true},
		"test scores": {func(s *State) { s.Archive[0].Test.Score.Accuracy++ }, false},
	} {
		state := fresh()
		c.edit(state)
		if changed := state.Digest() != fresh().Digest(); changed != c.changes {
			t.Errorf("%s: digest changed is %v", name, changed)
		}
	}
}

func TestHistoryIsWholeAtFirstAndThenThins(t *testing.T) {
	var history History
	for generation := range 50_000 {
		history = history.With(&State{Generation: generation}, network.ByConnections, nil)
		if generation < 128 && len(history) != generation+1 || len(history) > 200 {
			t.Fatalf("%d points at generation %d", len(history), generation)
		}
	}
	previous := -1
	for _, point := range history {
		if gap := point.Generation - previous; gap < 1 || gap > min(max(point.Generation/8, 1), 50_000/64) {
			t.Fatalf("generation %d follows %d", point.Generation, previous)
		}
		previous = point.Generation
	}
	if previous != 49_999 {
		t.Fatalf("the history ends at %d", previous)
	}
}
