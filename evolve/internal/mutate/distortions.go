package mutate

import (
	"math/rand/v2"

	"github.com/coppice/coppice/fitness"
)

// mostStrength bounds a distortion, as a multiple of the usual.
const mostStrength = 4

// changeDistortions doubles or halves some kinds, drops them, or brings them back.
// For images it more often changes how many rows are distorted at all.
func (e *editor) changeDistortions() bool {
	d, usual := &e.Genes.Distortions, e.Usual.Distortions
	before := *d
	switch {
	case usual.Share > 0 && d.Share == 0:
		*d = usual
	case usual.Share > 0 && e.random.IntN(2) == 0:
		d.Share = pick(e.random, []float64{0, 0, 0.25, 0.5, 0.75})
	case usual.Share > 0 && e.random.IntN(3) == 0:
		d.Flip = 0.5 - d.Flip
	default:
		e.changeStrengths(usual.Strengths())
	}
	if usual.Share > 0 && d.Share == 0 {
		*d = fitness.Distortions{}
	}
	return *d != before
}

func (e *editor) changeStrengths(usual []*float64) {
	for i, strength := range e.Genes.Distortions.Strengths() {
		switch {
		case e.random.IntN(3) > 0:
		case *strength == 0:
			*strength = *usual[i]
		default:
			*strength = min(*strength*pick(e.random, []float64{0, 0.5, 0.5, 2, 2}), *usual[i]*mostStrength)
		}
	}
}

// DrawDistortions gives a founder its own. Half get the usual ones, and the others
// fewer or none, since what helps one data set can wipe out the classes of another.
func DrawDistortions(usual fitness.Distortions, number int, random *rand.Rand) fitness.Distortions {
	for _, strength := range usual.Strengths() {
		switch number % 8 {
		case 1:
			return fitness.Distortions{}
		case 3, 7:
			*strength *= float64(random.IntN(2))
		case 5:
			*strength *= pick(random, []float64{0.5, 1, 2})
		}
	}
	return usual
}
