package cell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coppice/coppice/network"
)

func TestOtherFormsOfDatesAreRead(t *testing.T) {
	for want, texts := range map[float64][]string{
		18278: {"17Jan2020", "17JAN20", "Friday, January 17, 2020", "17th January 2020"},
		18262: {"2020-01", "2020/1", "2020M01", "01/2020", "Jan 2020", "January-2020", "2020-Jan"},
		18268.4375: {
			"Tue Jan  7 10:30:00 2020", "Tue Jan  7 10:30:00 UTC 2020", "Tue Jan 07 11:30:00 +0100 2020", "Tue, 07 Jan 2020 10:30:00 GMT",
			"2020-01-07 10:30:00 +0000 UTC", "2020-01-07 11:30:00.000 +0100 CET m=+0.25", "2020-01-07 07:30:00 -0300 -03",
			"Tue Jan 07 2020 11:30:00 GMT+0100 (Central European Time)", "07JAN2020:10:30:00", "07/Jan/2020:10:30:00 +0000",
			"20200107T103000Z", "2020:01:07 10:30:00", "2020-01-07_10-30-00", "2020-01-07 10:30 CET",
		},
	} {
		for _, text := range texts {
			if v, ok := new(calendar).parse(text); !ok || v.under != [2]float64{want, want} {
				t.Errorf("%q: got %v, want %v", text, v.under, want)
			}
			if _, ok := (calendar{plainOnly: true}).parse(text); ok {
				t.Errorf("%q is a date under the first release's rules", text)
			}
		}
	}
	for _, cells := range []string{"2009-10|2010-11|2011-12", "20-20-20|10-52-10", "Market 2020|Mayor 2021"} {
		if kind, _ := Infer(tallyOf(strings.Split(cells, "|"))); kind != network.Category {
			t.Errorf("%s: got %s, want categories", cells, kind)
		}
	}
}

// FuzzDate holds the quick path to the general one.
func FuzzDate(f *testing.F) {
	for _, seed := range []string{"1969-12-31", "1931-02-28 23:59:59.25", "2024-01-31T10:30:07Z", "2024-01-31T1:30:07", "Jan  7 10:30:00 2020"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		general, isGeneral := new(calendar).parseFields(text)
		if days, ok := parseISO(text); ok && (!isGeneral || general.under != [2]float64{days, days}) {
			t.Fatalf("%q: %v by one path and %v by the other", text, days, general.under)
		}
		new(calendar).parse(text)
	})
}

func TestShortDatesWithDashesAskForTheirOrder(t *testing.T) {
	for order, want := range map[string]float32{"dmy": 19362, "mdy": 19478, "ymd": 12806} {
		if _, got, err := readColumn([]string{"05-01-23"}, ",", network.Reading{Dates: order}); err != nil || got[0] != want {
			t.Errorf("--dates %s: got %v, %v; want %v", order, got, err, want)
		}
	}
	for _, cells := range []string{"05-01-23|14-01-23", "99-01-23|98-02-01"} {
		if _, _, err := readColumn(strings.Split(cells, "|"), ",", network.Reading{}); !errors.Is(err, errDateOrder) {
			t.Errorf("%s: got %v", cells, err)
		}
	}
	if _, got, err := readColumn([]string{"05-01-23", "14-01-70"}, ",", network.Reading{}); err != nil || !slices.Equal(got, []float32{19362, 13}) {
		t.Errorf("a year that is no day: got %v, %v", got, err)
	}
}

// newYears writes the first days of some years with two digits.
func newYears(from, to, step int) (cells []string) {
	for year := from; year <= to; year += step {
		cells = append(cells, fmt.Sprintf("1 Jan %02d", year%100))
	}
	return cells
}

func TestShortYearsFindTheirCentury(t *testing.T) {
	for _, c := range []struct {
		name           string
		from, to, step int
	}{
		{"a", 1925, 1999, 1}, {"a", 1925, 2005, 4}, {"a", 1938, 2020, 10}, {"a", 1945, 2024, 1}, {"a", 1995, 2045, 1},
		{"a", 2020, 2035, 1}, {"a", 2024, 2024, 1}, {"born", 1925, 1939, 1}, {"born", 2005, 2024, 1},
	} {
		cells := newYears(c.from, c.to, c.step)
		column := network.Column{Name: c.name, Kind: network.Date}
		column.FirstYear = new(Style).Parser(column, tallyOf(cells)).ChooseCentury(tallyOf(cells))
		for i, text := range cells {
			got, err := new(Style).Parser(column, tallyOf(cells[i:i+1])).Parse(text)
			if year := time.Unix(int64(got)*secondsPerDay, 0).UTC().Year(); err != nil || year != c.from+i*c.step {
				t.Errorf("%+v: %s is in %d, %v", c, text, year, err)
			}
		}
	}
}

func TestAnUnsettledCenturyIsAnError(t *testing.T) {
	if _, _, err := readColumn(newYears(1920, 2019, 1), ",", network.Reading{}); !errors.Is(err, errCentury) {
		t.Errorf("a hundred years: got %v", err)
	}
	sample := tallyOf(newYears(1940, 1999, 1))
	parser := new(Style).Parser(network.Column{Kind: network.Date}, sample)
	parser.ChooseCentury(sample)
	if _, err := parser.Parse("1 Jan 39"); !errors.Is(err, errCentury) {
		t.Errorf("an earlier year past the sample: got %v", err)
	}
}
