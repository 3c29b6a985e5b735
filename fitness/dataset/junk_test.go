package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

// readings is a regression of 200 rows, some of whose cells are replaced.
func readings(heats, powers map[int]string) string {
	return generate("heat,damp,power", 200, func(row int, random *rand.Rand) string {
		heat, damp := 20+2*random.NormFloat64(), 50+8*random.NormFloat64()
		cells := []string{fmt.Sprintf("%.2f", heat), fmt.Sprintf("%.2f", damp), fmt.Sprintf("%.1f", 40*heat+damp)}
		for place, replaced := range map[int]map[int]string{0: heats, 2: powers} {
			if text, ok := replaced[row]; ok {
				cells[place] = text
			}
		}
		return strings.Join(cells, ",")
	})
}

func everyTenth(text string) map[int]string {
	cells := map[int]string{}
	for row := 3; row < 200; row += 10 {
		cells[row] = text
	}
	return cells
}

// surges are true powers, far above the usual ones.
func surges(every int) map[int]string {
	cells := map[int]string{}
	for row := 3; row < 200; row += every {
		cells[row] = fmt.Sprint(50000 - 7*row)
	}
	return cells
}

func scanAll(t *testing.T, content string, data *Data) (rows [][]float32, notes []string, err error) {
	notes, err = Scan(save(t, content), Reading{}, &data.Schema, &data.Split, func(row Row) error {
		rows = append(rows, slices.Clone(row.Raw))
		return nil
	})
	return rows, notes, err
}

func TestJunkIsNamedAndReadAsMissing(t *testing.T) {
	power := Reading{Target: "power"}
	for note, c := range map[string]struct{ heats, powers map[int]string }{
		`column "heat" holds 5123 on line 9,`:        {heats: map[int]string{7: "5123"}},
		`column "heat" holds -999 in 20 cells,`:      {heats: everyTenth("-999.0")},
		`the target "power" holds 81234 on line 9,`:  {powers: map[int]string{7: "81234"}},
		`the target "power" holds -200 in 20 cells,`: {powers: everyTenth("-200")},
	} {
		content := readings(c.heats, c.powers)
		data := load(t, content, power)
		wantNote(t, data.Notes, note)
		for _, cells := range []map[int]string{c.heats, c.powers} {
			for row := range cells {
				cells[row] = ""
			}
		}
		if clean := load(t, readings(c.heats, c.powers), power); clean.Split.DataHash != data.Split.DataHash {
			t.Errorf("%s differs from the table with those cells empty", note)
		}
		part, _, err := Encode(save(t, content), Reading{}, &data.Schema, &data.Split)
		if err != nil || part.Rows != 200-len(c.powers) || slices.Max(part.column(0)) > 4 || slices.Min(part.column(0)) < -4 {
			t.Errorf("%s: read again as %d rows, %v", note, part.Rows, err)
		}
		if kept := load(t, content, Reading{Target: "power", Numbers: []string{"1", "power"}}); strings.Contains(fmt.Sprint(kept.Notes), "far from") {
			t.Errorf("--numbers gave %q", kept.Notes)
		}
	}
}

func TestADoubtfulTargetIsAskedAbout(t *testing.T) {
	_, err := Load(save(t, readings(nil, everyTenth("1e5"))), Reading{Target: "power"}, 1)
	wantError(t, err, "pass --missing 100000 to drop those rows, or pass --numbers power to keep them")
	_, err = Load(save(t, readings(nil, surges(25))), Reading{Target: "power"}, 1)
	wantError(t, err, "empty those cells to drop those rows, or pass --numbers power to keep them")
	classes := generate("size,label", 60, func(row int, random *rand.Rand) string {
		return fmt.Sprint(random.Float32(), ",", []int{0, 1, -999}[row%3])
	})
	_, err = Load(save(t, classes), Reading{}, 1)
	wantError(t, err, "pass --missing -999 to drop those rows, or --categories label to keep them")
	if got := load(t, classes, Reading{Categories: []string{"label"}}).Schema.Classes; len(got) != 3 {
		t.Errorf("got the classes %q", got)
	}
	if idle := load(t, readings(nil, everyTenth("0")), Reading{Target: "power"}); idle.Train.Rows != 120 {
		t.Errorf("rows of no power were dropped: %q", idle.Notes)
	}
}

func TestNewRowsKeepTargetsThatTheModelsDataReached(t *testing.T) {
	rare := surges(100)
	rare[50] = "-999"
	given := save(t, readings(nil, rare))
	data := load(t, readings(nil, surges(4)), Reading{Target: "power", Test: given})
	part, _, err := Encode(given, Reading{}, &data.Schema, &data.Split)
	if err != nil || part.Rows != 199 || data.Test.Rows != 199 {
		t.Errorf("got %d rows to score and %d to test, %v; want all but the sentinel's", part.Rows, data.Test.Rows, err)
	}
}

func TestAFarCellIsNamedInASeparateSet(t *testing.T) {
	data := load(t, readings(nil, nil), Reading{Target: "power", Test: save(t, readings(map[int]string{7: "-999"}, nil))})
	wantNote(t, data.Notes, `in the test set, column "heat" has cells far from the training values, such as -999, which the model clips: 1`)
}

