package mutate

import (
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

// signalMutations come first, and only for signals.
var signalMutations = []mutation{
	{"distortions", 0.3, disruptive, (*editor).changeDistortions},
	{"front_end", 0.25, disruptive, onStacks((*editor).changeFrontEnd)},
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

// mostStrength bounds a distortion, as a multiple of the usual.
const mostStrength = 4

// changeDistortions doubles or halves some kinds, drops them, or brings them back.
func (e *editor) changeDistortions() bool {
	before, usual := e.Genes.Distortions, e.Usual.Distortions.Strengths()
	for i, strength := range e.Genes.Distortions.Strengths() {
		switch {
		case e.random.IntN(3) > 0:
		case *strength == 0:
			*strength = *usual[i]
		default:
			*strength = min(*strength*pick(e.random, []float64{0, 0.5, 0.5, 2, 2}), *usual[i]*mostStrength)
		}
	}
	return e.Genes.Distortions != before
}

// DrawDistortions gives a founder its own. Half get the usual ones, and the others
// fewer or none, since what helps one data set can wipe out the classes of another.
func DrawDistortions(usual fitness.Distortions, number int, random *rand.Rand) fitness.Distortions {
	for _, strength := range usual.Strengths() {
		switch number % 8 {
		case 1:
			*strength = 0
		case 3, 7:
			*strength *= float64(random.IntN(2))
		case 5:
			*strength *= pick(random, []float64{0.5, 1, 2})
		}
	}
	return usual
}
