package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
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
