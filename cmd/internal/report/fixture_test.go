package report

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/compare"
	"github.com/coppice/coppice/evolve/compare/method"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness/dataset"
)

// hostile is a name that would raise an error in the console, if it ever ran.
const hostile = `<script>x()</script>`

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// hostileTable has markup in every name that a user can give.
func hostileTable(t testing.TB) *dataset.Data {
	random := rand.New(rand.NewPCG(1, 1))
	var rows [][]float64
	var labels []string
	for range 200 {
		row := []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		rows, labels = append(rows, row), append(labels, map[bool]string{true: "</svg><img src=x>", false: "a\x1b&\"b"}[row[0] > row[1]*row[2]])
	}
	names := []string{hostile, "]]><!--", "{{.}}"}
	return must(must(dataset.FromRows(hostile, names, rows, labels, dataset.Reading{}))(t).Split(1))(t)
}

// smallSearch is a run file that a test can take further.
type smallSearch struct {
	path string
	data *dataset.Data
}

func newSmallSearch(t testing.TB) smallSearch {
	s := smallSearch{filepath.Join(t.TempDir(), "small.coppice"), hostileTable(t)}
	s.reach(t, 2)
	return s
}

func (s smallSearch) reach(t testing.TB, generation int) {
	settings := evolve.DefaultSettings()
	settings.Sizes, settings.CycleSteps = []int{5, 30}, 200
	must(run.Search(t.Context(), s.path, run.Plan{Data: s.data, Settings: &settings, Budget: run.Budget{Generations: generation}}))(t)
}

func (s smallSearch) read() (Subject, error) {
	snapshot, err := run.Read(s.path)
	return Subject{Snapshot: snapshot, Path: s.path, Data: hostile, Reached: hostile, Ending: hostile}, err
}

func smallStudy(t testing.TB) Subject {
	settings := compare.DefaultSettings()
	settings.Methods = []method.Name{compare.Evolved, method.Threshold, method.Magnitude}
	settings.Seeds, settings.Work, settings.Search.Sizes, settings.Search.CycleSteps = 3, 0.005, []int{6, 20}, 100
	data, session := hostileTable(t), must(run.Open(""))(t)
	defer session.Close()
	runner := must(compare.Begin(session, compare.Plan{Data: data, Settings: &settings}))(t)
	if err := runner.Run(t.Context(), 0, run.LocalPool(data, nil, 2), func() int { return 2 }); err != nil {
		t.Fatal(err)
	}
	return Subject{Snapshot: session.Snapshot(), Path: "study.coppice"}
}

func pageOf(t testing.TB, subject Subject) string {
	var page bytes.Buffer
	if err := must(Build(subject))(t).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}
