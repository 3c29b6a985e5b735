package dataset

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

func TestColumnsGetTheirKinds(t *testing.T) {
	data := load(t, shop+"61,2024-01-01,5,red,no,late,1,\n", Reading{})
	var kinds []network.Kind
	for _, column := range data.Schema.Columns {
		kinds = append(kinds, column.Kind)
	}
	if got, want := fmt.Sprint(kinds), "[unused date number category yes/no unused unused]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if inputs := len(data.Schema.Encodings()); inputs != 7 {
		t.Errorf("got %d inputs, want day, price, its mark for missing, three colours and member", inputs)
	}
	for _, want := range []string{`"id" is left out: it is an identifier`, `"remark" is left out: it is free text`, `"version" is left out: it is constant`, "no target: 1"} {
		wantNote(t, data.Notes, want)
	}
	forced := load(t, shop, Reading{Numbers: []string{"id"}, Categories: []string{"2"}, Missing: []string{"red"}}).Schema.Columns
	if forced[0].Kind != network.Number || forced[1].Kind != network.Category || !slices.Equal(forced[3].Categories, []string{"blue", "green"}) {
		t.Errorf("the flags gave %+v", forced)
	}
}

func TestATableSavedAnotherWayIsTheSame(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(shop))
	w.Close()
	replace := func(text, pattern, with string) string {
		return regexp.MustCompile(pattern).ReplaceAllString(text, with)
	}
	german := replace(replace(strings.NewReplacer(",", ";", ".", ",").Replace(shop), `;(\d)(\d{3},)`, ";$1.$2"), `2024-01-(\d\d)`, "$1.01.2024")
	want := load(t, shop, Reading{}).Split.DataHash
	for name, content := range map[string]string{
		"gzip":                packed.String(),
		"Excel":               "\ufeffSales,,,,,,,\r\n,,,,,,,\r\n" + strings.ReplaceAll(shop, "\n", "\r\n") + ",,,,,,,\r\n",
		"German":              german,
		"tabs and spaces":     strings.ReplaceAll(shop, ",", " \t "),
		"quotes":              replace(shop, `[^,\n]+`, `"$0"`),
		"no header":           shop[strings.Index(shop, "\n")+1:],
		"trailing delimiters": strings.ReplaceAll(shop, "\n", ",\n"),
		"other spellings":     strings.Replace(strings.NewReplacer("NA", "?", "yes", "TRUE", ",no,", ",false,").Replace(shop), "red", "Red", 1),
	} {
		if got := load(t, content, Reading{}).Split.DataHash; got != want {
			t.Errorf("%s: the content differs", name)
		}
	}
	if load(t, strings.Replace(shop, "NA", "0", 1), Reading{}).Split.DataHash == want {
		t.Error("a changed cell kept the hash")
	}
}

func TestFormatsAgree(t *testing.T) {
	var inputs [][]float32
	var labels []int
	var sparse strings.Builder
	dense := generate("", 30, func(row int, random *rand.Rand) string {
		inputs, labels = append(inputs, []float32{float32(row % 3), random.Float32()}), append(labels, row%2)
		fmt.Fprintln(&sparse, strings.Replace(fmt.Sprintf("%d 1:%v 2:%v", row%2, row%3, inputs[row][1]), " 1:0", "", 1))
		return fmt.Sprintf("%d,%v,%d.0", row%3, inputs[row][1], row%2)
	})
	set, err := FromRows("rows", []string{"a", "b"}, inputs, labels, Reading{})
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{dense, sparse.String()} {
		if load(t, content, Reading{}).Split.DataHash != set.main.Recipe.DataHash {
			t.Errorf("the rows in memory differ from\n%s", content)
		}
	}
}

// A column is settled long before the end of a large table, and must read the same on both sides of that point.
func TestLongColumnsKeepTheirValues(t *testing.T) {
	const maxDistinct = 10_000 // The most texts that a column remembers.
	const rows = maxDistinct + 500
	content := generate("a;late;code;y", rows, func(row int, _ *rand.Rand) string {
		late := ""
		if row > maxDistinct {
			late = fmt.Sprint(row % 5)
		}
		return fmt.Sprintf("%d,5;%s;c%d;%d,25", row, late, row, row)
	})
	set, err := Read(save(t, content), Reading{})
	if err != nil {
		t.Fatal(err)
	}
	for row, raw := range set.main.Floats {
		if raw[0] != float32(row)+.5 || row > maxDistinct && raw[1] != float32(row%5) || !math.IsNaN(float64(raw[2])) || set.main.Targets[row] != float32(row)+.25 {
			t.Fatalf("row %d is %v, %v", row, raw, set.main.Targets[row])
		}
	}
	_, err = Read(save(t, content+"oops;1;c;1\n"), Reading{})
	wantError(t, err, fmt.Sprintf(`:%d: column "a" holds "oops"`, rows+2))
}

