package wiring

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/switchnet"
)

func TestAPlanDescribesTheMixerThatItBuilds(t *testing.T) {
	schema := &network.Schema{Classes: []string{"a", "b"}, Shape: network.Shape{Height: 3, Width: 4, Channels: 1}}
	random := rand.New(rand.NewPCG(1, 1))
	for _, rule := range switchnet.Rules {
		plan := MixerPlan{Signs: DrawSigns(rule, random), Widen: 2, Depth: 3, Block: 4}
		net, err := SwitchNet(schema, plan, []int{5}, random)
		if err != nil {
			t.Fatal(err)
		}
		if err := net.Validate(); err != nil || PlanOf(net) != plan || net.Lower(nil).MixerConnections() != plan.Connections(net.Inputs) {
			t.Errorf("%+v built %+v with %d connections: %v", plan, PlanOf(net), net.Lower(nil).MixerConnections(), err)
		}
	}
}

func TestCheckRefusesUnsoundPlans(t *testing.T) {
	for want, plan := range map[string]MixerPlan{
		"not by 3":             {Widen: 3, Block: 1},
		"depth is from":        {Widen: 1, Depth: -1, Block: 1},
		"a power of two":       {Widen: 1, Block: 6},
		"wider than the mixer": {Widen: 1, Block: 32},
	} {
		if err := plan.Check(12); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
