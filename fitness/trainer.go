package fitness

import (
	"math/rand/v2"
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// secondDecay is the memory of each weight's mean squared gradient.
const secondDecay = 0.999

// trainer holds one network in the flat form that the kernels train. load
// goes from the network to that form and store goes back, so the structure
// can change between the two.
type trainer struct {
	job      Job
	data     *dataset.Data
	loss     *criterion
	feed     *feed
	net      *network.Network
	engine   *network.Engine
	weights  kernel.State
	biases   kernel.State
	closed   []int32 // without gates, the few slots that must stay at zero
	ties     []tie
	ground   float32 // the mean pixel, where it needs centring
	typical  float32 // the mean squared gradient that sensitivity is relative to
	stepWork float64
	// longSteps is zero unless the cycle is a long one of a stack.
	longSteps float64

	thresholdRate float64

	fit   fit
	steps int
	work  float64
	// stepSeconds is measured, and so only ever reported.
	stepSeconds float64
}

func newTrainer(job Job, data *dataset.Data, loss *criterion) *trainer {
	random := rand.New(rand.NewPCG(job.Seed, 0))
	return &trainer{job: job, data: data, loss: loss, feed: newFeed(job, data, random), net: job.Network.Clone(), ground: groundLevel(data)}
}

// gating says what becomes of the gates after a load.
type gating int

const (
	// learning opens every gate, also those of weights at zero.
	learning gating = iota
	// open trains every weight, with no thresholds.
	open
	// frozen keeps weights at zero off, with no thresholds.
	frozen
)

func (t *trainer) load(mode gating) {
	t.compile()
	count := t.engine.FirstBias
	t.weights = t.newState(0, count)
	t.biases = t.newState(count, len(t.engine.Parameters))
	weights := t.net.Weights()
	gates := kernel.Floats(count)
	for i, slot := range t.engine.WeightSlots {
		t.weights.Second[slot] = weights[i].Moment
		if mode != frozen || weights[i].Value != 0 {
			gates[slot] = 1
		}
	}
	t.ties = findTies(weights, t.engine.WeightSlots)
	latent := slices.Clone(t.engine.Parameters)
	if t.quantised() {
		t.engine.ChooseSteps()
		t.engine.Round()
		t.biases.Weight, t.biases.Threshold = latent[count:], kernel.Floats(len(latent)-count)
		t.biases.Gate = slices.Repeat([]float32{1}, len(latent)-count)
	}
	t.estimateMoments()

	t.closed = t.closed[:0]
	for slot, gate := range gates {
		if gate == 0 {
			t.closed = append(t.closed, int32(slot))
		}
	}
	// The update without gates moves half as much memory.
	if mode == learning || t.quantised() || len(t.closed) > 16+count/16 {
		t.closed = nil
		t.weights.Gate, t.weights.Weight, t.weights.Threshold = gates, kernel.Floats(count), kernel.Floats(count)
		copy(t.weights.Weight, latent)
		t.thresholdRate = t.calmThresholdRate()
		for i, slot := range t.engine.WeightSlots {
			t.weights.Threshold[slot] = weights[i].Threshold * t.sensitivity(slot)
		}
	}
	t.stepWork = stepWork(t.engine, t.net, t.weights.Gate != nil) + workPerTie*float64(tiedWeights(t.ties))
	t.longSteps = t.longCycle()
	t.work += workPerLoad * float64(len(weights)+overheadWeights)
}

func (t *trainer) newState(from, to int) kernel.State {
	return kernel.State{
		Effective: t.engine.Parameters[from:to],
		Gradient:  t.engine.Gradients[from:to],
		First:     kernel.Floats(to - from),
		Second:    kernel.Floats(to - from),
	}
}

// store writes what was learned back to the network. Weights that are off become zero.
func (t *trainer) store() {
	for i, weight := range t.net.Weights() {
		slot := t.engine.WeightSlots[i]
		weight.Value, weight.Moment = t.weights.Effective[slot], t.weights.Second[slot]
		if weight.Value == 0 {
			weight.Tie = 0
		}
	}
	storeBiases(t.engine, t.net)
	if t.quantised() {
		t.net.Adopt(t.engine.Program())
		// Children carry on from the unrounded weights.
		t.storeValues(t.net)
	}
}

// storeValues gives a copy of the network its unrounded weights, from a gated state.
func (t *trainer) storeValues(net *network.Network) {
	for i, weight := range net.Weights() {
		slot := t.engine.WeightSlots[i]
		weight.Value = t.weights.Gate[slot] * t.weights.Weight[slot]
	}
}

// backward computes the gradients on the next training tile.
func (t *trainer) backward() {
	settling := t.settling()
	tile, distortion := t.feed.next(settling)
	t.engine.Prefetch(t.feed.peek())
	// The rows of a short last tile count no more than any others.
	share := 1 / float32(max(min(t.data.Train.Rows, kernel.Rows), tile.Rows))
	outputs := t.engine.Forward(&tile.Tile, distortion)
	if settling && t.job.JudgeByFit {
		t.measureFit(outputs, tile)
	}
	t.loss.deltas(t.engine.OutputDeltas(), outputs, tile, t.feed.taught, share)
	t.engine.Backward()
	for _, tie := range t.ties {
		tie.sumGradients(t.weights.Gradient)
	}
}

// step trains on one tile, at a share of the peak rates.
func (t *trainer) step(share float64) {
	t.backward()
	for _, slot := range t.closed {
		t.weights.Gradient[slot] = 0
	}
	genes := &t.job.Genes
	update := kernel.Adam
	if genes.Optimizer == SGD {
		update = kernel.SGD
	}
	step := kernel.Step{
		Rate:          float32(share * genes.Rate),
		Momentum:      float32(genes.Momentum),
		SecondDecay:   secondDecay,
		ThresholdRate: float32(share * t.thresholdRate),
	}
	shrink, biasShrink := t.shrinks(step.Rate)
	step.Shrink = biasShrink
	update(&t.biases, step)
	step.Shrink = shrink
	if !t.quantised() || t.position() < levelsFixedAt {
		t.damp(step.Rate)
		update(&t.weights, step)
		if t.net.FrontEnd != nil || t.feed.images != nil || t.job.JudgeByFit {
			// The heats of a race are so short that norms from before the weights stopped would spoil them.
			t.engine.ForgetNorms()
		}
	}
	t.steps++
	if t.quantised() {
		t.round()
	}
	t.work += t.stepWork
}

// diverged looks at the biases only: whatever overflows reaches them in a step.
func (t *trainer) diverged() bool {
	return slices.ContainsFunc(t.biases.Effective, notFinite) || slices.ContainsFunc(t.biases.Second, notFinite)
}

func notFinite(x float32) bool { return x*0 != 0 }
