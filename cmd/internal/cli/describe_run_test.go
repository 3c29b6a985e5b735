package cli

import (
	"strings"
	"testing"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/persist"
)

func TestStatusAndTheLogSayWhyCandidatesFailed(t *testing.T) {
	snapshot := &run.Snapshot{Header: &persist.Header{Kind: persist.SearchRun}}
	snapshot.State = &persist.State{Evaluations: 9, Failures: 3, Reasons: persist.Reasons{"training diverged": 2, "panic": 1}}
	var log strings.Builder
	newProgress(&log, false).logFront(snapshot)
	for _, text := range []string{statusText("a.coppice", snapshot), log.String(), newStatusJSON(snapshot).FailureReason} {
		if !strings.Contains(text, "training diverged") {
			t.Errorf("no reason in %q", text)
		}
	}
}
