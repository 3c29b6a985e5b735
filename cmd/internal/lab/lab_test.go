package lab

import (
	"context"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/switchnet"
)

func TestClaims(t *testing.T) {
	for name, test := range map[string]struct {
		run func(context.Context, Options) (*Result, error)
		// verdicts has a + for each claim that holds and a - for each that does not.
		verdicts string
		measured []string
	}{
		"gates":       {gates, "++++++", []string{"20 of 20 answers", "gets 3 of 4"}},
		"delta":       {delta, "++-+", []string{"11 presentations without the extra output and 11 with it"}},
		"repair":      {repair, "++++++", []string{"all right after 5 presentations"}},
		"columns":     {columns, "+++++++", []string{"it moves by 0"}},
		"projections": {projections, "++-++++", []string{"against 0.499 with no flips"}},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := test.run(t.Context(), Options{})
			if err != nil {
				t.Fatal(err)
			}
			verdicts, measured := "", ""
			for _, claim := range result.Claims {
				verdicts += map[bool]string{true: "+", false: "-"}[claim.Holds]
				measured += claim.Measured + "\n"
			}
			if verdicts != test.verdicts {
				t.Errorf("verdicts %s, want %s, after measuring:\n%s", verdicts, test.verdicts, measured)
			}
			for _, want := range test.measured {
				if !strings.Contains(measured, want) {
					t.Errorf("%q is not among:\n%s", want, measured)
				}
			}
		})
	}
}

func TestStepIsStrict(t *testing.T) {
	if got := answers(newPerceptrons(1, []float32{1, 1}).fire); got != truthTables["AND"] {
		t.Errorf("a sum equal to the threshold fired: answers %s", got)
	}
}

func TestColumnsLeavesOutClaimsAboutAbsentPixels(t *testing.T) {
	pair, err := ParsePair("1100/1100/1100/1100", "0011 0011 0011 0011")
	if err != nil {
		t.Fatal(err)
	}
	result, err := columns(t.Context(), Options{Pair: pair})
	if err != nil {
		t.Fatal(err)
	}
	for _, claim := range result.Claims {
		if strings.Contains(claim.Claim, "both") || strings.Contains(claim.Claim, "neither") {
			t.Errorf("no pixel is on in both or in neither, yet: %v", claim)
		}
	}
	if err := result.Model.Validate(); err != nil || len(result.Claims) != 3 || !result.Claims[0].Holds {
		t.Errorf("got %v and a model with error %v", result.Claims, err)
	}
}

func TestParsePairRefuses(t *testing.T) {
	for _, b := range []string{"", "0101", "0011111111111112", "00111111111111100", classicPair.a} {
		if _, err := ParsePair(classicPair.a, b); err == nil {
			t.Errorf("%q was accepted", b)
		}
	}
}

func TestProjectionIsWhatAMixerComputes(t *testing.T) {
	const output = 37
	image := blob{row: 9, column: 20, sigma: 2, stretch: 2, angle: 1}.image()
	mixer := &network.Mixer{Width: blobPixels, Block: 1, Signs: switchnet.Signs{Rule: switchnet.Random, Step: switchnet.GoldenStep}}
	read := network.Connection{Source: network.Source{Index: output}, Weight: network.Weight{Value: 1}}
	l := newLearner(&network.Network{Inputs: blobPixels, Mixer: mixer, Outputs: []network.Unit{{Connections: []network.Connection{read}}}})
	var input []float32
	for _, pixel := range image {
		input = append(input, float32(pixel))
	}
	got, want := newProjection("", switchnet.Random).of(image)[output], float64(l.forward(input)[0])
	if want == 0 || math.Abs(got-want) > 1e-5 {
		t.Errorf("got %v, but a mixer gives %v", got, want)
	}
}

func TestEvolvingXORBesideAFolderOfThatName(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("xor", 0o700); err != nil {
		t.Fatal(err)
	}
	result, err := evolveXORFrom(t.Context(), 3)
	if err != nil || !result.Claims[0].Holds {
		t.Fatalf("got %v, %v", result, err)
	}
}

type sevenSteps struct{}

func (sevenSteps) Evaluate(context.Context, fitness.Job) (fitness.Result, error) {
	return fitness.Result{Steps: 7}, nil
}

func TestAnUnsolvedSeedCountsAgainstXOR(t *testing.T) {
	searches := []xorSearch{{Evaluator: sevenSteps{}}}
	for range 1000 {
		if _, err := searches[0].Evaluate(t.Context(), fitness.Job{}); err != nil {
			t.Fatal(err)
		}
	}
	result := judgeXOR(searches)
	if slices.ContainsFunc(result.Claims, func(c Claim) bool { return c.Holds }) ||
		result.Table[1][1] != "1000" || result.Table[2][1] != "8000" {
		t.Errorf("got %v", result)
	}
}