func TestAFarCellIsNamedWhenPredicting(t *testing.T) {
	data := load(t, readings(everyTenth("-999"), nil), Reading{Target: "power"})
	_, notes, _ := scanAll(t, "heat,damp\n-999,50\n20,7000\n21,51\n", data)
	wantNote(t, notes, `"heat" has cells far from the training values, such as -999, which the model reads as missing: 1`)
	wantNote(t, notes, `"damp" has cells far from the training values, such as 7000, which the model clips: 1`)
}

func TestAnOffsetKeepsTheDetailThatAFloatWouldLose(t *testing.T) {
	var inputs [][]float64
	var targets []float64
	content := generate("stamp,when,wide,due", 60, func(row int, random *rand.Rand) string {
		second, wide := 7*row%60, 1700000000+random.IntN(1e7)
		inputs, targets = append(inputs, []float64{float64(1700000000 + 5*second), float64(wide)}), append(targets, 4e9+float64(second)/2)
		return fmt.Sprintf("%d,2024-03-01 10:00:%02d,%d,%.1f", 1700000000+5*second, second, wide, targets[row])
	})
	data := load(t, content, Reading{Target: "due"})
	columns := data.Schema.Columns
	if columns[0].Offset != 1.7e9 || columns[1].Offset == 0 || columns[2].Offset != 0 || data.Schema.TargetOffset != 4e9 {
		t.Fatalf("got %+v", data.Schema)
	}
	wantNote(t, data.Notes, `"stamp" has 1700000000 taken off`)
	rows, _, err := scanAll(t, "stamp,when,wide\n1700000123,2024-03-01 10:00:30,5\n1700000124,2024-03-01 10:00:31,5\n", data)
	if err != nil || rows[0][0] != 123 || math.Abs(float64(rows[1][1]-rows[0][1])*86400-1) > 0.001 {
		t.Errorf("got %v, %v", rows, err)
	}
	set, err := FromRows("rows", nil, inputs, targets, Reading{})
	if err != nil {
		t.Fatal(err)
	}
	if want := load(t, content, Reading{Target: "due", Ignore: []string{"when"}, Order: "none"}); set.main.Recipe.DataHash != want.Split.DataHash {
		t.Errorf("an array is read differently: %+v", set.main.Schema)
	}
}

func images(count int, pixel func(row int, random *rand.Rand) float64) string {
	return generate("", count, func(row int, random *rand.Rand) (line string) {
		for range 16 {
			line += fmt.Sprint(pixel(row, random), ",")
		}
		return line + fmt.Sprint(row%2)
	})
}

func upTo(brightest float64) func(int, *rand.Rand) float64 {
	return func(_ int, random *rand.Rand) float64 { return float64(random.IntN(256)) / (255 / brightest) }
}

func TestPixelsOnAnotherScaleAreRefused(t *testing.T) {
	shape := Reading{Shape: "4x4"}
	for trained, given := range map[float64]float64{255: 1, 1: 255} {
		data := load(t, images(80, upTo(trained)), shape)
		rows, _, err := scanAll(t, images(80, upTo(given)), data)
		wantError(t, err, fmt.Sprintf("its pixels run up to %v, but those that the model was trained on run up to %v", given, trained))
		if len(rows) > 0 {
			t.Errorf("%d rows were passed on", len(rows))
		}
		_, err = Load(save(t, images(80, upTo(trained))), Reading{Shape: "4x4", Test: save(t, images(80, upTo(given)))}, 1)
		wantError(t, err, "its pixels run up to")
	}
	data := load(t, images(80, upTo(255)), shape)
	rows, _, err := scanAll(t, images(9, func(row int, _ *rand.Rand) float64 { return []float64{0, 1, 200}[row/3] }), data)
	if err != nil || len(rows) != 9 || rows[3][0] != 1 {
		t.Errorf("after dark frames: got %v, %v", rows, err)
	}
}

func TestPixelsWithNoShapeKeepTheirScaleToo(t *testing.T) {
	// The greatest standardised pixel is usually about 3.
	for _, c := range []struct{ trained, given float64 }{{255, 1}, {1, 255}, {255, 2.8}} {
		data := load(t, images(80, upTo(c.trained)), Reading{})
		_, _, err := scanAll(t, images(80, upTo(c.given)), data)
		wantError(t, err, fmt.Sprint("its pixels run up to ", c.given))
		if _, _, err := scanAll(t, images(1, upTo(c.trained)), data); err != nil {
			t.Error(err)
		}
	}
	counts := load(t, images(80, upTo(40)), Reading{})
	if _, _, err := scanAll(t, images(5, upTo(1)), counts); err != nil {
		t.Errorf("numbers on no scale of pixels: %v", err)
	}
}

func TestAWildPixelDoesNotSetTheScale(t *testing.T) {
	content := strings.Split(images(80, upTo(1)), "\n")
	seen := false
	for row := range 5 {
		wild := slices.Clone(content)
		wild[row] = "1e6" + wild[row][strings.Index(wild[row], ","):]
		data := load(t, strings.Join(wild, "\n"), Reading{Shape: "4x4"})
		seen = seen || strings.Contains(fmt.Sprint(data.Notes), fmt.Sprint("a pixel on line ", row+1))
		if top := slices.Max(data.Train.column(0)); data.Schema.PixelScale > 1.01 || data.Schema.PixelScale < 1 || top > network.InputBound {
			t.Errorf("got the scale %v, and an input of %v", data.Schema.PixelScale, top)
		}
	}
	if !seen {
		t.Error("the pixel was never named")
	}
}
