package cell

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coppice/coppice/network"
)

func tallyOf(cells []string) *Tally {
	var tally Tally
	for i, text := range cells {
		if !IsMissing(text) {
			tally.Add(text, i+1)
		}
	}
	return &tally
}

// readColumn reads cells as the one column of a file.
func readColumn(cells []string, delimiter string, reading network.Reading) (network.Column, []float32, error) {
	style, err := NewStyle(reading, delimiter, network.Layout{})
	if err != nil {
		return network.Column{}, nil, err
	}
	tally := tallyOf(cells)
	style.Observe(tally)
	var column network.Column
	column.Kind, column.Unit = Infer(tally)
	if column.Kind == network.Category {
		column.Categories, _ = tally.Categories()
	}
	parser, values := style.Parser(column, tally), make([]float32, len(cells))
	parser.ChooseCentury(tally)
	for i, text := range cells {
		values[i], err = parser.Parse(text)
		if err != nil {
			return column, nil, fmt.Errorf("%s %w", text, err)
		}
	}
	return column, values, nil
}

func TestColumnsAreRead(t *testing.T) {
	for _, c := range []struct {
		cells string
		kind  network.Kind
		want  []float32
	}{
		{"1|+2|-.5|3.|1e3|2.5E-1", network.Number, []float32{1, 2, -.5, 3, 1000, .25}},
		{"1,5|1.234|1.234,5|2 500,25", network.Number, []float32{1.5, 1234, 1234.5, 2500.25}},
		{"1.5|1,234|1,23,456|1'000.5", network.Number, []float32{1.5, 1234, 123456, 1000.5}},
		{"1.234|2.345", network.Number, []float32{1.234, 2.345}},
		{"(2.5)|3-|\u22124|１２", network.Number, []float32{-2.5, -3, -4, 12}},
		{"$1,200.50|-$3|($4)|5", network.Number, []float32{1200.5, -3, -4, 5}},
		{"12%|50 %", network.Number, []float32{.12, .5}},
		{"3 kg|4.5kg", network.Number, []float32{3, 4.5}},
		{"13:30|0:15|12:45 am|1:30 PM|12:00pm|45:07.5", network.Number, []float32{13.5, .25, .75, 13.5, 12, 45.125}},
		{"13:30:00|0:07:30", network.Number, []float32{13.5, .125}},
		{"12/31/69|1/1/55|1/1/19", network.Date, []float32{-1, -5479, 17897}},
		{"1970-01-02|1970/1/3|4 Jan 1970|Jan 5, 1970|06-JAN-70", network.Date, []float32{1, 2, 3, 4, 5}},
		{"1970-01-02 06:00|1970-01-02T14:00:00.0+02:00|1970-01-02 6:00 pm", network.Date, []float32{1.25, 1.5, 1.75}},
		{"01/02/1970|13/01/1970", network.Date, []float32{31, 12}},
		{"01/02/1970|01/13/1970", network.Date, []float32{1, 12}},
		{"Yes|NO|y|no", network.Flag, []float32{1, 0, 1, 0}},
		{"y|n|t|f", network.Category, []float32{3, 1, 2, 0}},
		{"F|F", network.Category, []float32{0, 0}},
		{"red|Red|red.|None", network.Category, []float32{1, 1, 1, 0}},
		{"AA|Aa|aa", network.Category, []float32{0, 1, 2}},
		{"caf\u00e9|cafe\u0301", network.Category, []float32{0, 0}},
		{"3rd|3rd|3rd|1st|2nd", network.Category, []float32{2, 2, 2, 0, 1}},
		{"2|4|more|2|4|more", network.Category, []float32{0, 1, 2, 0, 1, 2}},
		{"1.2.10|1.3.11", network.Category, []float32{0, 1}},
	} {
		column, got, err := readColumn(strings.Split(c.cells, "|"), ",", network.Reading{})
		if err != nil || column.Kind != c.kind || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %s %v, %v; want %s %v", c.cells, column.Kind, got, err, c.kind, c.want)
		}
	}
}

func TestDoubtfulCellsAreErrors(t *testing.T) {
	for _, c := range []struct{ cells, delimiter, want string }{
		{"1|2|oops", ",", "oops is not a number"},
		{"0|1|0|1|0|1|oops", ",", "oops is not a number"},
		{"1.5|2.5|3.5|none|none|none|none", ",", "none is not a number"},
		{"1.5|2.5|3.5x", ",", "3.5x is not a number"},
		{"1|2|-inf", ",", "infinite"},
		{"1|2|1e39", ",", "too large"},
		{"5%|6%|7", ",", "7 is not a number in %"},
		{"59:30|58:10|1:02:10", ",", "1:02:10 is not a number in h:mm"},
		{"$5|$6|€7", ",", "€7 is not a number in $"},
		{"1,234|5,678", ",", "--decimal point or --decimal comma"},
		{"1.234|5.678", ";", "--decimal point or --decimal comma"},
		{"950|1.234", "\t", "--decimal point or --decimal comma"},
		{"1.5|2.5|3,5", ";", "3,5 does not fit"},
		{"01/02/2024|03/04/2024", ",", "--dates dmy or --dates mdy"},
		{"13/01/2024|14/01/2024|01/15/2024", ",", "01/15/2024 does not fit"},
		{"2024-01-01|2024-01-02|2024-02-30", ",", "2024-02-30 is not a date"},
	} {
		if _, _, err := readColumn(strings.Split(c.cells, "|"), c.delimiter, network.Reading{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.cells, err, c.want)
		}
	}
}

