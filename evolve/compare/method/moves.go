package method

import (
	"slices"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
)

const (
	mostSteps = 1 << 30
	mostDecay = 3
)

// move changes one setting of a recipe, and reports whether it could. Up is the
// direction that more often helps, which a small budget may be alone in trying.
type move func(r *Recipe, up bool, t *Tuning) bool

var narrowMoves = []move{taper, depth, activation, redraw}

// moves lists the moves that apply, the most promising first.
func (p Problem) moves(t *Tuning) []move {
	if p.Distortions == (fitness.Distortions{}) {
		return p.methodMoves(t)
	}
	return append([]move{p.distortions}, p.methodMoves(t)...)
}

// distortions goes between the usual ones and none.
func (p Problem) distortions(r *Recipe, _ bool, _ *Tuning) bool {
	if r.Genes.Distortions == p.Distortions {
		r.Genes.Distortions = fitness.Distortions{}
	} else {
		r.Genes.Distortions = p.Distortions
	}
	return true
}

func (p Problem) methodMoves(t *Tuning) (moves []move) {
	if p.shares() {
		moves = []move{sharing}
	} else if t.Recipe.Bits > 0 {
		moves = []move{bits}
	}
	common := []move{length, decay, dropout, rate}
	switch name := t.Recipe.Method; {
	case t.Start != nil, name == Dense, name == SwitchNet:
		return slices.Concat(moves, common, []move{optimizer, redraw})
	case name == Convnet:
		return convnetMoves
	case name == PrunedConvnet:
		return slices.Concat([]move{excess}, convnetMoves, []move{thresholdRate})
	case name == Threshold:
		return slices.Concat(moves, common, []move{skips, width, thresholdRate, depth, exponent, cut, activation, rewind, optimizer, redraw})
	case name == Magnitude:
		return slices.Concat(moves, common, []move{skips, width, depth, optimizer, cut, activation, rewind, redraw})
	case name == RigL:
		if t.Recipe.Cut > 0 {
			moves = append(moves, excess)
		}
		return slices.Concat(moves, common, []move{width, moved, regrowths, depth, taper, optimizer, activation, redraw})
	case name == Narrow:
		return slices.Concat(moves, narrowMoves, common, []move{optimizer})
	default:
		return slices.Concat(moves, []move{redraw, width, redraw, depth, redraw, taper, redraw}, common, []move{activation, optimizer})
	}
}

// scale multiplies or divides a setting, unless that takes it out of bounds.
func scale[T int | float64](setting *T, up bool, factor float64, low, high T) bool {
	if !up {
		factor = 1 / factor
	}
	before := *setting
	*setting = T(float64(before) * factor)
	return *setting != before && *setting >= low && *setting <= high
}

// climb takes a setting to the next of some ascending values, if there is one.
func climb[T int | float64](setting *T, up bool, values ...T) bool {
	place, found := slices.BinarySearch(values, *setting)
	if !up {
		place--
	} else if found {
		place++
	}
	if place < 0 || place == len(values) {
		return false
	}
	*setting = values[place]
	return true
}

func redraw(r *Recipe, _ bool, t *Tuning) bool {
	r.Draw += uint64(t.Trials) << 32
	return true
}

func length(r *Recipe, up bool, t *Tuning) bool {
	return !t.Starved && scale(&r.Steps, up, 2, 100, mostSteps)
}

func rate(r *Recipe, up bool, _ *Tuning) bool { return scale(&r.Genes.Rate, up, 1.8, 1e-6, 10) }

func decay(r *Recipe, up bool, _ *Tuning) bool {
	return scale(&r.Genes.Decay, up, 2.5, 1e-5, mostDecay)
}

func dropout(r *Recipe, up bool, _ *Tuning) bool {
	return climb(&r.Genes.Dropout, up, 0, 0.03, 0.08, 0.15, 0.25, 0.4)
}

func thresholdRate(r *Recipe, up bool, _ *Tuning) bool {
	return scale(&r.Genes.ThresholdRate, up, 4, 1e-4, 1000)
}

func exponent(r *Recipe, up bool, _ *Tuning) bool {
	return climb(&r.Genes.Exponent, up, 0, 0.125, 0.25, 0.375, 0.5)
}

func sharing(r *Recipe, up bool, _ *Tuning) bool {
	return climb(&r.Genes.Sharing.Values, !up, 2, 4, 8, 16, 32, 64)
}

func cut(r *Recipe, up bool, _ *Tuning) bool { return climb(&r.Cut, !up, 1.4, 2, 4, 16, 1e9) }

func moved(r *Recipe, up bool, _ *Tuning) bool { return climb(&r.Moved, !up, 0.03, 0.1, 0.3, 0.5) }

func regrowths(r *Recipe, up bool, _ *Tuning) bool { return scale(&r.Regrowths, up, 3, 5, 3000) }

func bits(r *Recipe, up bool, _ *Tuning) bool { return climb(&r.Bits, !up, 2, 3, 4, 5, 6, 7, 8) }

func flip(setting *bool) bool {
	*setting = !*setting
	return true
}

func skips(r *Recipe, _ bool, _ *Tuning) bool { return flip(&r.Skips) && len(r.Hidden) > 0 }

func rewind(r *Recipe, _ bool, _ *Tuning) bool { return flip(&r.Rewind) }

// optimizer waits for trials of full length. Adam wins those that are cut short
// even where SGD would end well ahead.
func optimizer(r *Recipe, _ bool, t *Tuning) bool {
	other := fitness.Adam
	if r.Genes.Optimizer == fitness.Adam {
		other = fitness.SGD
	}
	genes := usualGenes(r.Method, other)
	genes.Dropout, genes.Sharing = r.Genes.Dropout, r.Genes.Sharing
	r.Genes = genes
	return !t.Starved
}

func activation(r *Recipe, up bool, _ *Tuning) bool {
	choices := []network.Activation{network.ReLU, network.LeakyReLU, network.Tanh}
	stride := 2
	if up {
		stride = 1
	}
	r.Activation = choices[(slices.Index(choices, r.Activation)+stride)%len(choices)]
	// Quantised units are all ReLU.
	return len(r.Hidden) > 0 && r.Bits == 0
}

func width(r *Recipe, up bool, _ *Tuning) bool { return widenFrom(0, r, up, 1.5) }

func taper(r *Recipe, up bool, _ *Tuning) bool { return widenFrom(1, r, up, 2) }

func widenFrom(layer int, r *Recipe, up bool, factor float64) bool {
	if layer >= len(r.Hidden) {
		return false
	}
	if !up {
		factor = 1 / factor
	}
	before := r.Hidden
	r.Hidden = slices.Concat(before[:layer], scaled(before[layer:], factor))
	return !slices.Equal(r.Hidden, before) && slices.Max(r.Hidden) <= 1000
}

func depth(r *Recipe, up bool, _ *Tuning) bool {
	const deepest, firstWidth = 6, 16
	switch layers := len(r.Hidden); {
	case up && layers == 0:
		r.Hidden = []int{firstWidth}
	case up && layers < deepest:
		r.Hidden = append(slices.Clone(r.Hidden), r.Hidden[layers-1])
	case !up && layers > 0:
		r.Hidden = r.Hidden[:layers-1]
	default:
		return false
	}
	return true
}
