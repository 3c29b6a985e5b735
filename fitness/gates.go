package fitness

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/pack"
)

const (
	// Between exact sizings, size is estimated from the weights' costs.
	pressesPerSizing = 4
	// Once fewer than this share of the connections are on, those that are off
	// are dropped for good, so that training costs what the network does.
	dropBelow = 0.6
)

// gates applies the pressure that holds a network in training at a given size.
// The slices follow the order of Network.Weights.
type gates struct {
	*trainer
	costs []float32
	// levers scale the pressure on each threshold. What a weight is worth goes
	// with the square of its magnitude, so a lever is the root of its cost.
	levers []float32
	// saliencies are the pressures at which the weights would go off.
	saliencies []float32
	contenders []contender

	// goal is the size that the limit allows, as far as flash and RAM let the network use it.
	size, goal int
	// slack is the size less the costs of the weights that are on. It covers
	// what has no weight, and credits what is on but leads nowhere.
	slack   float64
	presses int
}

func newGates(t *trainer) *gates {
	g := &gates{trainer: t}
	g.reset()
	return g
}

// reset follows a load.
func (g *gates) reset() {
	g.costs = weightCosts(g.net, &g.data.Schema, g.job)
	g.levers, g.saliencies = make([]float32, len(g.costs)), make([]float32, len(g.costs))
	for i, cost := range g.costs {
		g.levers[i] = 1
		// Tied weights must keep one threshold.
		if len(g.ties) == 0 && cost > 0 {
			g.levers[i] = float32(math.Sqrt(float64(cost)))
		}
	}
	g.resize()
}

func (g *gates) resize() {
	size := g.exactSize()
	g.size, g.goal = size.By(g.job.Limit.Measure), g.job.Limit.Goal(size)
	g.slack = float64(g.size)
	for i, slot := range g.engine.WeightSlots {
		g.slack -= float64(g.costs[i] * g.weights.Gate[slot])
	}
}

// press moves all thresholds until about that size is on.
func (g *gates) press(size float64) {
	g.measureSaliencies()
	pressure := pressureFor(g.contenders, size-g.slack)
	g.raise(pressure)
	on, first := g.setGates(pressure), frontWeights(g.net)
	if g.quantised() {
		g.engine.Round()
	}
	g.presses++
	g.thresholdRate = g.calmThresholdRate()
	if float64(on) < dropBelow*float64(len(g.costs)-first) {
		g.storeGated()
		g.load(learning)
		g.reset()
	} else if g.presses%pressesPerSizing == 0 {
		g.resize()
	}
}

// freeze finds the least pressure under which the exact size is within the
// limit, and drops what is then off.
func (g *gates) freeze() error {
	g.measureSaliencies()
	slices.SortFunc(g.contenders, func(a, b contender) int { return cmp.Compare(a.saliency, b.saliency) })
	pressureAt := func(cut int) float32 {
		if cut == 0 {
			return -math.MaxFloat32
		}
		return g.contenders[cut-1].saliency
	}
	fits := func(cut int) bool {
		g.setGates(pressureAt(cut))
		return g.job.Limit.Admits(g.exactSize())
	}
	// The last press left the size about right, so the cut is near its own.
	off := sort.Search(len(g.contenders), func(i int) bool { return g.contenders[i].saliency > 0 })
	cut := searchFrom(off, len(g.contenders)+1, fits)
	if cut > len(g.contenders) {
		return errNoFit
	}
	if cut > 0 {
		g.raise(pressureAt(cut))
	}
	g.setGates(pressureAt(cut))
	g.storeGated()
	g.load(frozen)
	return nil
}

func (g *gates) measureSaliencies() {
	g.contenders = g.contenders[:0]
	for i, slot := range g.engine.WeightSlots {
		if g.costs[i] == 0 {
			g.saliencies[i] = math.MaxFloat32
			continue
		}
		g.saliencies[i] = (abs(g.weights.Weight[slot])*g.sensitivity(slot) - g.weights.Threshold[slot]) / g.levers[i]
		g.contenders = append(g.contenders, contender{g.saliencies[i], g.costs[i]})
	}
	g.work += workPerPress * float64(len(g.saliencies))
}

func (g *gates) raise(pressure float32) {
	for i, slot := range g.engine.WeightSlots {
		g.weights.Threshold[slot] += pressure * g.levers[i]
	}
}

// setGates opens the gates whose saliency exceeds a pressure, and counts the open
// ones that are not the mixer's or a bank's.
func (g *gates) setGates(pressure float32) (on int) {
	first := frontWeights(g.net)
	for i, slot := range g.engine.WeightSlots {
		var gate float32
		if g.saliencies[i] > pressure {
			gate = 1
			if i >= first {
				on++
			}
		}
		g.weights.Gate[slot], g.weights.Effective[slot] = gate, gate*g.weights.Weight[slot]
	}
	return on
}

// exactSize is the size that the cycle would end with under the present gates.
func (g *gates) exactSize() network.Size {
	net := g.net.Clone()
	g.storeValues(net)
	dropChannels(net)
	net.Trim()
	g.work += workPerSizing * float64(len(g.costs)+overheadWeights)
	if g.job.Limit.Measure != network.ByBytes {
		return network.Size{Connections: net.Connections()}
	}
	if shared := g.job.Genes.Sharing.Values; shared > 0 {
		// Which weight takes which magnitude makes no difference to the size.
		for i, weight := range net.Weights() {
			weight.Tie = uint16(1 + i%shared)
		}
	}
	pack.Round(net)
	g.work += workPerSizing * float64(len(g.costs))
	return pack.Measure(net, &g.data.Schema)
}

// storeGated stores the network with its thresholds, without what is off.
func (g *gates) storeGated() {
	g.store()
	for i, weight := range g.net.Weights() {
		slot := g.engine.WeightSlots[i]
		weight.Threshold = g.weights.Threshold[slot] / g.sensitivity(slot)
	}
	dropChannels(g.net)
	g.net.Trim()
}

// calmThresholdRate slows the thresholds where gradients are large, as above
// convolutions. Adam's steps do not grow with the gradients but the thresholds'
// do, until their noise decides what is cut.
func (t *trainer) calmThresholdRate() float64 {
	const calmGradient = 0.005
	if t.job.Genes.Optimizer != Adam {
		return t.job.Genes.ThresholdRate
	}
	gradient := math.Sqrt(float64(meanAt(t.weights.Second, t.engine.WeightSlots)))
	return t.job.Genes.ThresholdRate * calmGradient / max(gradient, calmGradient)
}

// sensitivity is the factor (v/typical)^Exponent by which a weight's magnitude
// counts against its threshold. A float's bits are nearly its logarithm, which
// gives the power to a few percent, cheaply and alike on every machine.
func (t *trainer) sensitivity(slot int32) float32 {
	const one = 0x3F800000
	logRatio := int32(math.Float32bits(t.weights.Second[slot])) - int32(math.Float32bits(t.typical))
	return math.Float32frombits(uint32(one + int32(t.job.Genes.Exponent*float64(logRatio))))
}