func TestFlagsSettleDoubt(t *testing.T) {
	for _, c := range []struct {
		text    string
		reading network.Reading
		want    float32
	}{
		{"1,234", network.Reading{Decimal: "point"}, 1234},
		{"1,234", network.Reading{Decimal: "comma"}, 1.234},
		{"01/02/1970", network.Reading{Dates: "dmy"}, 31},
		{"01/02/1970", network.Reading{Dates: "mdy"}, 1},
	} {
		if _, got, err := readColumn([]string{c.text}, ";", c.reading); err != nil || got[0] != c.want {
			t.Errorf("%s with %+v: got %v, %v; want %v", c.text, c.reading, got, err, c.want)
		}
	}
}

func TestFormattedNumbersKeepTheirValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		digits := strconv.FormatFloat(math.Pow(10, 12*random.Float64()-3), 'f', random.IntN(12), 64)
		want, _ := strconv.ParseFloat(digits, 64)
		whole, fraction, hasFraction := strings.Cut(digits, ".")
		convention := random.IntN(2)
		group := []string{"", []string{",", "."}[convention], " ", "\u202f", "'"}[random.IntN(5)]
		for i := len(whole) - 3; i > 0; i -= 3 {
			whole = whole[:i] + group + whole[i:]
		}
		if hasFraction {
			whole += []string{".", ","}[convention] + fraction
		}
		form := random.IntN(5)
		text := fmt.Sprintf([]string{"%s", "€ %s", "-%s", "(%s)", "%s-"}[form], whole)
		if form > 1 {
			want = -want
		}
		if v, ok := parseNumber(text); !ok || float32(v.under[convention]) != float32(want) {
			t.Fatalf("%q: got %v, want %v under convention %d", text, v.under, want, convention)
		}
	}
}

func TestLongNumbersRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	for range 20000 {
		// Halfway between two float32s, the last digit decides.
		below := float32(math.Exp(10 * random.NormFloat64()))
		halfway := (float64(below) + float64(math.Nextafter32(below, math.MaxFloat32))) / 2
		number := math.Float64frombits(math.Float64bits(halfway) + uint64(random.IntN(21)) - 10)
		text := strconv.FormatFloat(number, "efg"[random.IntN(3)], 14+random.IntN(8), 64)
		want, _ := strconv.ParseFloat(text, 64)
		if v, ok := parsePlain(text); !ok || float32(v.under[0]) != float32(want) {
			t.Fatalf("%s: got %v, want %v", text, v.under[0], want)
		}
	}
}

func TestFormattedDatesKeepTheirValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	layouts := [2][]string{
		{time.DateOnly, "02/01/2006", "2.1.2006", "02.01.06", "2 January 2006", "02-Jan-06"},
		{"2006/01/02", "1/2/2006", "01-02-2006", "1/2/06", "Jan 2, 2006"},
	}
	for range 2000 {
		day, convention := random.IntN(25000), random.IntN(2)
		text := time.Unix(int64(day)*secondsPerDay, 0).UTC().Format(layouts[convention][random.IntN(len(layouts[convention]))])
		if v, ok := new(calendar).parse(text); !ok || v.under[convention] != float64(day) {
			t.Fatalf("%q: got %v, want %d", text, v.under, day)
		}
	}
}

// FuzzNumber holds the quick path to the general one and to strconv.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1.234", "-0", "-.5", "9999999999999999999", "0.123456789012345678", "-1,5e3", "$1,234.50", "(12)", "0.1234567890123456789", "1 234,5 kg"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain, isPlain := parsePlain(text)
		general, isGeneral := parseFormatted(text)
		if simple, _, ok := parseSimple(text); ok && (!isPlain || math.Float32bits(float32(simple)) != math.Float32bits(float32(plain.under[0]))) {
			t.Fatalf("%q: %v as a simple number, and %v as a plain one", text, simple, plain.under)
		}
		if !isPlain {
			return
		}
		if want, err := strconv.ParseFloat(text, 64); err == nil && float32(plain.under[0]) != float32(want) {
			t.Fatalf("%q: got %v, want %v", text, plain.under[0], want)
		}
		for i, number := range plain.under {
			if isGeneral && !math.IsNaN(number) && float32(number) != float32(general.under[i]) {
				t.Fatalf("%q: %v by one path and %v by the other", text, plain.under, general.under)
			}
		}
	})
}

// FuzzColumn checks that a column which is accepted gives values that a network can take.
func FuzzColumn(f *testing.F) {
	for _, seed := range []string{"1,5|2|NA", "13/01/2024 10:00|1 Feb 24", "yes|No", "a|A|b.|1.0|1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cells := strings.Split(text, "|")
		column, values, _ := readColumn(cells, ";", network.Reading{})
		for i, value := range values {
			if math.IsInf(float64(value), 0) || math.IsNaN(float64(value)) != IsMissing(cells[i]) || column.Kind == network.Category && value == Unseen {
				t.Fatalf("%q in a %s column became %v", cells[i], column.Kind, value)
			}
		}
	})
}
