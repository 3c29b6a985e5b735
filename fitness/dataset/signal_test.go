package dataset

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

// wave is sample step of a channel of a series, which is smooth and unlike any other.
func wave(series, channel, step int) float64 {
	return math.Round(1000*math.Sin(float64(series*7+channel*3)+float64(step)/4)) / 1000
}

func joined(count int, between string, item func(i int) any) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprint(item(i))
	}
	return strings.Join(items, between)
}

func scanRows(t *testing.T, data *Data, path string, reading Reading) (rows []Row, notes []string) {
	t.Helper()
	notes, err := Scan(path, reading, &data.Schema, &data.Split, func(row Row) error {
		row.Raw = slices.Clone(row.Raw)
		rows = append(rows, row)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows, notes
}

func saveFiles(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// signalArray is a NumPy file of 30 series, with the labels beside it.
func signalArray(t *testing.T, a, b int, value func(series, i, j int) float64) string {
	encode := func(shape string, values []float64) string {
		header := fmt.Sprintf("%-117s\n", "{'descr': '<f8', 'fortran_order': False, 'shape': ("+shape+"), }")
		data, _ := binary.Append(nil, binary.LittleEndian, values)
		return "\x93NUMPY\x01\x00\x76\x00" + header + string(data)
	}
	var values, labels []float64
	for i := range 30 * a * b {
		values = append(values, value(i/(a*b), i/b%a, i%b))
	}
	for series := range 30 {
		labels = append(labels, float64(series%2))
	}
	return filepath.Join(saveFiles(t, map[string]string{"X.npy": encode(fmt.Sprintf("30, %d, %d", a, b), values), "y.npy": encode("30,", labels)}), "X.npy")
}

func TestTheSameSignalsHashAlikeInEveryFormat(t *testing.T) {
	archive := func(header, between string, sample func(series, channel, step int) any, label string) string {
		return save(t, header+"@data\n"+joined(30, "\n", func(series int) any {
			return fmt.Sprintf(label, joined(2, between, func(c int) any { return joined(8, ",", func(step int) any { return sample(series, c, step) }) }), series%2)
		}))
	}
	plain := func(series, channel, step int) any { return wave(series, channel, step) }
	stamped := func(series, c, step int) any {
		return fmt.Sprintf("(2024-01-01 00:00:0%d,%v)", step, wave(series, c, step))
	}
	files := map[string]string{}
	for series := range 30 {
		files[fmt.Sprintf("%02d_%d.csv", series, series%2)] = "ms,x,y\n" + joined(8, "\n", func(step int) any {
			return fmt.Sprintf("%d,%v,%v", 20*step, wave(series, 0, step), wave(series, 1, step))
		})
	}
	var want string
	for name, c := range map[string]struct {
		path string
		Reading
	}{
		"ts":             {archive("@problemName p\n@classLabel true 0 1\n", ":", plain, "%s:%d"), Reading{}},
		"ts with times":  {archive(strings.Repeat("# A long preamble.\r\n", 400)+"@timeStamps true\n@classLabel true 0 1\n", ":", stamped, "%s:%d"), Reading{}},
		"arff":           {archive("@relation r\n@attribute s relational\n@attribute a numeric\n@end s\n@attribute c {0,1}\n", `\n`, plain, "'%s',%d"), Reading{}},
		"channels first": {signalArray(t, 2, 8, wave), Reading{Signal: true}},
		"channels last":  {signalArray(t, 8, 2, func(series, step, c int) float64 { return wave(series, c, step) }), Reading{Signal: true}},
		"a file each":    {saveFiles(t, files), Reading{Names: "*_{label}"}},
	} {
		data, err := Load(c.path, c.Reading, 1)
		if err != nil {
			t.Fatal(name, err)
		}
		want = cmp.Or(want, data.Split.DataHash)
		if data.Split.DataHash != want || data.Schema.Shape != (network.Shape{Height: 1, Width: 8, Channels: 2}) {
			t.Errorf("%s has the shape %v, or a hash of its own", name, data.Schema.Shape)
		}
		rows, _ := scanRows(t, data, c.path, Reading{})
		if got := rows[3].Raw[2*5+1]; len(rows) != 30 || math.Abs(float64(got)-wave(3, 1, 5)) > 1e-5 {
			t.Errorf("%s gives a model %d rows and the sample %v, want 30 and %v", name, len(rows), got, wave(3, 1, 5))
		}
	}
}

func TestAChannelsUnitsChangeNothing(t *testing.T) {
	var inputs [2][]float32
	for i, loud := range []func(value float64) float64{func(v float64) float64 { return v }, func(v float64) float64 { return 1000*v + 5000 }} {
		data, err := Load(signalArray(t, 2, 8, func(series, c, step int) float64 {
			return []float64{wave(series, 0, step), loud(wave(series, 1, step))}[c]
		}), Reading{Signal: true}, 1)
		if err != nil {
			t.Fatal(err)
		}
		for _, sample := range data.Test.Tiles[0].Samples {
			inputs[i] = append(inputs[i], float32(sample)/2048)
		}
	}
	if !slices.EqualFunc(inputs[0], inputs[1], func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.01 }) || slices.Max(inputs[0]) < 0.5 {
		t.Errorf("got the inputs %v and %v, want them alike and standardised", inputs[0], inputs[1])
	}
}

func TestPaddingChangesNoPrediction(t *testing.T) {
	table := func(width, more int, labelled bool) string {
		return joined(20, "\n", func(series int) any {
			return map[bool]string{true: fmt.Sprint(1+series%2, "\t")}[labelled] + joined(width, "\t", func(step int) any {
				return map[bool]any{true: wave(series, 0, step), false: "NaN"}[step < 26+series%5+more]
			})
		})
	}
	wantNote(t, load(t, table(30, 9, true), Reading{Target: "1"}).Notes, "with --signal")
	data := load(t, table(40, 0, true), Reading{Signal: true})
	want, _ := scanRows(t, data, save(t, table(40, 0, true)), Reading{})
	for _, other := range []string{table(30, 0, true), table(41, 0, false), table(60, 0, true)} {
		if got, _ := scanRows(t, data, save(t, other), Reading{}); fmt.Sprint(got[4].Raw, got[0].Raw) != fmt.Sprint(want[4].Raw, want[0].Raw) || len(got[0].Raw) != 30 {
			t.Errorf("got %v, want %v", got[0].Raw, want[0].Raw)
		}
	}
	_, notes := scanRows(t, data, save(t, table(40, 1, true)), Reading{})
	wantNote(t, notes, "longer than 30 steps, and cut to that: 4")
}

// The channel n numbers the samples, so a window shows which it holds.
func TestNoSampleIsOnTwoSidesAndNoWindowSpansABreak(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 3))
		m := maker{random, 1200}
		subject, run := m.block([]int{1, 2, 6}[seed%3]), m.block([]int{2, 6, 18, 30}[seed%4])
		const gapAt, unlabelled = 500, 777
		label := cells(func(row int) any { return map[bool]any{false: pick("sit walk", run)(row), true: ""}[row == unlabelled] })
		clock := cells(func(row int) any { return 20*row + 5000*min(row/gapAt, 1) })
		window := 4 + random.IntN(12)
		reading := Reading{Window: window, Hop: 1 + random.IntN(window), Numbers: []string{"n"}}
		if seed%5 == 0 {
			reading.Order = "time"
		}
		set := mustRead(t, m.table("subject", format("%d", subject), "time", clock, "n", count(0, 1), "x", m.noise(), "label", label), reading)
		sides := map[int]int{}
		for side, part := range set.plan.Divide(seed) {
			if len(part.Rows) == 0 {
				t.Errorf("seed %d: side %d is empty", seed, side)
			}
			for _, row := range part.Rows {
				first, last := int(set.main.Floats[row][0]), int(set.main.Floats[row][2*window-2])
				if last-first != window-1 || subject(first) != subject(last) || run(first) != run(last) || first < gapAt && last >= gapAt || first <= unlabelled && last >= unlabelled {
					t.Fatalf("seed %d: a window runs from sample %d to %d", seed, first, last)
				}
				for sample := first; sample <= last; sample++ {
					if other, seen := sides[sample]; seen && other != side {
						t.Fatalf("seed %d, split %v: sample %d is on two sides", seed, set.plan.Division, sample)
					}
					sides[sample] = side
				}
			}
		}
		wantNote(t, set.main.Notes, "for having no label: 1")
	}
}

