package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/networktest"
)

func normalLanes(rng *rand.Rand, n int) []kernel.Lane {
	lanes := kernel.Lanes(n)
	for i := range kernel.Flat(lanes) {
		kernel.Flat(lanes)[i] = float32(rng.NormFloat64())
	}
	return lanes
}

func rowOf(lanes []kernel.Lane, r int) []float64 {
	row := make([]float64, len(lanes))
	for i := range lanes {
		row[i] = float64(lanes[i][r])
	}
	return row
}

func slotsOf(e *network.Engine) []int32 { return slices.Concat(e.WeightSlots, e.BiasSlots) }

// near allows an error in proportion to the largest number wanted.
func near(got, want []float64, tolerance float64) bool {
	return !floats.HasNaN(got) && floats.Distance(got, want, math.Inf(1)) <= tolerance*(1+floats.Norm(want, math.Inf(1)))
}

// backward runs the pass for the rows that are kept, and returns the gradients
// in the oracle's order.
func backward(e *network.Engine, deltas []kernel.Lane, kept *kernel.Lane) (gradients []float64) {
	copy(e.OutputDeltas(), deltas)
	kernel.ScaleRows(e.OutputDeltas(), kept)
	e.Backward()
	for _, slot := range slotsOf(e) {
		gradients = append(gradients, float64(e.Gradients[slot]))
	}
	return gradients
}

func TestEngineMatchesOracle(t *testing.T) {
	withBlocks := 0
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 1))
		n := networktest.Random(rng, networktest.Options{})
		if weights := n.Weights(); seed%2 == 0 {
			weights[rng.IntN(len(weights))].Value = 0
		}
		engine, oracle := network.Compile(n), networktest.NewOracle(n)
		if engine.Blocks() > 0 {
			withBlocks++
		}
		// The second tile is short, and shows that the first leaves no trace.
		for _, rows := range []int{kernel.Rows, 1 + rng.IntN(kernel.Rows-1)} {
			tile, deltas := &network.Tile{Floats: normalLanes(rng, n.Inputs)}, normalLanes(rng, len(n.Outputs))
			outputs := engine.Forward(tile, network.Distortion{})
			want := make([]float64, len(oracle.Parameters))
			var kept kernel.Lane
			for r := range rows {
				pass := oracle.Forward(rowOf(tile.Floats, r))
				if got := rowOf(outputs, r); !near(got, pass.Outputs, 2e-5) {
					t.Fatalf("seed %d, row %d: outputs are %v, want %v", seed, r, got, pass.Outputs)
				}
				if pass.Margin > 1e-5 {
					kept[r] = 1
					floats.Add(want, pass.Gradients(rowOf(deltas, r)))
				}
			}
			if got := backward(engine, deltas, &kept); !near(got, want, 2e-5) {
				t.Fatalf("seed %d, %d rows: gradients are off by %g", seed, rows, floats.Distance(got, want, math.Inf(1)))
			}
		}
	}
	if withBlocks < 30 {
		t.Errorf("only %d networks had a dense block", withBlocks)
	}
}

func TestEngineGradientsMatchFiniteDifferences(t *testing.T) {
	const step = 1.0 / 512
	for name, options := range map[string]networktest.Options{
		"sparse": {Kind: networktest.Sparse}, "dense": {Kind: networktest.Dense}, "groups": {Kind: networktest.Grouped},
		"block 1":  {Kind: networktest.Mixed, Block: 1},
		"block 4":  {Kind: networktest.Mixed, Block: 4},
		"block 16": {Kind: networktest.Mixed, Block: 16},
	} {
		rng := rand.New(rand.NewPCG(2, 2))
		var got, want []float64
		for range 8 {
			n := networktest.Random(rng, options)
			engine, oracle := network.Compile(n), networktest.NewOracle(n)
			tile, deltas := &network.Tile{Floats: normalLanes(rng, n.Inputs)}, normalLanes(rng, len(n.Outputs))
			// A difference is only a slope if it steps over no jump.
			row, margin := 0, 0.0
			for r := range kernel.Rows {
				if pass := oracle.Forward(rowOf(tile.Floats, r)); pass.Margin > margin {
					row, margin = r, pass.Margin
				}
			}
			var kept kernel.Lane
			kept[row] = 1
			engine.Forward(tile, network.Distortion{})
			gradients, slots := backward(engine, deltas, &kept), slotsOf(engine)
			for range 30 {
				i := rng.IntN(len(slots))
				loss := func(change float32) float64 {
					engine.Parameters[slots[i]] = float32(oracle.Parameters[i]) + change
					return floats.Dot(rowOf(deltas, row), rowOf(engine.Forward(tile, network.Distortion{}), row))
				}
				got, want = append(got, gradients[i]), append(want, (loss(step)-loss(-step))/(2*step))
				loss(0)
			}
		}
		if !near(got, want, 5e-4) {
			t.Errorf("%s: gradients are off by %g", name, floats.Distance(got, want, math.Inf(1)))
		}
	}
}

