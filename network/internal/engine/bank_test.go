package engine_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/networktest"
)

// The mean and spread of a tile tie its rows together, so the oracle's gradients
// are differences of the whole tile's loss, in float64.
func TestBanksMatchTheOracle(t *testing.T) {
	const step = 1e-7
	kinds := map[network.BankKind]bool{}
	for seed := range uint64(24) {
		rng := rand.New(rand.NewPCG(seed, 6))
		n := networktest.Random(rng, networktest.Options{Kind: networktest.Stacked, Outputs: 3})
		for _, bank := range n.Banks {
			kinds[bank.Kind] = true
		}
		engine, oracle := network.CompileTraining(n), networktest.NewOracle(n)
		tile, deltas := &network.Tile{Floats: normalLanes(rng, n.Inputs)}, normalLanes(rng, len(n.Outputs))
		var rows [][]float64
		for r := range kernel.Rows {
			rows = append(rows, rowOf(tile.Floats, r))
		}
		// A few rows carry all the loss, which spares the oracle the others' graphs.
		kept := kernel.Lane{1, 1, 1}
		loss := func() (total float64) {
			oracle.Normalise(rows)
			for r := range 3 {
				total += floats.Dot(oracle.Forward(rows[r]).Outputs, rowOf(deltas, r))
			}
			return total
		}
		// Another tile goes first, to show that it leaves no trace.
		engine.Forward(&network.Tile{Floats: normalLanes(rng, n.Inputs)}, network.Distortion{})
		backward(engine, deltas, &kept)
		base, outputs := loss(), engine.Forward(tile, network.Distortion{})
		for r := range 3 {
			if got, want := rowOf(outputs, r), oracle.Forward(rows[r]).Outputs; !near(got, want, 2e-4) {
				t.Fatalf("seed %d: outputs are %v, want %v", seed, got, want)
			}
		}
		gradients := backward(engine, deltas, &kept)
		var got, want []float64
		for _, i := range sampleOf(rng, n.Lower(nil)) {
			oracle.Parameters[i] += step
			got, want = append(got, gradients[i]), append(want, (loss()-base)/step)
			oracle.Parameters[i] -= step
		}
		if !near(got, want, 2e-3) {
			t.Errorf("seed %d: gradients are %v, want %v", seed, got, want)
		}
	}
	if len(kinds) != 4 {
		t.Errorf("only these kinds were drawn: %v", kinds)
	}
}

// sampleOf draws two weights, a scale and a bias of each bank, in the oracle's numbering.
func sampleOf(rng *rand.Rand, p *program.Program) (places []int) {
	draw := func(run program.Trained) int { return run.At + rng.IntN(len(run.Run)) }
	for _, b := range p.Banks {
		if !b.Kind.Pools() {
			places = append(places, draw(b.Weights), draw(b.Weights), draw(b.Scales), len(p.Weights)+draw(b.Biases))
		}
	}
	return places
}

func TestAnExactEngineEqualsTheReferenceBitForBit(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 7))
		model := networktest.RandomModel(rng, networktest.Options{Quantised: true})
		if seed%4 == 0 {
			// Every weight at its clamp drives the sums to their bounds.
			for _, weight := range model.Network.Weights() {
				weight.Value *= 50
			}
		}
		reference, engine := model.Network.Lower(&model.Schema).Quantise(), network.Compile(model.Network)
		rows := networktest.RandomRows(rng, &model.Schema, 6)
		rows[0] = make([]float32, len(rows[1]))
		for i := range rows[0] {
			rows[0][i] = 1000 * rows[1][i]
		}
		tile, inputs := &network.Tile{Floats: kernel.Lanes(model.Network.Inputs)}, make([]float32, model.Network.Inputs)
		reads := network.Compile(model.Network).Reads()
		for r, row := range rows {
			reference.NewRunner(len(row)).Inputs(inputs, row, reads)
			for i, input := range reads {
				tile.Floats[input][r] = inputs[i]
			}
		}
		outputs := engine.Forward(tile, network.Distortion{})
		for r, row := range rows {
			for i, want := range reference.Run(reference.Integers(row)) {
				whole := float64(outputs[i][r]) * (1 << program.ValuePoint)
				if got := reference.Output.Answer(int64(whole)); got != want || whole != math.Trunc(whole) {
					t.Fatalf("seed %d, row %d, output %d: got %d from %v, want %d", seed, r, i, got, whole, want)
				}
			}
		}
	}
}

func TestTrainingRoundsAsTheShippedProgramDoes(t *testing.T) {
	for seed := range uint64(100) {
		n := networktest.Random(rand.New(rand.NewPCG(seed, 8)), networktest.Options{Quantised: true})
		engine := network.CompileTraining(n)
		engine.ChooseSteps()
		engine.Round()
		n.Adopt(engine.Program())
		shipped := n.Lower(nil).Quantise()
		check := func(run program.Trained, first int, step float32) {
			for i, weight := range run.Run {
				if got := engine.Parameters[slotsOf(engine)[first+run.At+i]]; got != float32(weight.Level)*step {
					t.Fatalf("seed %d: training has %v where %d steps of %v ship", seed, got, weight.Level, step)
				}
			}
		}
		for _, unit := range shipped.Graph.Units {
			check(unit.Weights, 0, program.StepOf(unit.Shift))
			check(unit.Bias, len(shipped.Weights), program.StepOf(unit.Shift+1))
		}
		for _, b := range shipped.Banks {
			for c, norm := range b.Norms {
				check(program.Trained{At: b.Weights.At + c*len(b.Kernel(c)), Run: b.Kernel(c)}, 0, norm.Step)
			}
		}
		if m := shipped.Mixer; m != nil {
			check(m.Weights, 0, program.StepOf(m.Shift))
		}
	}
}

// A kernel over a constant has no spread of its own to be normalised by.
func TestAChannelThatNeverVariesLeavesTheOthersTheirPrecision(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 9))
	point := network.Slide{Window: 1, Stride: 1, Dilation: 1}
	channels := func(scales ...float32) (all []network.Channel) {
		for _, scale := range scales {
			all = append(all, network.Channel{Scale: network.Weight{Value: scale}, Bias: 1, Spread: 1, Step: 1, Weights: []network.Weight{{Value: 10}}})
		}
		return all
	}
	n := &network.Network{
		Inputs: 4, Shape: network.Shape{Height: 2, Width: 2, Channels: 1}, Bits: 4, Gain: 1, Outputs: make([]network.Unit, 1),
		Banks: []network.Bank{
			{ID: 1, Kind: network.Full, Rows: point, Columns: point, Bits: 4, Channels: channels(1, 0)},
			{ID: 2, Kind: network.Depthwise, Rows: point, Columns: point, Bits: 4, Channels: channels(1, 1)},
		},
	}
	engine := network.CompileTraining(n)
	engine.ChooseSteps()
	engine.Round()
	engine.Forward(&network.Tile{Floats: normalLanes(rng, n.Inputs)}, network.Distortion{})
	n.Adopt(engine.Program())
	if multipliers := n.Lower(nil).Quantise().Banks[1].Multipliers; multipliers[0] < 10 {
		t.Errorf("the multipliers are %v", multipliers)
	}
}
