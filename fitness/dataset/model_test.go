package dataset

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func scan(t *testing.T, data *Data, content string, reading Reading) (rows string, notes []string, err error) {
	notes, err = Scan(save(t, content), reading, &data.Schema, &data.Split, func(row Row) error {
		rows += fmt.Sprint(row.Raw)
		return nil
	})
	return rows, notes, err
}

func TestScanFindsTheModelsColumns(t *testing.T) {
	data := load(t, generate("label,note,size,colour", 30, func(row int, random *rand.Rand) string {
		return fmt.Sprintf("%c,%d,%.1f,%s", 'p'+row%2, row, 9*random.Float64(), []string{"blue", "red"}[row/2%2])
	}), Reading{Ignore: []string{"note"}})
	for content, want := range map[string]string{
		"size,colour\n1.5,red\n2,blue\n":         "[1.5 1][2 0]",
		"Colour;other;SIZE\nRED;x;1,5\n":         "[1.5 1]",
		"label,size,colour\n,1,red\nemu,2,red\n": "[1 1][2 1]",
		"size,colour\n1,pink\n,\n\nNA,\n,\n":     "[1 -1][NaN NaN][NaN NaN]",
		"p,7,1.5,red\n":                          "[1.5 1]",
		"7,1.5,red\n":                            "[1.5 1]",
		"1.5,red\n":                              "[1.5 1]",
	} {
		if got, _, err := scan(t, data, content, Reading{}); err != nil || got != want {
			t.Errorf("%q: got %s, %v; want %s", content, got, err, want)
		}
	}
	for content, want := range map[string]string{
		"size,color\n1,red\n":      `needs the column "colour", which is not there; did you mean "color"?`,
		"size,colour\nlarge,red\n": `:2: column "size" holds "large"`,
		"1,2,3,4,5\n":              "a row has 5 values",
		"size,colour\n":            "no rows",
		"7,1.5,red,\n":             "unclear whether the target is there",
		"1 1:5\n":                  "holds categories",
	} {
		_, _, err := scan(t, data, content, Reading{})
		wantError(t, err, want)
	}
	_, notes, _ := scan(t, data, "size,colour\n1,pink\n", Reading{})
	wantNote(t, notes, "does not know: 1")
	if part, _, err := Encode(save(t, "q,7,1.5,red\np,8,2,red\n"), Reading{}, &data.Schema, &data.Split); err != nil || fmt.Sprint(part.column(-1)) != "[1 0]" {
		t.Errorf("with no header, got the targets %v, %v", part.column(-1), err)
	}
}

func TestScanRemembersHowTheDataWasWritten(t *testing.T) {
	data := load(t, generate("day;mass;y", 28, func(row int, _ *rand.Rand) string {
		if row == 0 {
			return "01/01/1970;-999;0"
		}
		return fmt.Sprintf("%02d/01/1970;%d,5 kg;%d", row+1, row, row%2)
	}), Reading{Missing: []string{"-999"}})
	if got, _, err := scan(t, data, "day;mass\n01/02/1970;1,250\n01/02/1970;-999\n", Reading{}); err != nil || got != "[31 1.25][31 NaN]" {
		t.Errorf("got %s, %v", got, err)
	}
	_, _, err := scan(t, data, "day,mass\n01/02/1970,1\n", Reading{})
	wantError(t, err, "--dates")
	_, _, err = scan(t, data, "day;mass\n01/02/1970;5 lb\n", Reading{})
	wantError(t, err, "not a number in kg")
}

func TestScanAlignsSparseIndices(t *testing.T) {
	from := func(first int) *Data {
		return load(t, generate("", 20, func(row int, random *rand.Rand) string {
			return fmt.Sprintf("%d %d:%v %d:%v", row%2, first, random.Float32(), first+1, random.Float32())
		}), Reading{})
	}
	for _, c := range []struct {
		data          *Data
		content, want string
	}{{from(0), "1:5\n", "[0 5]"}, {from(1), "1:5\n", "[5 0]"}, {from(1), "0 2:5 9:1\n", "[0 5]"}, {from(0), "3,4\n", "[3 4]"}} {
		if got, _, err := scan(t, c.data, c.content, Reading{}); err != nil || got != c.want {
			t.Errorf("%q: got %s, %v; want %s", c.content, got, err, c.want)
		}
	}
}

func TestATableOfPixelsMayHaveItsLabelAtEitherEnd(t *testing.T) {
	digits, err := Load("digits", Reading{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	pixels := "0," + strings.Repeat("16,", 62) + "0"
	for _, form := range []string{"3,%s\n5,%[1]s\n", "%s,3\n%[1]s,5\n"} {
		part, _, err := Encode(save(t, fmt.Sprintf(form, pixels)), Reading{}, &digits.Schema, &digits.Split)
		if err != nil || fmt.Sprint(part.column(-1)) != "[3 5]" || part.Tiles[0].Bytes[1][0] != 16 || part.Tiles[0].Bytes[62][0] != 16 {
			t.Errorf("%q was misread: %v", form, err)
		}
	}
}

func TestEncodeKeepsTheModelsClassesAndScales(t *testing.T) {
	data := load(t, shop, Reading{})
	part, notes, err := Encode(save(t, "label,member,colour,price,day\ndog,no,red,5,2024-01-05\n,no,red,5,2024-01-05\n"), Reading{}, &data.Schema, &data.Split)
	if err != nil {
		t.Fatal(err)
	}
	price := data.Schema.Columns[2]
	if part.Rows != 1 || part.column(-1)[0] != 1 || part.column(1)[0] != (5-price.Mean)*price.Scale || part.column(5)[0] != 1 {
		t.Errorf("got %v", part)
	}
	wantNote(t, notes, "no target: 1")
	_, _, err = Encode(save(t, "member,colour,price,day\nno,red,5,2024-01-05\n"), Reading{}, &data.Schema, &data.Split)
	wantError(t, err, `scoring needs the target "label"`)
}

func TestResplitNeedsOnlyTheRecipe(t *testing.T) {
	path := save(t, strings.ReplaceAll(shop, ",", ":"))
	test := filepath.Join(filepath.Dir(path), "test.csv")
	if err := os.WriteFile(test, []byte(strings.ReplaceAll(shop[:strings.Index(shop, "\n9,")], ",", ":")), 0o600); err != nil {
		t.Fatal(err)
	}
	want, err := Load(path, Reading{Test: test, Target: "colour", Ignore: []string{"day"}, Delimiter: ":"}, 7)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Resplit(path, Reading{}, &want.Split); err != nil || !reflect.DeepEqual(got, want) || want.Split.Reading.Test != "test.csv" {
		t.Errorf("got another split, or %v; the recipe is %+v", err, want.Split.Reading)
	}
	_, err = Resplit(save(t, shop), Reading{}, &want.Split)
	wantError(t, err, "give its place with --split test --test")

	want = load(t, strings.ReplaceAll(shop, ",", ":"), Reading{Delimiter: ":"})
	if got, err := Resplit(save(t, shop), Reading{}, &want.Split); err != nil || !reflect.DeepEqual(got.Test, want.Test) {
		t.Errorf("a copy with commas gave another split, or %v", err)
	}
	_, err = Resplit(save(t, strings.Replace(shop, "cat", "dog", 1)), Reading{}, &want.Split)
	wantError(t, err, "not the data that the model was split from")
}
