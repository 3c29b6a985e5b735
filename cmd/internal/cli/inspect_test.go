package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/fitness"
)

func importanceOf(t *testing.T, arguments string) []fitness.Effect {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := Main(strings.Fields("inspect --json "+arguments), nil, &stdout, &stderr); status != exitDone {
		t.Fatalf("%s: %s", arguments, &stderr)
	}
	var report struct{ Importance []fitness.Effect }
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil {
		t.Fatal(err)
	}
	return report.Importance
}

func TestImportanceFindsKnownEffects(t *testing.T) {
	t.Chdir(t.TempDir())
	random := rand.New(rand.NewPCG(1, 1))
	var table strings.Builder
	table.WriteString("noise,weak,kind,bent,y\n")
	for range 2000 {
		noise, weak, kind, bent := random.NormFloat64(), random.NormFloat64(), random.IntN(3), 2*random.Float64()-1
		fmt.Fprintf(&table, "%.4f,%.4f,%c,%.4f,%.4f\n", noise, weak, 'a'+kind, bent, 0.5*weak+float64(kind)+6*math.Abs(bent))
	}
	writeFile(t, "known.csv", table.String())
	succeed(t, "coppice search known.csv --target y --sizes 40 --generations 1 --workers 1")
	snapshot, err := run.Read("known.coppice")
	if err != nil {
		t.Fatal(err)
	}
	// Shuffling a term of a sum costs twice its share of the variance. The bent one has no correlation with y.
	const variance = 3 + 2.0/3 + 0.25
	want := []fitness.Effect{{Column: "bent", Effect: 2 * 3 / variance}, {Column: "kind", Effect: 2 * 2.0 / 3 / variance}, {Column: "weak", Effect: 2 * 0.25 / variance}, {Column: "noise"}}
	measured := importanceOf(t, "known.coppice --data known.csv")
	for name, got := range map[string][]fitness.Effect{"stored": withUnread(snapshot.Front().Pick().Importance, snapshot.Schema.Columns), "measured": measured} {
		if len(got) != len(want) {
			t.Fatalf("%s: got %v", name, got)
		}
		for i, effect := range want {
			if got[i].Column != effect.Column || math.Abs(got[i].Effect-effect.Effect) > 0.005+0.2*effect.Effect {
				t.Errorf("%s: got %v, want %v", name, got[i], effect)
			}
		}
	}
}

func TestImportanceRanksTheChannelsOfASignal(t *testing.T) {
	t.Chdir(t.TempDir())
	random := rand.New(rand.NewPCG(1, 1))
	var table strings.Builder
	for row := range 400 {
		for range 6 {
			fmt.Fprintf(&table, "%d,%d,%d,", random.IntN(256), random.IntN(100)+row%2*150, random.IntN(256))
		}
		fmt.Fprintf(&table, "%c\n", 'a'+row%2)
	}
	writeFile(t, "signal.csv", table.String())
	succeed(t, "coppice train signal.csv --shape 1x6x3 --method dense --hidden 0 --epochs 200 -o signal.json")
	got := importanceOf(t, "signal.json --data signal.csv")
	if len(got) != 3 || got[0].Column != "channel 2" || math.Abs(got[0].Effect-0.5) > 0.05 || got[1].Effect > 0.02 {
		t.Errorf("got %v, want the second channel alone, with half of the accuracy", got)
	}
}

func TestImportanceNamesTheChannelsOfALog(t *testing.T) {
	t.Chdir(t.TempDir())
	random := rand.New(rand.NewPCG(1, 1))
	var log strings.Builder
	log.WriteString("hum,tilt,activity\n")
	for row := range 4000 {
		fmt.Fprintf(&log, "%.3f,%.3f,%c\n", random.NormFloat64(), random.NormFloat64()+float64(row/100%2*2), 'a'+row/100%2)
	}
	writeFile(t, "log.csv", log.String())
	succeed(t, "coppice train log.csv --target activity --window 10 --method dense --hidden 0 --epochs 100 -o log.json")
	got := importanceOf(t, "log.json --data log.csv")
	if len(got) != 2 || got[0].Column != "tilt" || got[0].Effect < 0.3 || got[1].Column != "hum" || got[1].Effect > 0.05 {
		t.Errorf("got %v", got)
	}
}
