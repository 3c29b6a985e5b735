package wire_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
	"github.com/coppice/coppice/network/wire"
)

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 60 {
		net := networktest.Random(random, networktest.Options{})
		for _, weight := range net.Weights() {
			weight.Threshold, weight.Moment, weight.Tie = random.Float32(), random.Float32(), uint16(random.Uint32())
		}
		before := net.Clone()
		packed := wire.Append(nil, net)
		if !reflect.DeepEqual(net, before) {
			t.Fatal("Append changed the network")
		}
		decoded, err := wire.Decode(packed)
		if err != nil {
			t.Fatal(err)
		}
		// JSON shows all but the moments.
		if !reflect.DeepEqual(decoded.Weights(), net.Weights()) || asJSON(t, decoded) != asJSON(t, net) {
			t.Fatal("the network changed on its way")
		}
		if !bytes.Equal(wire.Append(nil, decoded), packed) {
			t.Fatal("the decoded network packs to other bytes")
		}
		if _, err := wire.Decode(packed[:1+random.IntN(len(packed)-1)]); err == nil {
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