func TestALogIsPredictedWindowByWindow(t *testing.T) {
	m := maker{rand.New(rand.NewPCG(1, 2)), 400}
	data := load(t, m.table("t", count(0, 10), "x", m.noise(), "z", m.noise(), "label", pick("rise Rise fall fall", func(row int) int { return row/50*2 + row%2 })).String(), Reading{Window: 10})
	if windows := data.Train.Rows + data.Validation.Rows + data.Test.Rows; windows != 8*9 {
		t.Errorf("got %d windows, want 72 however a class is spelled", windows)
	}
	m.rows = 45
	late := cells(func(row int) any { return 10*row + 900*min(row/22, 1) })
	rows, _ := scanRows(t, data, save(t, m.table("z", m.noise(), "t", late, "x", m.noise()).String()), Reading{})
	var starts []int
	for _, row := range rows {
		starts = append(starts, row.Start)
	}
	if want := []int{2, 7, 12, 24, 29, 34}; !reflect.DeepEqual(starts, want) {
		t.Errorf("got windows on the lines %v, want %v", starts, want)
	}
}

// sound writes a WAV file whose channels all hold one series.
func sound(series, code, channels, bits, rate int, claimed uint32) string {
	var data, file bytes.Buffer
	for i := range 40 * channels {
		value := math.Round(wave(series, 0, i/channels)*100) / 128
		whole := binary.LittleEndian.AppendUint32(nil, uint32(int32(value*(1<<31))))
		switch {
		case code == 3:
			_ = binary.Write(&data, binary.LittleEndian, float32(value))
		case bits == 8:
			data.WriteByte(whole[3] + 128)
		default:
			data.Write(whole[4-bits/8:])
		}
	}
	frame, more := channels*bits/8, []uint16{}
	if code == 0xFFFE {
		more = []uint16{22, uint16(bits), 3, 0, 1, 0, 0, 0, 0, 0, 0, 0}
	}
	for _, field := range []any{
		[]byte("RIFF\xff\xff\xff\xffWAVEnote\x03\x00\x00\x00abc\x00fmt "), uint32(16 + 2*len(more)), uint16(code), uint16(channels),
		uint32(rate), uint32(rate * frame), uint16(frame), uint16(bits), more, []byte("data"), cmp.Or(claimed, uint32(data.Len())), data.Bytes(),
	} {
		_ = binary.Write(&file, binary.LittleEndian, field)
	}
	return file.String()
}

