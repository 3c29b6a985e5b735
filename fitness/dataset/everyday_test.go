package dataset

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

func readSet(t *testing.T, content string, reading Reading) *Set {
	t.Helper()
	set, err := Read(save(t, content), reading)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// scanned returns the raw rows that a model of data reads from content.
func scanned(t *testing.T, data *Data, content string) (raws [][]float32) {
	t.Helper()
	_, err := Scan(save(t, content), Reading{}, &data.Schema, &data.Split, func(row Row) error {
		raws = append(raws, slices.Clone(row.Raw))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return raws
}

func TestMissingMatchesByValue(t *testing.T) {
	for _, c := range []struct {
		delimiter, usual, marked string
		missing                  int
	}{
		{",", "1.5", "-9999.0", 10}, {",", "1.5", "-9.999e3", 10}, {";", "1,5", "-9999,00", 10}, {";", "1,5", "-9.999", 10},
		{";", "1.5", "-9,999", 10}, {",", "1.5 kg", "-9999 kg", 10}, {",", "1.5", "-9.999", 0}, {";", "1,5", "-9,999", 0},
	} {
		content := generate("a"+c.delimiter+"label", 30, func(row int, _ *rand.Rand) string {
			return []string{c.usual, "2" + c.usual, c.marked}[row%3] + c.delimiter + fmt.Sprint(row%2)
		})
		if got := readSet(t, content, Reading{Missing: []string{"-9999"}}).Census().Missing[0]; got != c.missing {
			t.Errorf("%+v: got %d missing cells", c, got)
		}
	}
	set, err := FromRows("rows", nil, [][]float32{{1, -999.9}, {2, 3}, {3, 5}, {5, 6}, {9, 1}, {7, 2}, {4, 4}}, []float32{0, 1, -999.9, 1, 0, 1, 0}, Reading{Missing: []string{"-999.90"}})
	if err != nil || !slices.Equal(set.Census().Missing, []int{0, 1}) || set.Census().Rows != 6 {
		t.Errorf("in an array: got %+v, %v", set, err)
	}
}

func TestAModelKeepsItsCentury(t *testing.T) {
	data := load(t, generate("day,label", 75, func(row int, _ *rand.Rand) string {
		return fmt.Sprintf("13/1/%d,%d", 25+row*7%75, row%2)
	}), Reading{})
	if raws := scanned(t, data, "day\n1/1/30\n1/1/1930\n"); raws[0][0] != -14610 || raws[1][0] != -14610 {
		t.Errorf("got %v, want the first day of 1930 twice", raws)
	}
}

func TestClassesInFrontAreAskedAbout(t *testing.T) {
	series := func(row int, random *rand.Rand) string {
		return fmt.Sprintf("%d,%.2f,%.2f,%.2f", row/20, random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
	}
	pixels := func(row int, random *rand.Rand) string { return fmt.Sprintf("%d,0,%d,0,0", row%3, random.IntN(256)) }
	letters := func(row int, random *rand.Rand) string {
		return fmt.Sprintf("%c,%d,%d,%d", 'A'+row%4, random.IntN(9), random.IntN(9), random.IntN(9))
	}
	for _, line := range []func(int, *rand.Rand) string{series, pixels, letters} {
		path := save(t, generate("", 60, line))
		_, err := Read(path, Reading{})
		wantError(t, err, "pass --target 1 to predict the first")
		if _, err := Read(path, Reading{Target: "1"}); err != nil {
			t.Error(err)
		}
	}
	readSet(t, generate("", 60, series), Reading{Task: network.Regress})
	readSet(t, generate("", 60, func(row int, random *rand.Rand) string {
		return series(row, random) + fmt.Sprint(",", 100+random.Float64())
	}), Reading{})
	readSet(t, generate("", 60, func(row int, random *rand.Rand) string {
		return fmt.Sprintf("%d,%d,%d", row%2, row/2%2, random.IntN(2))
	}), Reading{})
}

func TestANumberedTargetIsSaid(t *testing.T) {
	line := func(_ int, random *rand.Rand) string {
		return fmt.Sprint(random.Float64(), random.Float64(), random.Float64())
	}
	wantNote(t, load(t, generate("0 1 2", 30, line), Reading{Target: "1"}).Notes, `the column headed "1", which is number 2`)
	wantNote(t, load(t, generate("0 1 2", 30, line), Reading{Target: "3"}).Notes, `number 3 from the left, headed "2"`)
}

func TestUnusedIndicesAreNotHeld(t *testing.T) {
	data := load(t, generate("", 40, func(row int, random *rand.Rand) string {
		return fmt.Sprintf("%d 3:%v 70:%v 199000:%v", row%2, random.Float32(), random.Float32(), random.Float32())
	}), Reading{Ignore: []string{"70"}})
	if raws := scanned(t, data, "1 2:9 3:1 70:9 199000:2\n0 0:9 199000:3 199001:9\n"); fmt.Sprint(raws) != "[[1 2] [0 3]]" {
		t.Errorf("got %v", raws)
	}
}

// The hashes are those that the first release printed for these files.
func TestTheFirstReleaseReadsAsItDid(t *testing.T) {
	for _, c := range []struct{ name, header, odd, usual, hash string }{
		{"quotes", "a,label", "%d,'p'", "%d,'q'", "32924f4cea2a84b5"},
		{"comments", "label,a", "#p,%d", "p,%d", "a8fcadbca5474f37"},
		{"markers", "a,b,label", "-999.0,%d,p", "1.5,%d,q", "efe4bec635f7ff93"},
		{"centuries", "a,b,label", "13/1/35,%d,p", "13/1/55,%d,q", "be733af552593b71"},
		{"forms of dates", "a,b,label", "2020-01,%d,p", "2020-02,%d,q", "fd67906355a174f5"},
		{"labelled cells", "a,b,label", "x:1.5,%d,p", "x:2.5,%d,q", "83f872ba285c0b7c"},
		{"sparse rows", "", "0 1:%d", "1 2000:%d", "62d9aa05377a24ef"},
	} {
		content := generate(c.header, 30, func(row int, _ *rand.Rand) string {
			return fmt.Sprintf([]string{c.odd, c.usual, c.usual}[row%3], row*row)
		})
		reading := Reading{Missing: []string{"-999"}, FirstRelease: true}
		if hash := readSet(t, content, reading).main.Recipe.DataHash; !strings.HasPrefix(hash, c.hash) {
			t.Errorf("%s: got the hash %s, want %s", c.name, hash, c.hash)
		}
		reading.FirstRelease = false
		if set, err := Read(save(t, content), reading); err == nil && strings.HasPrefix(set.main.Recipe.DataHash, c.hash) {
			t.Errorf("%s: today's rules read it alike, so it shows nothing", c.name)
		}
	}
}