func TestEngineSlotsAreDistinctAndPaddingIsZero(t *testing.T) {
	for seed := range uint64(100) {
		engine := network.Compile(networktest.Random(rand.New(rand.NewPCG(seed, 3)), networktest.Options{}))
		slots := slotsOf(engine)
		slices.Sort(slots)
		if len(slices.Compact(slots)) != len(slots) {
			t.Fatalf("seed %d: two parameters share a slot", seed)
		}
		if first := int32(engine.FirstBias); slices.Max(engine.WeightSlots) >= first || slices.Min(engine.BiasSlots) < first ||
			first%kernel.Batch != 0 || len(engine.Parameters)%kernel.Batch != 0 {
			t.Fatalf("seed %d: biases start at %d of %d", seed, first, len(engine.Parameters))
		}
		for _, slot := range slots {
			engine.Parameters[slot] = 0
		}
		if slices.ContainsFunc(engine.Parameters, func(x float32) bool { return x != 0 }) {
			t.Fatalf("seed %d: padding is not zero", seed)
		}
	}
}

// mirror is a network whose outputs are its inputs.
func mirror(shape network.Shape) *network.Network {
	n := &network.Network{Inputs: shape.Len(), Shape: shape, Gain: 1}
	for i := range int32(n.Inputs) {
		connection := network.Connection{Source: network.Source{Index: i}, Weight: network.Weight{Value: 1}}
		n.Outputs = append(n.Outputs, network.Unit{Connections: []network.Connection{connection}})
	}
	return n
}

func TestDistortionShiftsAndMasks(t *testing.T) {
	shape := network.Shape{Height: 3, Width: 4, Channels: 2}
	engine := network.Compile(mirror(shape))
	rng := rand.New(rand.NewPCG(4, 4))
	tile := &network.Tile{Bytes: make([][kernel.Rows]uint8, shape.Len()), Scale: 0.25}
	for i := range shape.Len() * kernel.Rows {
		tile.Bytes[i/kernel.Rows][i%kernel.Rows] = uint8(rng.Uint32())
	}
	mask := kernel.Flat(normalLanes(rng, kernel.MaskPeriod/kernel.Rows+1))
	for _, d := range []network.Distortion{
		{}, {Down: 1, Right: -2}, {Right: 9}, {Down: 1, Right: -2, Mask: mask, MaskStart: 4095, MaskStep: 1237}, {},
	} {
		engine.Prefetch(tile)
		for i, lane := range engine.Forward(tile, d) {
			row, column, channel := shape.Position(i)
			for r, got := range lane {
				var want float32
				if shape.Contains(row-d.Down, column-d.Right) {
					want = float32(tile.Bytes[shape.Index(row-d.Down, column-d.Right, channel)][r]) / 4
				}
				if d.Mask != nil {
					want *= mask[(d.MaskStart+i*d.MaskStep)%kernel.MaskPeriod+r]
				}
				if got != want {
					t.Fatalf("shift %d, %d: input %d of row %d is %g, want %g", d.Down, d.Right, i, r, got, want)
				}
			}
		}
	}
}

func TestEngineStepAllocatesNothing(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 5))
		n := networktest.Random(rng, networktest.Options{})
		engine, tile := network.Compile(n), &network.Tile{Floats: normalLanes(rng, n.Inputs)}
		allocations := testing.AllocsPerRun(3, func() {
			var kept kernel.Lane
			kernel.Softmax(engine.OutputDeltas(), engine.Forward(tile, network.Distortion{Down: 1}))
			kernel.ScaleRows(engine.OutputDeltas(), &kept)
			engine.Backward()
		})
		if allocations > 0 {
			t.Fatalf("seed %d: a step makes %g allocations", seed, allocations)
		}
	}
}
