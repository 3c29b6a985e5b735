package dataset

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/coppice/coppice/fitness/dataset/internal/split"
	"github.com/coppice/coppice/network"
)

func newMaker(seed uint64) maker {
	random := rand.New(rand.NewPCG(seed, 11))
	return maker{random, 60 + random.IntN(400)}
}

func mustRead(t *testing.T, s sheet, reading Reading) *Set {
	t.Helper()
	set, err := Read(save(t, s.String()), reading)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// wantGroupsApart fails if a side is empty or a group is on two, and counts the rows.
func wantGroupsApart(t *testing.T, parts []split.Part, group func(row int) int) (rows int) {
	t.Helper()
	sides := map[int]int{}
	for side, part := range parts {
		if len(part.Rows) == 0 {
			t.Errorf("side %d is empty", side)
		}
		rows += len(part.Rows)
		for _, row := range part.Rows {
			if other, seen := sides[group(int(row))]; seen && other != side {
				t.Fatalf("group %d is on sides %d and %d", group(int(row)), other, side)
			}
			sides[group(int(row))] = side
		}
	}
	return rows
}

func wantTrainingFirst(t *testing.T, parts [3]split.Part, time func(row int) int) {
	t.Helper()
	byTime := func(a, b int32) int { return time(int(a)) - time(int(b)) }
	last := slices.MaxFunc(parts[split.Train].Rows, byTime)
	if first := slices.MinFunc(slices.Concat(parts[split.Validation].Rows, parts[split.Test].Rows), byTime); byTime(last, first) >= 0 {
		t.Errorf("a row of time %d is trained on, and one of %d held out", time(int(last)), time(int(first)))
	}
}

func TestNoGroupIsOnTwoSides(t *testing.T) {
	for seed := range uint64(60) {
		m := newMaker(seed)
		// Squares make the groups' sizes very unequal.
		drawn, groups := m.draw(1000), 3+int(seed%20)
		group := func(row int) int { return drawn(row) * drawn(row) * groups / 1_000_000 }
		spelled := cells(func(row int) any { return fmt.Sprintf([]string{"P%d", "p%d"}[row%2], group(row)) })
		reading := []Reading{{}, {Group: "patient"}, {Ignore: []string{"patient"}}}[seed%3]
		set := mustRead(t, m.table("patient", spelled, "a", m.noise(), "label", pick("a b c", m.draw(3))), reading)
		parts := set.plan.Divide(seed)
		if rows := wantGroupsApart(t, parts[:], group); rows != m.rows {
			t.Errorf("seed %d: %d of %d rows are used", seed, rows, m.rows)
		}
		for _, column := range mustSplit(t, set, seed).Schema.Columns {
			if column.Name == "patient" && column.Kind != network.Unused {
				t.Errorf("seed %d: the group is an input", seed)
			}
		}
	}
}

func TestNoRecordingIsOnTwoSides(t *testing.T) {
	for seed := range uint64(20) {
		m := newMaker(seed)
		parts := mustRead(t, m.windows(8, 1+int(seed%4), 0.95), Reading{}).plan.Divide(seed)
		wantGroupsApart(t, parts[:], m.block(8))
	}
}

func TestEveryClassIsTrainedOn(t *testing.T) {
	m := newMaker(1)
	// Only the first subject has the rare class.
	set := mustRead(t, m.table("subject", format("%d", m.block(8)), "a", m.noise(), "label", pick("rare a b a b a b a", m.block(8))), Reading{})
	for seed := range uint64(30) {
		if trained := slices.Compact(slices.Sorted(slices.Values(mustSplit(t, set, seed).Train.column(-1)))); len(trained) != 3 {
			t.Errorf("seed %d trains on the classes %v alone", seed, trained)
		}
	}
}

func TestNoTrainingRowComesAfterOneHeldOut(t *testing.T) {
	for seed := range uint64(60) {
		m := newMaker(seed)
		// Rows share a time, or come in any order if the flag names the column.
		day, reading := m.block(m.rows/int(1+seed%3)), Reading{}
		if seed%2 == 0 {
			day, reading = m.draw(15+int(seed)), Reading{Order: "day"}
		}
		if seed%4 < 2 {
			reading.Ignore = []string{"day"}
		}
		set := mustRead(t, m.log("day", days(day)), reading)
		if set.main.Recipe.Division.By != network.ByTime {
			t.Fatalf("seed %d is split %v", seed, set.main.Recipe.Division)
		}
		parts := set.plan.Divide(seed)
		wantTrainingFirst(t, parts, day)
		if rows := wantGroupsApart(t, parts[:], day); rows == m.rows {
			t.Errorf("seed %d leaves no gap", seed)
		}
	}
}

func TestGroupAndOrderHoldTogether(t *testing.T) {
	m := maker{rand.New(rand.NewPCG(1, 2)), 300}
	parts := mustRead(t, m.table("farm", format("%d", cycle(10)), "day", days(each), "a", m.noise(), "y", m.noise()), Reading{Group: "farm", Order: "day"}).plan.Divide(1)
	wantGroupsApart(t, parts[:], cycle(10))
	wantTrainingFirst(t, parts, each)
}

func TestValidationAndTestTakeTurnsInALongLog(t *testing.T) {
	short := []split.Side{split.Train, split.Validation, split.Test}
	long := append(slices.Clone(short), split.Validation, split.Test)
	for _, c := range []struct {
		rows, perDay int
		want         []split.Side
	}{{1000, 1, long}, {1000, 5, long}, {1000, 50, short}, {60, 1, short}} {
		m := maker{rand.New(rand.NewPCG(1, 2)), c.rows}
		day := func(row int) int { return row / c.perDay }
		parts := mustRead(t, m.table("date", days(day), "a", m.drift(), "y", m.drift()), Reading{Order: "date"}).plan.Divide(1)
		const unused = split.Test + 1
		sides := slices.Repeat([]split.Side{unused}, c.rows)
		for side, part := range parts {
			for _, row := range part.Rows {
				sides[row] = split.Side(side)
			}
		}
		var want []split.Side
		for _, side := range c.want {
			want = append(want, unused, side)
		}
		if got := slices.Compact(sides); !slices.Equal(got, want[1:]) {
			t.Errorf("%d rows, %d a day: the spans are %v, want %v", c.rows, c.perDay, got, want[1:])
		}
	}
}

// A quiet weekend would otherwise be all that the search is judged on.
func TestCutsMoveToGiveEachSideEveryClass(t *testing.T) {
	m := maker{rand.New(rand.NewPCG(1, 2)), 1000}
	busy := func(row int) int { return row / 25 % 2 * min(max(600-row, row-800, 0), 1) }
	data := mustSplit(t, mustRead(t, m.table("date", days(each), "a", m.drift(), "label", pick("empty full", busy)), Reading{}), 1)
	for _, part := range []Part{data.Train, data.Validation, data.Test} {
		if classes := part.column(-1); slices.Min(classes) == slices.Max(classes) || data.Split.Division.By != network.ByTime {
			t.Errorf("split %v, a side has one class", data.Split.Division)
		}
	}
}

func TestTwoGroupsSufficeWithATestSet(t *testing.T) {
	m := newMaker(2)
	two := m.plain("subject", format("S%d", m.block(2)))
	wantNote(t, load(t, two.String(), Reading{}).Notes, `"subject" has too few values`)
	data := load(t, two.String(), Reading{Test: save(t, m.plain("subject", format("S%d", func(row int) int { return 1 + row%4 })).String())})
	if data.Split.Division.By != network.ByGroup || slices.Max(data.Validation.Groups) != 0 || slices.Max(data.Test.Groups) != 3 {
		t.Errorf("split %v; want one subject for validation and four for the test", data.Split.Division)
	}
	wantNote(t, data.Notes, "also occur in the training data: 1")
}

func TestDoubtAndBadFlagsStop(t *testing.T) {
	m := maker{rand.New(rand.NewPCG(1, 2)), 300}
	two := m.plain("site", pick("here there", each))
	for want, c := range map[string]struct {
		sheet
		Reading
	}{
		"--group machine":       {m.prints("machine", pick("lathe mill drill press", cycle(4)), cycle(4), 0.1), Reading{}},
		"--order none if":       {m.inTurn("Laufnummer", count(0, 16), 1), Reading{}},
		"no other is left":      {m.table("subject", format("%d", cycle(9)), "y", m.noise()), Reading{}},
		"too few values, 2":     {two, Reading{Group: "site"}},
		"neither numbers nor":   {two, Reading{Order: "site"}},
		"cannot decide":         {two, Reading{Group: "y", Target: "y"}},
		"both --group and":      {two, Reading{Group: "a", Order: "a"}},
		`did you mean "site"`:   {two, Reading{Group: "sites"}},
		"name a finer time, or": {m.plain("year", format("%d", cycle(2))), Reading{Order: "year"}},
	} {
		_, err := Read(save(t, c.String()), c.Reading)
		wantError(t, err, want)
	}
}

func TestAModelFindsItsOwnSplitAgain(t *testing.T) {
	m := newMaker(3)
	path := save(t, m.table("subject", format("%d", m.block(9)), "day", days(each), "a", m.drift(), "y", m.drift()).String())
	hashes := map[string]bool{}
	for _, reading := range []Reading{{}, {Order: "day"}, {Group: "none", Order: "none"}, {FirstRelease: true}} {
		data, err := Load(path, reading, 5)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Resplit(path, Reading{}, &data.Split)
		if err != nil || !reflect.DeepEqual(again.Test, data.Test) {
			t.Errorf("%+v: got other test rows, or the error %v", reading, err)
		}
		hashes[data.Split.DataHash] = data.Split.Division.IsRandom()
	}
	if len(hashes) != 3 {
		t.Errorf("got the hashes %v, want one for each way to split", hashes)
	}
}

func walkingRows(rows, subjects int) (inputs [][]float32, targets []float32) {
	m := maker{rand.New(rand.NewPCG(1, 2)), rows}
	a, b, y := m.drift(), m.drift(), m.drift()
	for row := range rows {
		inputs = append(inputs, []float32{float32(row % subjects), float32(10 * row), float32(a(row).(float64)), float32(b(row).(float64))})
		targets = append(targets, float32(y(row).(float64)))
	}
	return inputs, targets
}

func TestRowsInMemoryAreSplitAlike(t *testing.T) {
	inputs, targets := walkingRows(3000, 1)
	for want, names := range map[network.SplitBy][]string{network.ByTime: {"k", "time", "a", "b"}, network.ByStretch: nil} {
		set, err := FromRows("log", names, inputs, targets, Reading{})
		if err != nil || set.main.Recipe.Division.By != want {
			t.Errorf("named %q, got the error %v or no split by %s", names, err, want)
		}
	}
}

func BenchmarkPlanningAMillionRows(b *testing.B) {
	inputs, targets := walkingRows(1_000_000, 50)
	for _, names := range [][]string{{"subject", "time", "a", "b"}, {"k", "time", "a", "b"}, {"k", "n", "a", "b"}} {
		set, err := FromRows("log", names, inputs, targets, Reading{Group: "none", Order: "none", Ignore: names[:1]})
		if err != nil {
			b.Fatal(err)
		}
		set.main.Recipe.Reading = Reading{}
		b.Run(names[0]+","+names[1], func(b *testing.B) {
			for b.Loop() {
				if _, err := set.main.Plan(heldOut); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestTheColumnsOfADateTellOneTime(t *testing.T) {
	m := maker{rand.New(rand.NewPCG(1, 2)), 400}
	for _, step := range []time.Duration{5 * time.Hour, 60 * time.Hour} {
		part := func(layout string) cells {
			return func(row int) any {
				return time.Date(2023, 12, 9, 0, 0, 0, 0, time.UTC).Add(time.Duration(row) * step).Format(layout)
			}
		}
		dated := func(values func() cells) sheet {
			return m.table("Day", part("2"), "Month", part("1"), "Year", part("2006"), "a", values(), "y", values())
		}
		for _, reading := range []Reading{{}, {Order: "day"}} {
			wantTrainingFirst(t, mustRead(t, dated(m.drift), reading).plan.Divide(1), each)
		}
		if division := mustRead(t, dated(m.noise), Reading{}).main.Recipe.Division; !division.IsRandom() {
			t.Errorf("rows that merely have a date are split %v", division)
		}
	}
}

func TestAClockOfFractionsIsAskedAbout(t *testing.T) {
	m := maker{rand.New(rand.NewPCG(1, 2)), 300}
	seconds := cells(func(row int) any { return fmt.Sprintf("%.2f", float64(row)/50) })
	_, err := Read(save(t, m.table("s", seconds, "a", m.noise(), "label", pick("sit walk run", m.block(3))).String()), Reading{})
	wantError(t, err, "pass --ignore s if so")
}
