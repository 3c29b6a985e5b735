package fitness

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// warped returns the first row of many distortions of one signal.
func warped(f *network.FrontEnd, d Distortions, feature func(i int) float32) (rows [][]float64) {
	w := newWarper(f, d, float32(f.Frames()), false, rand.New(rand.NewPCG(1, 1)))
	for range 200 {
		for i := range w.source() {
			w.source()[i][0] = feature(i)
		}
		var row []float64
		for _, lane := range w.warp() {
			row = append(row, float64(lane[0]))
		}
		rows = append(rows, row)
	}
	return rows
}

func raw(steps, channels int) *network.FrontEnd {
	return &network.FrontEnd{Steps: steps, Channels: channels, Frame: 1, Stride: 1, Statistics: []network.Statistic{network.Mean}}
}

func TestEachDistortionReachesItsStrengthAndNoFurther(t *testing.T) {
	ramp, level := func(i int) float32 { return float32(i) }, func(int) float32 { return 1 }
	for name, c := range map[string]struct {
		Distortions
		feature func(int) float32
		measure func(row []float64) float64
		want    float64
	}{
		"shift":   {Distortions{Shift: 0.1}, ramp, func(row []float64) float64 { return row[50] - 50 }, 10},
		"stretch": {Distortions{Stretch: 0.2}, ramp, func(row []float64) float64 { return math.Log(row[51] - row[50]) }, 0.2},
		"warp":    {Distortions{Warp: 0.2}, ramp, func(row []float64) float64 { return row[50] - 50 }, 5},
		"gain":    {Distortions{Gain: 0.3}, level, func(row []float64) float64 { return math.Log(row[7]) }, 0.3},
		"mask": {Distortions{Mask: 0.3}, level, func(row []float64) float64 {
			return float64(len(slices.DeleteFunc(row, func(x float64) bool { return x != 0 })))
		}, 30},
	} {
		most := 0.0
		for _, row := range warped(raw(100, 1), c.Distortions, c.feature) {
			most = max(most, math.Abs(c.measure(row)))
		}
		if most < 0.9*c.want || most > 1.001*c.want {
			t.Errorf("%s reaches %v, want %v", name, most, c.want)
		}
	}
}

func TestRotationTurnsThreeAxesAlikeAtEveryStep(t *testing.T) {
	turned := 0.0
	for _, row := range warped(raw(10, 3), Distortions{Rotation: 0.1}, func(i int) float32 { return []float32{0.6, 0, 0.8}[i%3] }) {
		turned = max(turned, math.Abs(row[1]))
		if length := math.Hypot(math.Hypot(row[0], row[1]), row[2]); math.Abs(length-1) > 0.02 || math.Abs(row[1]-row[28]) > 1e-6 {
			t.Fatalf("got %v", row)
		}
	}
	if turned < 0.1 {
		t.Errorf("the second axis moved by only %v", turned)
	}
}

func TestSilenceStaysSilent(t *testing.T) {
	f := &network.FrontEnd{Steps: 160, Channels: 1, Frame: 16, Stride: 16, Spectrum: network.Fourier, Bands: []int{3, 4}}
	for _, row := range warped(f, Distortions{Gain: 0.5, Drift: 0.5, Noise: 0.2}, func(i int) float32 { return 9 * float32(1-i/10) }) {
		if slices.Max(row[10:]) != 0 || slices.Min(row[10:]) != 0 || row[0] == 9 || slices.Max(row[:10]) <= 0 {
			t.Fatalf("got %v", row)
		}
	}
}

func TestTheFeedKeepsLabelsWithTheirSignalsAndDealsAllAboutEqually(t *testing.T) {
	for _, rows := range []int{5, 110, 1100} {
		part := dataset.Part{Rows: rows}
		var samples []int16
		for row := range rows {
			samples = append(samples, int16(row%64*64), int16(row/64*64))
		}
		for first := 0; first < rows; first += kernel.Rows {
			tile := dataset.Tile{Rows: min(rows-first, kernel.Rows), Samples: samples}
			for r := range tile.Rows {
				tile.Targets[r], tile.Spans = float32(first+r), append(tile.Spans, dataset.Span{From: int32(2 * (first + r)), To: int32(2*(first+r) + 2)})
			}
			part.Tiles = append(part.Tiles, tile)
		}
		feed := newSignalFeed(Job{Network: &network.Network{FrontEnd: raw(2, 1)}}, []dataset.Part{part}, false, rand.New(rand.NewPCG(1, 1)))
		seen := make([]int, rows)
		for range 500 {
			tile := feed.next()
			for r, target := range tile.Targets {
				seen[int(target)]++
				if row := (tile.Floats[0][r] + 64*tile.Floats[1][r]) / network.FeatureStep; row != target {
					t.Fatalf("signal %v has the label of %v", row, target)
				}
			}
		}
		if least, most := slices.Min(seen), slices.Max(seen); most*10 > least*map[bool]int{true: 12, false: 22}[rows < 1000] {
			t.Errorf("of %d signals, some come %d times and some %d", rows, least, most)
		}
	}
}