func TestSoundsAreReadAlikeHoweverTheyAreWritten(t *testing.T) {
	folder := func(write func(series int) string) string {
		files := map[string]string{"notes.txt": "Recorded on a Tuesday."}
		for series := range 12 {
			files[fmt.Sprintf("%s_%s_%d.wav", []string{"no", "yes"}[series%2], []string{"ann", "bo", "cy"}[series%3], series)] = write(series)
		}
		return saveFiles(t, files)
	}
	reading := Reading{Names: "{label}_{group}_*"}
	want, err := Load(folder(func(series int) string { return sound(series, 1, 1, 16, 8000, 0) }), reading, 1)
	if err != nil || want.Split.Division.By != network.ByGroup || want.Schema.Rate != 8000 || want.Schema.Shape.Width != 40 {
		t.Fatalf("got the error %v, or not 40 steps at 8,000 a second, split by speaker", err)
	}
	ways := [][4]int64{{1, 1, 8, 0}, {1, 2, 16, 0}, {0xFFFE, 2, 24, 0}, {1, 1, 32, 0}, {3, 1, 32, 0}, {1, 1, 16, math.MaxUint32}}
	got, err := Load(folder(func(series int) string {
		way := ways[series%len(ways)]
		return sound(series, int(way[0]), int(way[1]), int(way[2]), 8000, uint32(way[3]))
	}), reading, 1)
	if err != nil || got.Split.DataHash != want.Split.DataHash {
		t.Errorf("got the error %v, or other samples", err)
	}
	for message, content := range map[string]string{
		"has 16000 samples a second": sound(0, 1, 1, 16, 16000, 0),
		"compressed or damaged":      sound(0, 2, 1, 16, 8000, 0),
		"ends before its samples":    sound(0, 1, 1, 16, 8000, 0)[:40],
	} {
		_, err := Scan(save(t, content), Reading{}, &want.Schema, &want.Split, func(Row) error { return nil })
		wantError(t, err, message)
	}
}

func TestFaultySignalsAreExplained(t *testing.T) {
	const header = "@problemName p\n@classLabel true a b\n@data\n"
	log := save(t, generate("x,label", 30, func(row int, random *rand.Rand) string { return fmt.Sprint(random.Float64(), ",", row/15) }))
	for want, c := range map[string]struct {
		path string
		Reading
	}{
		":4: channel 1 has 3 samples, but channel 2 has 2": {save(t, header+"1,2,3:4,5:a\n"), Reading{}},
		"has 1 channels, but the others have 2":            {save(t, header+"1,2:4,5:a\n1,2:b\n"), Reading{}},
		`the sample "x" is not a number`:                   {save(t, header+"1,x:a\n"), Reading{}},
		"pass --channels first or":                         {signalArray(t, 3, 8, wave), Reading{Signal: true}},
		"no unbroken stretch as long as --window":          {log, Reading{Window: 16}},
		"the log is too short":                             {log, Reading{Window: 12, Hop: 1}},
		"a hop that is no longer":                          {log, Reading{Window: 4, Hop: 5}},
		"does not fit --names":                             {saveFiles(t, map[string]string{"odd.wav": ""}), Reading{Names: "{label}_*"}},
		"have no labels":                                   {saveFiles(t, map[string]string{"odd.wav": ""}), Reading{}},
	} {
		_, err := Read(c.path, c.Reading)
		wantError(t, err, want)
	}
}
