package wire_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
	"github.com/coppice/coppice/network/wire"
)

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 60 {
		net := networktest.Random(random, networktest.Options{Quantised: trial%2 == 0})
		for _, weight := range net.Weights() {
			weight.Threshold, weight.Moment, weight.Tie = random.Float32(), random.Float32(), uint16(random.Uint32())
		}
		before := net.Clone()
		packed := wire.Append(wire.Marshal(nil), net)
		if !reflect.DeepEqual(net, before) {
			t.Fatal("Append changed the network")
		}
		decoded, err := wire.Decode(packed, new(any))
		if err != nil {
			t.Fatal(err)
		}
		// JSON shows all but the moments.
		if !reflect.DeepEqual(decoded.Weights(), net.Weights()) || asJSON(t, decoded) != asJSON(t, net) {
			t.Fatal("the network changed on its way")
		}
		if !bytes.Equal(wire.Append(wire.Marshal(nil), decoded), packed) {
			t.Fatal("the decoded network packs to other bytes")
		}
		if _, err := wire.Decode(packed[:2+random.IntN(len(packed)-2)], new(any)); err == nil {
			t.Fatal("a part of a network was accepted")
		}
	}
}

// The fixed layout names its fields one by one, so a new one would be lost in silence.
func TestLayoutCoversEveryField(t *testing.T) {
	if reflect.TypeFor[network.Weight]().NumField() != 4 || reflect.TypeFor[network.Source]().NumField() != 2 {
		t.Fatal("Weight or Source has changed; change the layout, and the run format's version")
	}
}

func asJSON(t *testing.T, net *network.Network) string {
	t.Helper()
	text, err := json.Marshal(net)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "null", "[]")
}

func FuzzDecode(f *testing.F) {
	for _, name := range []string{"fruit", "grouped", "mixed"} {
		model, err := network.LoadModel("../testdata/" + name + ".json")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(wire.Append(wire.Marshal(nil), model.Network))
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 4 {
		f.Add(wire.Append(wire.Marshal(nil), networktest.RandomSignalModel(random, networktest.Options{Kind: networktest.Stacked, Quantised: true}).Network))
	}
	f.Add([]byte("\xf6\xa1\x66hidden\x9a\x7f\xff\xff\xff"))
	f.Add([]byte("\xf6\xa1\x66hidden\x81\xa0\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, packed []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		net, err := wire.Decode(packed, new(any))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20+1000*uint64(len(packed)) {
			t.Errorf("%d bytes took %d of memory", len(packed), allocated)
		}
		if err != nil || net.Validate() != nil {
			return
		}
		again, err := wire.Decode(wire.Append(wire.Marshal(nil), net), new(any))
		if err != nil || asJSON(t, again) != asJSON(t, net) {
			t.Errorf("the network changed on its way: %v", err)
		}
	})
}
