package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/network"
)

// longLog has eight subjects, each with two stretches of 250 steps. One sample in 50 is missing.
func longLog() string {
	return generate("subject,x,y,label", 4000, func(row int, random *rand.Rand) string {
		x := fmt.Sprintf("%.3f", math.Sin(float64(row)/7)+random.Float64())
		if row%50 == 7 {
			x = ""
		}
		return fmt.Sprintf("%d,%s,%d,%c", row/500, x, random.IntN(1000), 'a'+row/250%2)
	})
}

func TestOverlappingWindowsShareTheirSamples(t *testing.T) {
	path := save(t, longLog())
	set, err := Read(path, Reading{Window: 100, Hop: 1})
	if err != nil {
		t.Fatal(err)
	}
	held := 0
	for row, raw := range set.main.Floats {
		held += len(raw) - set.main.Overlap(int32(row))
	}
	data, err := set.Split(1)
	if err != nil {
		t.Fatal(err)
	}
	scaled := len(data.Train.Tiles[0].Samples) + len(data.Validation.Tiles[0].Samples) + len(data.Test.Tiles[0].Samples)
	if windows := set.main.Len(); windows != 16*151 || held != 8000 || scaled != 8000 {
		t.Errorf("%d windows hold %d raw samples and %d scaled ones, want 2,416 in 8,000", windows, held, scaled)
	}
}

func TestEachWindowHasItsOwnSamples(t *testing.T) {
	path := save(t, longLog())
	data, err := Load(path, Reading{Window: 100, Hop: 30}, 1)
	if err != nil {
		t.Fatal(err)
	}
	part, _, err := Encode(path, Reading{}, &data.Schema, &data.Split)
	if err != nil {
		t.Fatal(err)
	}
	sampler, row := data.Schema.Sampler(), 0
	rows, _ := scanRows(t, data, path, Reading{Hop: 10})
	for raw := range part.Decode(&data.Schema) {
		// Each stretch of 250 steps holds six windows.
		start := 2 + row/6*250 + row%6*30
		want := sampler.Append(nil, rows[slices.IndexFunc(rows, func(r Row) bool { return r.Start == start })].Raw)
		if got := part.Tiles[row/64].Signal(row % 64); !slices.Equal(got, want) || !slices.Equal(sampler.Append(nil, raw), want) {
			t.Fatalf("window %d has other samples than line %d starts", row, start)
		}
		row++
	}
	if row != 96 {
		t.Errorf("got %d windows", row)
	}
}

func TestALogsTaskGoesByAllItsLabels(t *testing.T) {
	for want, label := range map[network.Task]func(row int) int{
		network.Regress:  func(row int) int { return max(row-1500, 0) },
		network.Classify: func(row int) int { return max(row-1500, 0) / 100 % 3 },
	} {
		data := load(t, generate("x,speed", 3000, func(row int, random *rand.Rand) string {
			return fmt.Sprintf("%.3f,%d", random.Float64(), label(row))
		}), Reading{Window: 20, Target: "speed"})
		if data.Schema.Task != want {
			t.Errorf("got %s, want %s", data.Schema.Task, want)
		}
	}
}

func TestALogThatCannotBeLearnedFromSaysWhy(t *testing.T) {
	for want, line := range map[string]func(row int, x float64) string{
		`the channel "x" varies by only`: func(row int, x float64) string { return fmt.Sprintf("%.9f,%c", 51.5+x/1e6, 'a'+row/50%2) },
		"no row has a label":             func(_ int, x float64) string { return fmt.Sprintf("%.3f,", x) },
	} {
		log := generate("x,label", 400, func(row int, random *rand.Rand) string { return line(row, random.Float64()) })
		_, err := Load(save(t, log), Reading{Window: 20, Target: "label"}, 1)
		wantError(t, err, want)
	}
}

func TestAModelOfClipsListensAlongARecording(t *testing.T) {
	data, err := Load(signalArray(t, 2, 8, wave), Reading{Signal: true}, 1)
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := scanRows(t, data, signalArray(t, 2, 20, wave), Reading{Hop: 4})
	if len(rows) != 30*4 || rows[3].Start != 13 || rows[3].Raw[1] != float32(wave(0, 1, 12)) {
		t.Errorf("got %d windows, of which the fourth is %v", len(rows), rows[3])
	}
}
