package dataset

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/coppice/coppice/network"
)

func derivedNames(data *Data) []string { return data.Schema.InputNames()[data.Schema.PlainInputs():] }

// numbersWith is a regression on a, b and c, which are uniform from -2 to 2.
func numbersWith(rows int, target func(a, b, c float64) float64) string {
	return generate("a,b,c,y", rows, func(_ int, random *rand.Rand) string {
		a, b, c := 4*random.Float64()-2, 4*random.Float64()-2, 4*random.Float64()-2
		return fmt.Sprintf("%.3f,%.3f,%.3f,%.3f", a, b, c, target(a, b, c)+0.3*random.NormFloat64())
	})
}

func TestInputsAreDerivedOnlyOnEvidence(t *testing.T) {
	if names := derivedNames(load(t, numbersWith(3000, func(a, b, _ float64) float64 { return a - b }), Reading{})); len(names) > 0 {
		t.Errorf("a straight table got %q", names)
	}
	if names := derivedNames(load(t, numbersWith(3000, func(a, b, c float64) float64 { return a*c + b }), Reading{})); names[0] != "a × c" {
		t.Errorf("a product got %q", names)
	}
	stepped := load(t, numbersWith(3000, func(a, b, _ float64) float64 { return a + math.Copysign(1, b-0.7) }), Reading{})
	var middle float64
	if _, err := fmt.Sscanf(derivedNames(stepped)[0], "b at %g", &middle); err != nil || math.Abs(middle-0.7) > 0.06 || stepped.Schema.Derived[0].Steepness < 3 {
		t.Errorf("a step got %q", derivedNames(stepped))
	}
}

func TestFewWholeValuesAreOfferedBothWays(t *testing.T) {
	data := load(t, generate("ward,label", 200, func(_ int, random *rand.Rand) string {
		return fmt.Sprint([]int{-1, 4, 415}[random.IntN(3)], ",", random.IntN(2))
	}), Reading{Numbers: []string{"ward"}})
	want := []string{"ward", "ward = -1", "ward = 4", "ward = 415"}
	if got := data.Schema.InputNames(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func correlation(part Part, input int) float64 {
	var xs, ys []float64
	for row, x := range part.column(input) {
		xs, ys = append(xs, float64(x)), append(ys, float64(part.column(-1)[row]))
	}
	return stat.Correlation(xs, ys, nil)
}

func TestACodeIsNoBetterOnTrainingRowsThanOnNewOnes(t *testing.T) {
	for _, prefix := range []string{"make ", ""} {
		data := load(t, generate("brand,size,y", 3000, func(_ int, random *rand.Rand) string {
			brand := random.IntN(300)
			effect := rand.New(rand.NewPCG(uint64(brand), 0)).NormFloat64()
			return fmt.Sprintf("%s%d,%.3f,%.3f", prefix, brand, random.Float64(), effect+1.5*random.NormFloat64())
		}), Reading{Group: "none"})
		input := slices.Index(data.Schema.InputNames(), "code of brand")
		if input < 0 {
			t.Fatalf("got %q", derivedNames(data))
		}
		// The effects themselves would reach 0.55, and codes that had seen their own rows 0.65.
		if trained, unseen := correlation(data.Train, input), correlation(data.Test, input); unseen < 0.4 || trained > unseen+0.05 {
			t.Errorf("%q: the code follows the target by %.2f in training, and %.2f on test rows", prefix, trained, unseen)
		}
		model := network.Model{Schema: data.Schema, Network: &network.Network{Inputs: data.Schema.Inputs(), Gain: 1, Outputs: make([]network.Unit, 1)}}
		if err := model.Validate(); err != nil || prefix != "" && !strings.Contains(fmt.Sprint(data.Notes), "share a learned code") {
			t.Errorf("got %v, with the notes %q", err, data.Notes)
		}
	}
}
