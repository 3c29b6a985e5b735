package fitness

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

// lineTrainer learns y = x₀ with room for one of two connections. The useless
// one starts as the larger.
func lineTrainer(t *testing.T, thresholdRate float64) *trainer {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	var inputs [][]float64
	var targets []float64
	for range 500 {
		inputs = append(inputs, []float64{random.NormFloat64(), random.NormFloat64()})
		targets = append(targets, inputs[len(inputs)-1][0])
	}
	set, err := dataset.FromRows("line", nil, inputs, targets, dataset.Reading{})
	if err != nil {
		t.Fatal(err)
	}
	data, err := set.Split(1)
	if err != nil {
		t.Fatal(err)
	}
	net := &network.Network{Inputs: 2, Gain: 1, Outputs: []network.Unit{{Connections: []network.Connection{
		{Source: network.Source{Index: 0}, Weight: network.Weight{Value: 0.1}},
		{Source: network.Source{Index: 1}, Weight: network.Weight{Value: 0.9}},
	}}}}
	// The weights stand still, so that only the thresholds can change the gates.
	genes := Genes{Optimizer: SGD, Rate: 1e-9, ThresholdRate: thresholdRate}
	job := Job{Network: net, Genes: genes, Limit: Limit{Size: 1}}
	trainer := newTrainer(job, data, newCriterion(&data.Schema, nil))
	trainer.load(learning)
	return trainer
}

func TestAConnectionThatIsOffCanReturn(t *testing.T) {
	for _, rate := range []float64{0.05, 0} {
		trainer := lineTrainer(t, rate)
		gates := newGates(trainer)
		usefulIsOn := func() bool {
			gates.measureSaliencies()
			pressure := pressureFor(gates.contenders, 1)
			gates.raise(pressure)
			gates.setGates(pressure)
			return trainer.weights.Gate[trainer.engine.WeightSlots[0]] == 1
		}
		if usefulIsOn() {
			t.Fatal("the smaller weight starts on")
		}
		for range 50 {
			trainer.step(1)
		}
		if on := usefulIsOn(); on != (rate > 0) {
			t.Errorf("threshold rate %v: the useful connection is on: %v", rate, on)
		}
	}
}

func TestTiedWeightsGetTheSumOfTheirGradients(t *testing.T) {
	gradients := func(tie uint16) (first, second float32) {
		trainer := lineTrainer(t, 0)
		weights := trainer.net.Weights()
		*weights[0], *weights[1] = network.Weight{Value: 0.5, Tie: tie}, network.Weight{Value: -0.5, Tie: tie}
		trainer.load(open)
		trainer.backward()
		return trainer.weights.Gradient[trainer.engine.WeightSlots[0]], trainer.weights.Gradient[trainer.engine.WeightSlots[1]]
	}
	a, b := gradients(0)
	if first, second := gradients(1); first != a-b || second != b-a {
		t.Errorf("apart %v and %v, tied %v and %v", a, b, first, second)
	}
}

func TestPressureAgainstSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		contenders := make([]contender, 1+random.IntN(40))
		for i := range contenders {
			contenders[i] = contender{saliency: float32(random.IntN(21)-10) + 0.5, cost: float32(1 + random.IntN(3))}
		}
		budget := float64(random.IntN(3 * len(contenders)))
		costAbove := func(pressure float32) (cost float64) {
			for _, s := range contenders {
				if s.saliency > pressure {
					cost += float64(s.cost)
				}
			}
			return cost
		}
		best := 0.0
		for pressure := float32(-11); pressure <= 11; pressure++ {
			if cost := costAbove(pressure); cost <= budget {
				best = max(best, cost)
			}
		}
		if got := costAbove(pressureFor(slices.Clone(contenders), budget)); got != best {
			t.Fatalf("%v within %v: kept %v, not %v", contenders, budget, got, best)
		}
	}
}

func TestSearchFromFindsTheAnswerWhateverTheGuess(t *testing.T) {
	const n = 40
	for answer := range n + 1 {
		for guess := range n {
			if got := searchFrom(guess, n, func(i int) bool { return i >= answer }); got != answer {
				t.Fatalf("from %d: got %d, want %d", guess, got, answer)
			}
		}
	}
}

func TestDropoutEndsForTheLastEpochOrQuarter(t *testing.T) {
	data := &dataset.Data{Train: dataset.Part{Tiles: make([]dataset.Tile, 100)}}
	for _, example := range []struct {
		job  Job
		want int
	}{
		{Job{Steps: 200}, 50},
		{Job{Steps: 2001}, 100},
		{Job{Steps: 1001, Piece: Piece{0, 0.5}}, 0},
		{Job{Steps: 1001, Piece: Piece{0.5, 1}}, 100},
	} {
		settled := 0
		for tr := (trainer{job: example.job, data: data}); tr.steps < tr.job.Steps; tr.steps++ {
			if tr.settling() {
				settled++
			}
		}
		if settled < example.want-1 || settled > example.want {
			t.Errorf("%d steps, piece %v: %d go without dropout, want %d", example.job.Steps, example.job.Piece, settled, example.want)
		}
	}
}
