package lab

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/coppice/coppice/evolve/wiring"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

const (
	pairUnits      = 16
	pairStart      = 0.1
	pairError      = 0.02
	mostPairEpochs = 50_000
)

// rule is a way to update weights.
type rule struct {
	update func(*kernel.State, kernel.Step)
	step   kernel.Step
}

var (
	plainSGD    = rule{kernel.SGD, kernel.Step{Rate: 0.5}}
	decayingSGD = rule{kernel.SGD, kernel.Step{Rate: 0.5, Shrink: 1e-5}}
	adam        = rule{kernel.Adam, kernel.Step{Rate: 0.008, Momentum: 0.9, SecondDecay: 0.999}}
)

// pairTraining is a 16-16-2 sigmoid network without biases, trained on a pair.
type pairTraining struct {
	model   *network.Model
	classes [inBoth + 1][]int
	epochs  int
	// worst is the largest error of the last epoch.
	worst float64
	// changes holds, for each pixel, how its weight into each hidden unit moved.
	changes [pairPixels][]float64
}

func trainPair(pair *Pair, r rule) *pairTraining {
	t := &pairTraining{model: untrainedPairModel(), classes: pair.classes(), worst: 1}
	net := t.model.Network
	l, examples := newLearner(net), pair.examples()
	// The state stops short of the biases, which so stay zero.
	state := kernel.State{
		Effective: l.Parameters[:l.FirstBias], Gradient: l.Gradients[:l.FirstBias],
		First: kernel.Floats(l.FirstBias), Second: kernel.Floats(l.FirstBias),
	}
	for ; t.worst >= pairError && t.epochs < mostPairEpochs; t.epochs++ {
		t.worst = 0
		for _, e := range examples {
			outputs := l.forward(e.input)
			for i, output := range outputs {
				t.worst = max(t.worst, math.Abs(float64(output-e.target[i])))
			}
			l.backward(outputs, e.target)
			r.update(&state, r.step)
		}
	}
	trained := l.weights()
	for i, weight := range net.Weights() {
		if pixel := i % pairPixels; i < pairUnits*pairPixels {
			t.changes[pixel] = append(t.changes[pixel], float64(trained[i])-float64(weight.Value))
		}
		weight.Value = trained[i]
	}
	return t
}

func untrainedPairModel() *network.Model {
	schema := network.Schema{
		Task: network.Classify, Target: "image", Classes: []string{"A", "B"},
		Shape: network.Shape{Height: pairSide, Width: pairSide, Channels: 1}, PixelScale: 1,
	}
	random := rand.New(rand.NewPCG(1, 1))
	net := wiring.Dense(&schema, []int{pairUnits}, random)
	for unit := range net.Units() {
		unit.Activation = network.Sigmoid
	}
	for _, weight := range net.Weights() {
		weight.Value = pairStart * (2*random.Float32() - 1)
	}
	return &network.Model{Schema: schema, Network: net}
}

func (t *pairTraining) has(classes ...int) bool {
	for _, class := range classes {
		if len(t.classes[class]) == 0 {
			return false
		}
	}
	return true
}

// change is that of a class's first pixel.
func (t *pairTraining) change(class int) []float64 { return t.changes[t.classes[class][0]] }

func (t *pairTraining) length(class int) float64 { return floats.Norm(t.change(class), 2) }

// scale is the length of the largest change, which departures are measured against.
func (t *pairTraining) scale() (largest float64) {
	for _, change := range t.changes {
		largest = max(largest, floats.Norm(change, 2))
	}
	return largest
}

// spread is how far two changes of one class lie apart, at most.
func (t *pairTraining) spread() (widest float64) {
	for class, pixels := range t.classes {
		for _, pixel := range pixels {
			widest = max(widest, floats.Distance(t.changes[pixel], t.change(class), 2))
		}
	}
	return widest / t.scale()
}

// sumGap is how far change(both) lies from change(A) + change(B).
func (t *pairTraining) sumGap() float64 {
	sum := floats.AddTo(make([]float64, pairUnits), t.change(inA), t.change(inB))
	return floats.Distance(sum, t.change(inBoth), 2) / t.scale()
}
