package main

import (
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

func TestReportPairsTheSplits(t *testing.T) {
	table := func(name string, scores ...float64) (trials []trial) {
		for _, score := range scores {
			trials = append(trials, trial{name: name, measure: "accuracy", pick: pick{score, network.Size{Connections: 70, Bytes: 150}, score + .005}, peer: peerResult{Size: 700, Score: score - .02, Pooled: .9}})
		}
		return trials
	}
	var out strings.Builder
	for _, rival := range []string{mlp, lightGBM} {
		report(&out, options{rival: rival, splits: 3, longer: 1}, [][]trial{table("a", .89, .90, .91), table("b", .8, .8, .8)})
	}
	for _, want := range []string{
		"| a (accuracy) | 90.0 | 88.0 | +2.0 ± 0.0 | +0.0 ± 2.5 | 70 | 700 | 10.0% |",
		"| a (accuracy) | 90.0 | 90.0 | +0.00 ± 2.5 | 88.0 | +2.00 ± 0.0 | -0.50 | 150 | 700 |",
		"| Mean | 85.0 | 83.0 | +2.0 ± 0.0 | -5.0 ± 1.2 |",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("want %s in\n%s", want, &out)
		}
	}
}