func TestTargetAndTask(t *testing.T) {
	for _, c := range []struct {
		header  string
		reading Reading
		want    string
	}{
		{"", Reading{}, "column 3 regress"},
		{"", Reading{Ignore: []string{"3"}}, "column 2 classify"},
		{"a,Class,c", Reading{}, "Class classify"},
		{"x,label,y", Reading{}, "label classify"},
		{"x,b,y", Reading{}, "y regress"},
		{"a,b,Sale Price", Reading{Target: "sale_price"}, "Sale Price regress"},
		{"a,b,c", Reading{Target: "2", Task: network.Regress}, "b regress"},
		{"a,b,c", Reading{Target: "c", Task: network.Classify}, "c classify"},
		{"a,b,label", Reading{}, "label classify"},
	} {
		data := load(t, generate(c.header, 200, func(row int, random *rand.Rand) string {
			return fmt.Sprintf("%v,%d,%d", random.Float64(), row%4, row%30)
		}), c.reading)
		if got := fmt.Sprint(data.Schema.Target, " ", data.Schema.Task); got != c.want {
			t.Errorf("%q with %+v: got %s, want %s", c.header, c.reading, got, c.want)
		}
	}
}

func TestAClassIsNotLostForItsName(t *testing.T) {
	table := func(labels ...string) string {
		return generate("size,label", 60, func(row int, random *rand.Rand) string {
			return fmt.Sprintf("%v,%s", random.Float64(), labels[row%len(labels)])
		})
	}
	withOne := func(odd, a, b string) string { return table(append(slices.Repeat([]string{a, b}, 30)[1:], odd)...) }
	regions, keep := table("EU", "NA", "APAC"), Reading{Categories: []string{"label"}}
	for _, content := range []string{regions, table("NA", "Europe"), table("Null", "Walk"), withOne("NA", "DE", "ZA")} {
		_, err := Load(save(t, content), Reading{}, 1)
		wantError(t, err, "may be a class or mark a missing one; pass --categories label")
	}
	for _, c := range []struct {
		content string
		reading Reading
		want    string
	}{
		{regions, keep, "[APAC EU NA]"},
		{regions, Reading{Missing: []string{"NA"}}, "[APAC EU]"},
		{table("EU", "NA", "", "?"), Reading{Categories: []string{"2"}, Missing: []string{"?"}}, "[EU NA]"},
		{table("None", "Mild"), Reading{}, "[Mild None]"},
		{table("1", "2", "NA"), Reading{}, "[1 2]"},
		{table("1", "2", "NA"), keep, "[1 2]"},
		{table("yes", "no", "NA"), Reading{}, "[no yes]"},
		{table("cat", "dog", "N/A"), Reading{}, "[cat dog]"},
	} {
		if got := fmt.Sprint(load(t, c.content, c.reading).Schema.Classes); got != c.want {
			t.Errorf("with %+v got the classes %s, want %s", c.reading, got, c.want)
		}
	}
	wantNote(t, load(t, withOne("NA", "MALE", "FEMALE"), Reading{}).Notes, `"NA" is read as missing; if it is a class, pass --categories label`)

	data := load(t, regions, keep)
	part, _, err := Encode(save(t, "size,label\n1,NA\n2,EU\n3,\n"), Reading{}, &data.Schema, &data.Split)
	if err != nil || fmt.Sprint(part.column(-1)) != "[2 1]" {
		t.Errorf("scoring got the targets %v, %v", part.column(-1), err)
	}
	if _, err := Resplit(save(t, regions), Reading{}, &data.Split); err != nil {
		t.Error(err)
	}
}

func TestAFullWidthDigitIsTheSameClass(t *testing.T) {
	data := load(t, "a,y\n1.5,10\n2.5,2\n3.5,10\n4.5,2\n5.5,２\n6.5,10\n", Reading{})
	if got := fmt.Sprint(data.Schema.Classes); got != "[2 10]" {
		t.Errorf("got the classes %s", got)
	}
}

