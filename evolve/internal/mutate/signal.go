package mutate

import (
	"reflect"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// signalMutations come first.
var signalMutations = []mutation{
	{"distortions", 0.3, disruptive, (*editor).changeDistortions},
	{"front_end", 0.25, disruptive, onStacks((*editor).changeFrontEnd)},
}

// suits keeps the mutations that cannot apply to a search from drawing on its random numbers.
func (e *editor) suits(m mutation) bool {
	return e.Network.FrontEnd != nil || m.name != "front_end" && (m.name != "distortions" || e.Usual.Distortions != fitness.Distortions{})
}

// changeFrontEnd keeps the first bank's kernels if its features are the same.
func (e *editor) changeFrontEnd() bool {
	net, old := e.Network, e.Network.FrontEnd
	f := wiring.VaryFrontEnd(e.Schema, old, e.random)
	if net.Family() != network.Stack || reflect.DeepEqual(f, old) || f.Validate() != nil {
		return false
	}
	net.FrontEnd, net.Shape, net.Inputs = f, f.Out(), f.Out().Len()
	if !slices.Equal(f.Statistics, old.Statistics) || len(f.Bands) != len(old.Bands) {
		e.renew(0)
	}
	return true
}
