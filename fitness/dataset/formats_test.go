package dataset

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/coppice/coppice/network"
)

type sale struct {
	Day    time.Time `parquet:"day,timestamp(microsecond)"`
	Price  *float64  `parquet:"price,optional"`
	Weight float64   `parquet:"weight"`
	Colour string    `parquet:"colour,dict"`
	Sold   bool      `parquet:"sold"`
}

// sales has weights such as 1.234 and 950, which in text need --decimal.
func sales() (all []sale) {
	random := rand.New(rand.NewPCG(3, 4))
	for row := range 60 {
		s := sale{
			Day:    time.Unix(-1e9+random.Int64N(2e9), 0).UTC(),
			Weight: []float64{1.234, 5.678, 950}[random.IntN(3)],
			Colour: []string{"red", "dark green", "it's"}[random.IntN(3)],
			Sold:   random.IntN(2) == 0,
		}
		if row%7 != 0 {
			s.Price = new(random.NormFloat64())
		}
		all = append(all, s)
	}
	return all
}

func salesText(top, format, missing string) string {
	for _, s := range sales() {
		price := missing
		if s.Price != nil {
			price = fmt.Sprint(*s.Price)
		}
		top += fmt.Sprintf(format, s.Day.Format(time.DateTime), price, s.Weight, s.Colour, s.Sold)
	}
	return top
}

const salesARFF = `% Sales
@RELATION shop
@attribute day date "yyyy-MM-dd HH:mm:ss"
@attribute price REAL
@attribute 'weight' numeric % in kg
@attribute colour {red, 'dark green', 'it\'s'}
@attribute sold{false,true}
@data
`

func salesParquet(t *testing.T, options ...parquet.WriterOption) string {
	var file bytes.Buffer
	if err := parquet.Write(&file, sales(), options...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// salesWorkbook puts the table under a merged title, in formats that hide most of each value.
func salesWorkbook(t *testing.T, sheets ...string) string {
	book := excelize.NewFile()
	defer book.Close()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	month, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("mmm yy")})
	check(err)
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 1})
	check(err)
	check(book.SetCellStr("Sheet1", "A1", "Read this first"))
	for _, sheet := range sheets {
		_, err := book.NewSheet(sheet)
		check(err)
		check(book.SetCellStr(sheet, "B1", "Sales of the year"))
		check(book.MergeCell(sheet, "B1", "F1"))
		check(book.SetSheetRow(sheet, "B3", &[]any{"day", "price", "weight", "colour", "sold"}))
		for row, s := range sales() {
			cells := []any{s.Day, nil, s.Weight, s.Colour, s.Sold}
			if s.Price != nil {
				cells[1] = *s.Price
			}
			check(book.SetSheetRow(sheet, fmt.Sprint("B", row+4), &cells))
		}
		check(book.SetCellStyle(sheet, "B4", "B63", month))
		check(book.SetCellStyle(sheet, "C4", "D63", rounded))
	}
	file, err := book.WriteToBuffer()
	check(err)
	return file.String()
}

func TestATableHashesAlikeInEveryFormat(t *testing.T) {
	csv := salesText("day,price,weight,colour,sold\n", "%s,%s,%v,%s,%v\n", "")
	want := readSet(t, csv, Reading{Target: "sold", Decimal: "point"}).main.Recipe.DataHash
	sparse := salesText(salesARFF, "{0 '%s', 1 %s, 2 %v, 3 %q, 4 %v}\n", "?")
	for name, content := range map[string]string{
		"ARFF":                 salesText(salesARFF, "%q, %s,%v,%q,%v %% checked\n", "?"),
		"sparse ARFF":          strings.NewReplacer(`, 3 "red"`, "", ", 4 false", "").Replace(sparse),
		"Parquet":              salesParquet(t),
		"Parquet in many bits": salesParquet(t, parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(7), parquet.DataPageVersion(1)),
		"workbook":             salesWorkbook(t, "Sales"),
	} {
		for _, decimal := range []string{"", "comma"} {
			set, err := Read(save(t, content), Reading{Target: "sold", Decimal: decimal})
			if err != nil {
				t.Errorf("%s: %v", name, err)
			} else if set.main.Recipe.DataHash != want {
				t.Errorf("%s with --decimal %q has another hash than the CSV file", name, decimal)
			}
		}
	}
}

func TestASheetIsChosenAndRemembered(t *testing.T) {
	path := save(t, salesWorkbook(t, "Spring", "Autumn"))
	_, err := Read(path, Reading{Target: "sold"})
	wantError(t, err, `pass --sheet with one of ["Spring" "Autumn"]`)
	_, err = Read(path, Reading{Sheet: "Winter"})
	wantError(t, err, `--sheet "Winter" names no sheet`)
	for _, test := range []string{salesWorkbook(t, "Later"), salesWorkbook(t, "Later", "Autumn")} {
		data, err := Load(path, Reading{Target: "sold", Sheet: "autumn", Test: save(t, test)}, 1)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Resplit(path, Reading{}, &data.Split); err != nil {
			t.Error(err)
		}
	}
}

func TestARFFNamesItsTargetAndItsTask(t *testing.T) {
	top := "@relation r\n@attribute a numeric\n@attribute code {0,1}\n@data"
	data := load(t, generate(top, 200, func(row int, random *rand.Rand) string { return fmt.Sprint(random.Float64(), ",", row%25) }), Reading{})
	if data.Schema.Target != "code" || data.Schema.Task != network.Classify {
		t.Errorf("the task is to %s %q", data.Schema.Task, data.Schema.Target)
	}
}

func TestBytePixelsKeepTheirScaleThoughNoneIsWhite(t *testing.T) {
	for brightest, want := range map[int]float32{240: 1.0 / 255, 16: 1.0 / 16} {
		images := generate("", 60, func(row int, random *rand.Rand) string {
			return fmt.Sprintf("%d,%d,%d,%d,%d", brightest, random.IntN(brightest), random.IntN(brightest), row%16, row%2)
		})
		if got := load(t, images, Reading{Shape: "2x2"}).Schema.PixelScale; got != want {
			t.Errorf("pixels up to %d have the scale %v, want %v", brightest, got, want)
		}
	}
}
