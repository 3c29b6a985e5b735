package networktest

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestRandomNetworksAreValidAndTrimmed(t *testing.T) {
	for seed := range uint64(500) {
		n := Random(rand.New(rand.NewPCG(seed, 0)), Options{})
		if err := n.Validate(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		trimmed := n.Clone()
		if trimmed.Trim(); !reflect.DeepEqual(n, trimmed) {
			t.Fatalf("seed %d: trimming changed the network", seed)
		}
	}
}
