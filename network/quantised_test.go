package network_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

func quantisedModel(seed uint64, kind networktest.Kind) (*network.Model, *rand.Rand) {
	rng := rand.New(rand.NewPCG(seed, 16))
	return networktest.RandomModel(rng, networktest.Options{Kind: kind, Quantised: true}), rng
}

// With eight bits everywhere, the integers must come close to the float64 oracle.
func TestTheIntegerReferenceIsNearTheOracle(t *testing.T) {
	var misses []float64
	for seed := range uint64(200) {
		model, rng := quantisedModel(seed, networktest.Any)
		if err := model.Validate(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		net := model.Network
		net.Bits = 8
		for unit := range net.Units() {
			unit.Shift = 6
		}
		if net.Mixer != nil {
			net.Mixer.Bits, net.Mixer.Shift = 8, 6
		}
		for i := range net.Banks {
			for c := range net.Banks[i].Channels {
				net.Banks[i].Channels[c].Step /= float32(int(1) << (8 - net.Banks[i].Bits))
			}
			net.Banks[i].Bits = 8 * min(net.Banks[i].Bits, 1)
		}
		lowered, encodings := net.Lower(&model.Schema).Quantise(), model.Schema.Encodings()
		factor, offset := model.Schema.OutputScaling(net.Gain)
		for _, row := range networktest.RandomRows(rng, &model.Schema, 3) {
			inputs := make([]float64, net.Inputs)
			for i := range inputs {
				inputs[i] = float64(encodings.Encode(i, row))
			}
			scores := lowered.Scores(row)
			for i, output := range networktest.NewOracle(net).Forward(inputs).Outputs {
				misses = append(misses, math.Abs((scores[i]-float64(offset))/float64(factor)-output)/(1+math.Abs(output)))
			}
		}
	}
	slices.Sort(misses)
	if median, worst := misses[len(misses)/2], misses[len(misses)-1]; median > 0.015 || worst > 0.2 {
		t.Errorf("the median miss is %.3f and the worst %.3f", median, worst)
	}
}

func TestRoundingEncodedInputsGivesWhatTheReferenceComputes(t *testing.T) {
	cells, differing := 0, 0
	for seed := range uint64(200) {
		model, rng := quantisedModel(seed, networktest.Mixed)
		lowered := model.Network.Lower(&model.Schema).Quantise()
		input, all := lowered.Input, network.Compile(model.Network).Reads()
		got, want := make([]float32, model.Network.Inputs), make([]float32, model.Network.Inputs)
		for _, row := range networktest.RandomRows(rng, &model.Schema, 20) {
			for i := range got {
				got[i] = input.Encodings.Encode(i, row)
			}
			input.Round(got)
			lowered.NewRunner(len(row)).Inputs(want, row, all)
			for i, read := range all {
				cells++
				if got[read] != want[i] {
					differing++
				}
			}
		}
	}
	// A raw value halfway between two integers may be found again on the other side.
	if differing*2000 > cells {
		t.Errorf("%d of %d inputs differ", differing, cells)
	}
}

func TestReorderingChannelsKeepsPredictions(t *testing.T) {
	for seed := range uint64(100) {
		model, rng := quantisedModel(seed, networktest.Stacked)
		row := networktest.RandomRows(rng, &model.Schema, 1)[0]
		net := model.Network.Clone()
		for i := range net.Banks {
			if net.Banks[i].Kind == network.Full {
				net.SetChannels(i, rng.Perm(len(net.Banks[i].Channels)))
			}
		}
		got, want := net.Lower(&model.Schema).Quantise().Scores(row), model.Network.Lower(&model.Schema).Quantise().Scores(row)
		if err := net.Validate(); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v; %v", seed, got, want, err)
		}
	}
}

func TestAQuantisedModelIsReadBackAlike(t *testing.T) {
	for seed := range uint64(20) {
		model, _ := quantisedModel(seed, networktest.Any)
		got, err := network.ReadModel(strings.NewReader(jsonOf(t, model)))
		if err != nil || !reflect.DeepEqual(got.Network.Lower(nil).Quantise(), model.Network.Lower(nil).Quantise()) {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestFaultyBanksAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*network.Network){
		"need a network that has bits": func(n *network.Network) { n.Bits = 0 },
		"9 bits":                       func(n *network.Network) { n.Banks[0].Bits = 9 },
		"not a placement":              func(n *network.Network) { n.Banks[0].Rows.Stride = 0 },
		"must be a full one":           func(n *network.Network) { n.Banks[0].Kind = network.Depthwise },
		"is none of":                   func(n *network.Network) { n.Banks[0].Kind = "sideways" },
		"none or too many":             func(n *network.Network) { n.Banks[0].Rows.Window = 100 },
		"0 weights":                    func(n *network.Network) { n.Banks[0].Channels[0].Weights = nil },
		"its spread":                   func(n *network.Network) { n.Banks[0].Channels[0].Step = 0 },
		"no ties":                      func(n *network.Network) { n.Banks[0].Channels[0].Scale.Tie = 1 },
		"outputs identity":             func(n *network.Network) { n.Outputs[0].Activation = network.Tanh },
	} {
		model, _ := quantisedModel(1, networktest.Stacked)
		spoil(model.Network)
		if err := model.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPredictorOfAQuantisedModelGivesTheReferenceAnswers(t *testing.T) {
	for seed := range uint64(40) {
		model, rng := quantisedModel(seed, networktest.Any)
		predictor, err := network.NewPredictor(model)
		if err != nil {
			t.Fatal(err)
		}
		rows, reference := networktest.RandomRows(rng, &model.Schema, 65), model.Network.Lower(&model.Schema).Quantise()
		predictions, _ := predictor.PredictBatch(rows)
		for r, row := range rows {
			want := reference.Scores(row)
			same := func(got float32, want float64) bool { return got == float32(want) }
			if got := predictions[r]; !slices.EqualFunc(got.Scores, want, same) || got.Class != slices.Index(want, slices.Max(want)) {
				t.Fatalf("seed %d, row %d: got %v, want %v", seed, r, got, want)
			}
		}
	}
}
