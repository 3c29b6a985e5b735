package network_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
)

var update = flag.Bool("update", false, "write the fixtures of built networks again")

func jsonOf(t testing.TB, model *network.Model) string {
	t.Helper()
	var text strings.Builder
	if err := model.Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestModelsSurviveJSONBitForBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for trial := range 60 {
		model := networktest.RandomModel(rng, networktest.Options{})
		model.Schema.Target, model.Split.Seed = "{\n\"]} [", math.MaxUint64
		for _, bias := range model.Network.Biases() {
			*bias = math.Float32frombits(rng.Uint32() &^ (1 << 23)) // any finite number, however small
		}
		got, err := network.ReadModel(strings.NewReader(jsonOf(t, model)))
		if err != nil || !reflect.DeepEqual(got.Network.Lower(nil), model.Network.Lower(nil)) || jsonOf(t, got) != jsonOf(t, model) ||
			!reflect.DeepEqual(got.Network.Weights(), model.Network.Weights()) || !reflect.DeepEqual(got.Schema, model.Schema) {
			t.Fatalf("trial %d: %v\n%s", trial, err, jsonOf(t, model))
		}
	}
}

func TestFixturesReadAndWriteUnchanged(t *testing.T) {
	for name, built := range map[string]*network.Model{"fruit": nil, "grouped": grouped(), "mixed": mixed()} {
		path := "testdata/" + name + ".json"
		if *update && built != nil {
			if err := os.WriteFile(path, []byte(jsonOf(t, built)), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		model, err := network.LoadModel(path)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(path)
		if jsonOf(t, model) != strings.ReplaceAll(string(text), "\r", "") || built != nil && !reflect.DeepEqual(model, built) {
			t.Errorf("%s now reads as:\n%s", path, jsonOf(t, model))
		}
	}
}

func TestAModelSavedByAWindowsEditorReads(t *testing.T) {
	text := "\uFEFF" + strings.ReplaceAll(jsonOf(t, mixed()), "\n", "\r\n")
	if got, err := network.ReadModel(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, mixed()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEditedModelsGetAClearError(t *testing.T) {
	for _, test := range []struct {
		model          *network.Model
		old, new, want string
	}{
		{grouped(), `"coppice-model"`, `"keras"`, "not a Coppice model"},
		{grouped(), `"version": 2,`, `"version": 3, "novelty": 1,`, "model format 3"},
		{grouped(), `"bias": 0.25`, `"bias": NaN`, "line 22: invalid character"},
		{grouped(), `"bias": 0.25`, `"bias": 1e99`, "line 22: "},
		{grouped(), `"bias": 0.25`, `"bais": 0.25`, `unknown field "bais"`},
		{grouped(), `"tanh"`, `"gelu"`, `unknown activation "gelu"`},
		{grouped(), `"gain": 0.5`, `"gain": 0`, "gain is 0"},
		{grouped(), `"inputs": 25`, `"inputs": 99999999`, "99999999 inputs"},
		{grouped(), `"inputs": 25`, `"inputs": 26`, "does not hold 26 inputs"},
		{grouped(), `{"at": 24,`, `{"at": 25,`, "unit 3: it reads feature 25, outside 0 to 24"},
		{grouped(), `{"at": 24,`, `{"at": -1,`, "feature -1"},
		{grouped(), `{"at": 24,`, `{"from": 4,`, "unit 3: it reads 4, which is no bank"},
		{grouped(), `{"at": 24,`, `{"from": 3,`, "a cycle"},
		{grouped(), `{"at": 24,`, `{"from": 2,`, "value 0 of id 2 twice"},
		{grouped(), `"depth": 2`, `"depth": 1`, "unit 4: it reads 3"},
		{grouped(), `"depth": 2`, `"depth": 0`, "not in order of depth"},
		{grouped(), `"id": 4`, `"id": 1`, "used twice"},
		{grouped(), `"id": 1`, `"id": 0`, "ids start at 1"},
		{grouped(), `"from": 2, "at": 3`, `"from": 2, "at": 4`, "outside 0 to 3"},
		{grouped(), `"weight": -2`, `"weight": -2.5`, "tie 7 has the two magnitudes"},
		{grouped(), `{"at": 6,`, `{"at": 7,`, "group 1: sliding from feature 7"},
		{grouped(), `{"at": 6,`, `{"from": 2,`, "neither the image nor an earlier group"},
		{grouped(), `"stride": 2`, `"stride": 3`, "group 2: sliding"},
		{grouped(), `"stride": 2`, `"stride": 0`, "not a placement"},
		{grouped(), `"height": 4`, `"height": 2000000000`, "not a placement"},
		{grouped(), `"from": 1, "height": 2`, `"from": 1, "height": -2`, "group 2: sliding"},
		{grouped(), `["a", "b"]`, `["a"]`, "needs 1 outputs"},
		{grouped(), `"classify"`, `"cluster"`, `task "cluster"`},
		{grouped(), `"network": {`, `"ranges": [{}], "network": {`, "1 ranges for 14 cells and units"},
		{mixed(), `"width": 2`, `"width": 3`, "not a power of two"},
		{mixed(), `"width": 2`, `"width": 131072`, "to 65536"},
		{mixed(), `"block": 2`, `"block": 4`, "its block 4"},
		{mixed(), `"block": 2`, `"block": 1`, "8 weights, not 4"},
		{mixed(), `"xorshift"`, `"lucky"`, `sign rule "lucky"`},
		{mixed(), `"unused"`, `"number"`, "gives 3 inputs"},
		{mixed(), `"unused"`, `"category", "offset": -9`, "takes no offset"},
		{mixed(), `"unused"`, `"text"`, `unknown kind "text"`},
		{mixed(), `"target_spread": 10`, `"target_spread": 0`, "spread positive"},
	} {
		text := strings.Replace(jsonOf(t, test.model), test.old, test.new, 1)
		if _, err := network.ReadModel(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s for %s: got %v, want %q", test.new, test.old, err, test.want)
		}
	}
}

func TestValidateFindsWhatJSONCannotHold(t *testing.T) {
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(*network.Network){
		"weight NaN":       func(n *network.Network) { n.Groups[0].Taps[0].Value = nan },
		"threshold +Inf":   func(n *network.Network) { n.Hidden[0].Connections[0].Threshold = float32(math.Inf(1)) },
		"moment NaN":       func(n *network.Network) { n.Outputs[0].Connections[0].Moment = nan },
		"bias is NaN":      func(n *network.Network) { n.Outputs[1].Bias = nan },
		"activation(9)":    func(n *network.Network) { n.Hidden[1].Activation = 9 },
		"mixer and groups": func(n *network.Network) { n.Mixer = mixed().Network.Mixer },
		"a pool takes no":  func(n *network.Network) { n.Groups[1].Bias = 1 },
		"output 0 has an":  func(n *network.Network) { n.Outputs[0].ID = 9 },
		"no outputs":       func(n *network.Network) { n.Outputs = nil },
	} {
		net := grouped().Network
		spoil(net)
		if err := net.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Whatever reads without an error must be safe to compute.
func FuzzReadModel(f *testing.F) {
	f.Add(jsonOf(f, grouped()))
	f.Add(jsonOf(f, mixed()))
	rng := rand.New(rand.NewPCG(7, 7))
	for _, kind := range []networktest.Kind{networktest.Stacked, networktest.Mixed, networktest.Sparse} {
		texts := make([]string, 20)
		for i := range texts {
			texts[i] = jsonOf(f, networktest.RandomModel(rng, networktest.Options{Kind: kind, Quantised: true}))
		}
		f.Add(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
	}
	for range 6 {
		f.Add(jsonOf(f, networktest.RandomSignalModel(rng, networktest.Options{Kind: networktest.Stacked, Quantised: true})))
	}
	f.Add(`{"format": "coppice-model", "version": 1, "network": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		model, err := network.ReadModel(strings.NewReader(text))
		if err != nil {
			return
		}
		if _, err := newPredictor(t, model).Predict(make([]float32, model.Schema.RawWidth())); err != nil {
			t.Fatal(err)
		}
	})
}

func TestPredictingLinksNoSearchStoreOrTransport(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".").Output()
	if err != nil || !strings.Contains(string(listed), "/network/kernel") {
		t.Fatalf("go list: %v\n%s", err, listed)
	}
	for _, path := range strings.Fields(string(listed)) {
		if !strings.Contains(path, "/coppice/network") && path != "golang.org/x/sys/cpu" {
			t.Errorf("package network links %s", path)
		}
	}
}

func TestASmallModelCannotClaimGigabytesOfConnections(t *testing.T) {
	net := &network.Network{
		Inputs: 1 << 20, Shape: network.Shape{Height: 1024, Width: 1024, Channels: 1}, Gain: 1, Outputs: make([]network.Unit, 1),
		Groups: []network.Group{{ID: 1, Height: 1000, Width: 1000, Stride: 1, Pool: &network.Pool{Height: 8, Width: 8}}},
	}
	if err := net.Validate(); err == nil || !strings.Contains(err.Error(), "connections") {
		t.Errorf("got %v", err)
	}
}