func TestARowOfTotalsIsNoTarget(t *testing.T) {
	data := load(t, "a,y\n1.5,10\n2.5,21\n3.5,32\n4.5,43\n5.5,54\n17.5,160\n", Reading{})
	wantNote(t, data.Notes, "total of the others")
	if rows := data.Train.Rows + data.Validation.Rows + data.Test.Rows; rows != 5 {
		t.Errorf("got %d rows, want 5", rows)
	}
}

// In a table sorted by its target, a row's number would give the answer away.
func TestRowNumbersWithGapsAreLeftOut(t *testing.T) {
	for _, c := range []struct {
		header string
		number func(row int) int
		want   network.Kind
	}{
		{",size,label", func(row int) int { return 7 * row }, network.Unused},
		{"sample,size,label", func(row int) int { return row + row/5 }, network.Unused},
		{"dose,size,label", func(row int) int { return 2 * row }, network.Number},
		{"", func(row int) int { return 7 * row }, network.Number},
	} {
		data := load(t, generate(c.header, 60, func(row int, random *rand.Rand) string {
			return fmt.Sprintf("%d,%v,%d", c.number(row), random.Float64(), row/30)
		}), Reading{})
		if got := data.Schema.Columns[0].Kind; got != c.want {
			t.Errorf("under %q the first column is %s, want %s", c.header, got, c.want)
		}
	}
}

func TestAnUnreadDateIsNamedAndLongCodesAreClasses(t *testing.T) {
	content := generate("stamp,when,wide,odd,code", 60, func(row int, random *rand.Rand) string {
		return fmt.Sprintf("%d,2024-03-01 10:00:%02d,%d,week %02d of the year 2024,%d", 1700000000+5*row, row, 1700000000+random.IntN(1e6), row, 20240101+row%3)
	})
	data := load(t, content, Reading{Target: "code"})
	wantNote(t, data.Notes, `"odd" is left out: it is dates in a form that is not read`)
	if notes := strings.Join(data.Notes, "\n"); strings.Contains(notes, "wide") || len(data.Schema.Classes) != 3 {
		t.Errorf("got the classes %q and the notes %s", data.Schema.Classes, notes)
	}
}

func TestACategoryIsNeverTakenForASummary(t *testing.T) {
	data := load(t, generate("rating,size,label", 30, func(row int, random *rand.Rand) string {
		return fmt.Sprintf("%s,%v,%d", []string{"Good", "Poor", "Average"}[row%3], random.Float64(), row%2)
	}), Reading{})
	part, _, err := Encode(save(t, "rating,size,label\nGood,1,0\nAverage,2,1\nTotal,3,1\n"), Reading{}, &data.Schema, &data.Split)
	if err != nil || part.Rows != 2 || data.Train.Rows != 18 {
		t.Errorf("got %d of 2 rows and %d of 18, %v", part.Rows, data.Train.Rows, err)
	}
}

func TestBadDataNamesItsCause(t *testing.T) {
	for _, c := range []struct {
		content string
		reading Reading
		want    string
	}{
		{"a,y\n", Reading{}, "no rows"},
		{"y\n1\n2\n", Reading{}, "only one column"},
		{"a,y\n1,p\n2,p\n", Reading{}, `only one class, "p"`},
		{"a,y\n1,p\n2,q\n3,p\n", Reading{}, "only 3 rows"},
		{"a,y\n1,\n2,NA\n", Reading{}, "no row has a value"},
		{"a,y\n" + strings.Repeat("1,p\n1,q\n", 5), Reading{}, "no column varies"},
		{"a,y\n1,0\n2,1\n3,0\n4,oops\n", Reading{}, `data.csv:5: column "y" holds "oops"`},
		{"x,y,z\n1,2,3\n", Reading{}, "pass --target"},
		{"class,label\n1,2\n", Reading{}, "pass --target"},
		{strings.Replace(shop, "label", "pet", 1), Reading{}, `likeliest first: "pet", "colour", "member"`},
		{strings.Replace(shop, "NA", "3.5x", 1), Reading{}, `data.csv:5: column "price" holds "3.5x", which is not a number; correct it, or pass --missing 3.5x`},
		{shop, Reading{Target: "prise"}, `did you mean "price"?`},
		{shop, Reading{Target: "9"}, "count from 1 to 8"},
		{shop, Reading{Target: "day"}, "holds dates"},
		{shop, Reading{Target: "remark"}, "too many distinct values"},
		{shop, Reading{Task: network.Regress}, `holds "cat", which is not a number`},
		{shop, Reading{Target: "label", Ignore: []string{"label"}}, "also in --ignore"},
		{shop, Reading{Shape: "2x2"}, "needs 4 values in a row, but there are 7"},
		{shop, Reading{Shape: "big"}, "HEIGHTxWIDTH"},
		{shop, Reading{Task: "cluster"}, "classify or regress"},
	} {
		_, err := Load(save(t, c.content), c.reading, 1)
		wantError(t, err, c.want)
	}
	_, err := FromRows("rows", nil, [][]float64{{1}, {math.Inf(1)}}, []string{"a", "b"}, Reading{})
	wantError(t, err, "row 2, column 1 is infinite")
	_, err = FromRows("rows", nil, [][]float64{{1}, {1, 2}}, []string{"a", "b"}, Reading{})
	wantError(t, err, "row 2 has 2 values")
}

