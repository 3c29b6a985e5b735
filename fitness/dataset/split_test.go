package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"unsafe"

	"github.com/coppice/coppice/fitness/dataset/internal/tails"

	"github.com/fxamacker/cbor/v2"

	"github.com/coppice/coppice/network"
)

// uneven has classes in the ratio 7 : 2 : 1, sorted by class.
func uneven(t *testing.T, rows int) *Set {
	inputs, classes := make([][]float64, rows), make([]int, rows)
	for row := range rows {
		inputs[row], classes[row] = []float64{float64(row) / 4}, []int{0, 0, 0, 0, 0, 0, 0, 1, 1, 2}[10*row/rows]
	}
	set, err := FromRows("uneven", nil, inputs, classes, Reading{})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func mustSplit(t *testing.T, set *Set, seed uint64) *Data {
	data, err := set.Split(seed)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPartsAreDisjointAndStratifiedThroughout(t *testing.T) {
	for rows, want := range map[int][3]int{1000: {600, 200, 200}, 40000: {28000, 6000, 6000}} {
		data := mustSplit(t, uneven(t, rows), 1)
		var all []float32
		for i, part := range []Part{data.Train, data.Validation, data.Test} {
			all = append(all, part.column(0)...)
			if part.Rows != want[i] {
				t.Errorf("part %d of %d rows has %d, want %d", i, rows, part.Rows, want[i])
			}
			var counts [3]float64
			for seen, class := range part.column(-1) {
				counts[int(class)]++
				for class, share := range []float64{.7, .2, .1} {
					if math.Abs(counts[class]-share*float64(seen+1)) > 2 {
						t.Fatalf("part %d starts with the classes %v", i, counts)
					}
				}
			}
		}
		if slices.Sort(all); len(slices.Compact(all)) != rows {
			t.Errorf("the parts do not hold each of %d rows once", rows)
		}
	}
}

func TestTheSeedAloneDecides(t *testing.T) {
	set := uneven(t, 200)
	first, other, again := mustSplit(t, set, 1), mustSplit(t, set, 2), mustSplit(t, uneven(t, 200), 1)
	if !reflect.DeepEqual(first, again) || reflect.DeepEqual(first.Test, other.Test) || first.Split.DataHash != other.Split.DataHash {
		t.Error("want the same split from the same seed, and another split of the same content from another")
	}
}

func TestDuplicatesStayTogether(t *testing.T) {
	// The copies differ in their identifier, and some in their label.
	data := load(t, generate("id,a,b,label", 300, func(row int, random *rand.Rand) string {
		return fmt.Sprintf("%d,%d.5,%d.5,%d", row, row%100, row%100*7, random.IntN(2))
	}), Reading{})
	sides := map[float32]int{}
	for side, part := range []Part{data.Train, data.Validation, data.Test} {
		for _, value := range part.column(0) {
			if other, seen := sides[value]; seen && other != side {
				t.Fatalf("a row is in parts %d and %d", other, side)
			}
			sides[value] = side
		}
	}
	if data.Validation.Rows != 60 || data.Test.Rows != 60 {
		t.Errorf("%d validation and %d test rows, want 60 of each", data.Validation.Rows, data.Test.Rows)
	}
}

func TestFewCombinationsAreAllTrainedOn(t *testing.T) {
	survey := func(rows int) string {
		return generate("a,b,c,y", rows, func(row int, _ *rand.Rand) string {
			return fmt.Sprintf("%d,%d,%d,%d", row&1, row>>1&1, row>>2&1, (row^row>>1)&1)
		})
	}
	data := load(t, survey(400), Reading{})
	patterns := map[[3]float32]bool{}
	for row := range data.Train.Rows {
		patterns[[3]float32{data.Train.column(0)[row], data.Train.column(1)[row], data.Train.column(2)[row]}] = true
	}
	if len(patterns) != 8 || data.Exhaustive {
		t.Errorf("training sees %d of 8 combinations; exhaustive is %v", len(patterns), data.Exhaustive)
	}
	if whole := load(t, survey(8), Reading{}); !whole.Exhaustive || whole.Train.Rows != 8 || whole.Test.Rows != 8 {
		t.Error("a truth table was split")
	}
}

func TestOnlyTrainingRowsAreFitted(t *testing.T) {
	data := load(t, generate("a,kind,y", 100, func(row int, random *rand.Rand) string {
		return fmt.Sprintf("%v,k%d,%v", math.Exp(random.Float64()), row%45, random.NormFloat64())
	}), Reading{})
	for _, input := range []int{0, -1} {
		var values []float64
		for _, value := range data.Train.column(input) {
			values = append(values, float64(value))
		}
		m := tails.MomentsOf(values)
		if math.Abs(m.Mean()) > 1e-5 || math.Abs(m.Spread()-1) > 1e-5 {
			t.Errorf("column %d of the training rows has mean %v and spread %v", input, m.Mean(), m.Spread())
		}
	}
	categories := data.Schema.Columns[1].Categories
	for i := range categories {
		if !slices.Contains(data.Train.column(1+i), 1) {
			t.Errorf("category %s is in no training row", categories[i])
		}
	}
	if len(categories) == 45 {
		t.Error("the test needs a category that training lacks")
	}
}

func TestASeparateTestSetChangesNothingElse(t *testing.T) {
	one := load(t, shop, Reading{Test: save(t, "label,member,colour,price,day,version\ncat,no,red,5,2024-01-05,1\n")})
	two := load(t, shop, Reading{Test: save(t, strings.NewReplacer("red", "pink", "NA", "1e9", "cat", "dog").Replace(shop))})
	if !reflect.DeepEqual([]any{one.Schema, one.Train, one.Validation}, []any{two.Schema, two.Train, two.Validation}) {
		t.Error("the test set reached the schema, the training or the validation rows")
	}
	if one.Train.Rows != 48 || one.Test.Rows != 1 || two.Test.Rows != 60 || one.Split.DataHash == two.Split.DataHash {
		t.Errorf("%d training rows, %d and %d test rows; want 48, 1 and 60 with two hashes", one.Train.Rows, one.Test.Rows, two.Test.Rows)
	}
	_, err := Read(save(t, shop), Reading{Test: save(t, strings.Replace(shop, "cat", "emu", 1))})
	wantError(t, err, `data.csv:2: column "label" holds "emu", which is not a class`)
}

func TestBuiltInSets(t *testing.T) {
	for name, want := range map[string]string{
		"": "digits 1079 10 {8 8 1}", "xor": "xor 4 2 {0 0 0}", "parity": "parity 64 2 {0 0 0}",
		"spirals": "spirals 1200 2 {0 0 0}", "edges": "edges 8400 7 {16 16 1}",
	} {
		data, err := Load(name, Reading{}, 1)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%s %d %d %v", data.Name, data.Train.Rows, len(data.Schema.Classes), data.Schema.Shape); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		tile := data.Train.Tiles[0]
		if address := uintptr(unsafe.Pointer(unsafe.SliceData(tile.Floats))) | uintptr(unsafe.Pointer(unsafe.SliceData(tile.Bytes))); address%64 != 0 {
			t.Errorf("%s: a tile is not aligned", data.Name)
		}
	}
}

func TestImagesKeepEveryPixelUnderOneScale(t *testing.T) {
	pixels := func(last string) string {
		return generate("", 20, func(row int, _ *rand.Rand) string { return fmt.Sprintf("0,%d,40,%s,%d", row, last, row%2) })
	}
	whole, fractional := load(t, pixels("7"), Reading{Shape: "2x2"}), load(t, pixels("7.5"), Reading{Shape: "2x2"})
	if tile := whole.Train.Tiles[0]; len(tile.Bytes) != 4 || tile.Bytes[3][0] != 7 || tile.Scale != 1.0/40 || tile.Bytes[3][tile.Rows] != 0 {
		t.Errorf("got the tile %v", tile)
	}
	if tile := fractional.Train.Tiles[0]; len(tile.Floats) != 4 || tile.Floats[3][0] != 7.5/40 {
		t.Errorf("got the tile %v", tile)
	}
	if want := (network.Shape{Height: 2, Width: 2, Channels: 1}); whole.Schema.Shape != want {
		t.Errorf("got the shape %v", whole.Schema.Shape)
	}
}

func TestDataSurvivesCBOR(t *testing.T) {
	digits, err := Load("digits", Reading{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range []*Data{digits, load(t, shop, Reading{Ignore: []string{"id"}})} {
		var decoded Data
		encoded, err := cbor.Marshal(data)
		if err == nil {
			err = cbor.Unmarshal(encoded, &decoded)
		}
		if err != nil || !reflect.DeepEqual(data, &decoded) {
			t.Errorf("%s changed on its way: %v", data.Name, err)
		}
	}
}
