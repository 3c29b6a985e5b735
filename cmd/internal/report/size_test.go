package report

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// longRun imitates 100,000 evaluations on 28×28 images, with a ladder of 16
// rungs from 5,000 connections up, and every score and gene on the move.
func longRun() Subject {
	const rungs, generations, classes = 16, 1000, 10
	random := rand.New(rand.NewPCG(1, 1))
	schema := network.Schema{Task: network.Classify, Shape: network.Shape{Height: 28, Width: 28, Channels: 1}}
	test := fitness.Assessment{Rows: 10_000, Score: fitness.Score{Task: network.Classify, Accuracy: 0.9}}
	for class := range classes {
		schema.Classes, test.Confusion = append(schema.Classes, fmt.Sprint(class)), append(test.Confusion, random.Perm(classes))
	}
	s := &run.Snapshot{Header: &persist.Header{Kind: persist.SearchRun, Name: "long", Schema: schema}, Settings: evolve.DefaultSettings()}
	s.State = &persist.State{Rungs: make([][]persist.Candidate, rungs)}
	for rung := range rungs {
		size := 5000 + 1000*rung
		net := wiring.Sparse(&schema, []int{150, 80, 40}, size, random)
		for _, weight := range net.Weights() {
			weight.Threshold = random.Float32() * weight.Value * weight.Value
		}
		candidate := persist.Candidate{ID: fmt.Sprint(rung), Network: net, Size: network.Size{Connections: size}, Validation: test.Score}
		s.Settings.Sizes, s.State.Rungs[rung] = append(s.Settings.Sizes, size), []persist.Candidate{candidate}
		s.State.Archive = append(s.State.Archive, persist.Champion{Candidate: candidate, Test: test})
	}
	for generation := range generations + 1 {
		s.State.Generation, s.State.Evaluations, s.State.Work = generation, 100*generation, float64(30*generation+10)
		for rung := range rungs {
			s.State.Archive[rung].Validation.Loss = (1 + random.Float64()) / float64(rung+1)
			x := random.Float64
			s.State.Rungs[rung][0].Genes = fitness.Genes{
				Rate: x(), Momentum: x(), Decay: x(), ThresholdRate: x(), Exponent: x(), Dropout: x(), Sharing: fitness.Sharing{Values: random.IntN(99)},
			}
		}
		s.History = s.History.With(s.State, s.Settings.SizeBy, s.Settings.Sizes)
	}
	s.State.Mutations = map[string]persist.Tally{"grow": {Tried: 100_000, Survived: 40_000, Improved: 9_000}}
	return Subject{Snapshot: s}
}

func TestALongRunGivesAPageUnder5MB(t *testing.T) {
	subject := longRun()
	subject.Chosen = &subject.State.Archive[3]
	if size := len(pageOf(t, subject)); size >= 5_000_000 {
		t.Errorf("the page has %d bytes", size)
	}
	found := must(Build(subject))(t).Findings
	if found.First.ID != "3" || found.First.Portrait == nil || found.Pick.Portrait == nil ||
		!slices.ContainsFunc(found.Members, func(m *member) bool { return m.Portrait == nil }) {
		t.Error("the chosen network and the pick should be drawn, but not all the others")
	}
}

func BenchmarkLongRun(b *testing.B) {
	subject := longRun()
	began := fitness.ProcessSeconds()
	for b.Loop() {
		b.ReportMetric(float64(len(pageOf(b, subject)))/1e6, "MB")
	}
	b.ReportMetric((fitness.ProcessSeconds()-began)/float64(b.N), "CPU-s/op")
}