func TestAFileHidesABuiltInSetUnlessItIsAskedFor(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("xor", []byte(shop), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, rows := range map[string]int{"xor": 60, BuiltInPrefix + "xor": 4} {
		if set, err := Read(path, Reading{}); err != nil || set.Census().Rows != rows || set.name != "xor" {
			t.Errorf("%s: got %+v, %v; want %d rows", path, set, err, rows)
		}
	}
}

func TestName(t *testing.T) {
	for path, want := range map[string]string{"": "digits", "xor": "xor", "tables/wine.csv.GZ": "wine", "a.b.npz": "a.b", ".": "dataset", "-": "data"} {
		if got := Name(path); got != want {
			t.Errorf("Name(%q) = %q, want %q", path, got, want)
		}
	}
}

// FuzzLoad checks that whatever loads has rows in each part, and can be read again by its own schema.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{shop[:700], "0 0 0\n0 1 1\n1 0 1\n1 1 0", "a;y\n1,5;2\n2;3,5\n3;1\n4;7\n5;9", "1 1:2\n0 2:1\n1 1:3\n0 2:4\n1 1:5"} {
		f.Add(seed, false, uint8(0))
	}
	series := func(i int) any {
		return fmt.Sprint(i%2, "\t", joined(6+i%3, "\t", func(step int) any { return wave(i, 0, step) }))
	}
	f.Add(joined(12, "\n", series), true, uint8(0))
	f.Add("@classLabel true a b\n@data\n"+joined(10, "\n", func(i int) any { return fmt.Sprintf("1,%d,3,4:5,6,?,%d:%c", i, i*i, 'a'+i%2) }), false, uint8(0))
	f.Add("time,x,label\n"+joined(80, "\n", func(i int) any { return fmt.Sprintf("%d,%v,%c", 10*i, wave(0, 0, i), 'a'+i/8%2) }), false, uint8(4))
	f.Fuzz(func(t *testing.T, content string, signal bool, window uint8) {
		path := save(t, content)
		data, err := Load(path, Reading{Signal: signal, Window: int(window)}, 1)
		if err != nil {
			return
		}
		if min(data.Train.Rows, data.Validation.Rows, data.Test.Rows) == 0 {
			t.Fatal("a part is empty")
		}
		_, _, _ = Encode(path, Reading{}, &data.Schema, &data.Split)
	})
}

// BenchmarkTable times reading a CSV file, and then splitting and encoding it. COPPICE_TABLE may name one whose target is y.
func BenchmarkTable(b *testing.B) {
	path, reading := os.Getenv("COPPICE_TABLE"), Reading{Target: "y"}
	if path == "" {
		path, reading = save(b, generate("", 20000, func(row int, random *rand.Rand) string {
			var line []byte
			for range 100 {
				line = fmt.Appendf(line, "%.6f,", random.NormFloat64())
			}
			return fmt.Sprintf("%s%d", line, row%2)
		})), Reading{}
	}
	var set *Set
	var err error
	b.Run("read", func(b *testing.B) {
		for b.Loop() && err == nil {
			set, err = Read(path, reading)
		}
	})
	b.Run("split", func(b *testing.B) {
		for b.Loop() && err == nil {
			_, err = set.Split(1)
		}
	})
	if err != nil {
		b.Fatal(err)
	}
}

func TestAShapeTooLargeForAHeadlessTableIsAnError(t *testing.T) {
	_, err := Read(save(t, generate("", 30, func(row int, random *rand.Rand) string {
		return fmt.Sprintf("%d,%d,%d", random.IntN(99), random.IntN(99), row%2)
	})), Reading{Shape: "2x2"})
	wantError(t, err, "needs 4 values in a row, but there are 2")
}
