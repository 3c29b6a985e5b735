package engine

import (
	"math"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
	"github.com/coppice/coppice/network/switchnet"
)

const valueSteps = 1 << program.ValuePoint

// CompileExact prepares a quantised program, once it is fixed, for Forward alone.
// Given inputs that are rounded, its outputs are those of the integer reference
// over 2^ValuePoint, bit for bit: every sum is a whole number of steps that
// fits in a float32, so no addition rounds.
func CompileExact(p *program.Program) *Engine {
	e := compile(p, exact)
	set := func(slots []int32, numbers program.Trained, step float32) {
		for i, number := range numbers.Run {
			e.Parameters[slots[numbers.At+i]] = float32(number.Level) * step
		}
	}
	if p.Mixer != nil {
		set(e.WeightSlots, p.Mixer.Weights, program.StepOf(p.Mixer.Shift))
	}
	for _, b := range e.banks {
		set(e.WeightSlots, b.Weights, 1)
		for c := 0; b.Kind.Pools() && c < len(b.weights); c++ {
			b.weights[c] = 1
		}
	}
	for _, unit := range p.Graph.Units {
		set(e.WeightSlots, unit.Weights, program.StepOf(unit.Shift))
		set(e.BiasSlots, unit.Bias, program.StepOf(unit.Shift+1))
	}
	return e
}

// Exact reports whether the engine repeats a quantised program's integers.
func (e *Engine) Exact() bool { return e.exact }

// requantise shifts lanes right, rounds them to whole steps, and holds them within a limit.
func requantise(lanes []kernel.Lane, shift int, limit int64) {
	scale := float32(math.Ldexp(valueSteps, -shift))
	kernel.Floor(lanes, lanes, kernel.Affine{Scale: scale, Bias: 0.5, Low: float32(-limit), High: float32(limit)}, 1.0/valueSteps)
}

func (e *Engine) forwardExactly(nodes []kernel.Node) {
	for i, node := range nodes {
		kernel.Forward(e.values, e.factors, nodes[i:i+1], e.forwardTerms)
		limit := int64(program.MostValue)
		if int(node.Lane) >= e.output {
			limit = program.MostOutput
		}
		requantise(e.values[node.Lane:][:1], 0, limit)
	}
}

// mixExactly ends in the features, and takes turns between them and the lanes that were loaded.
func (e *Engine) mixExactly(m *program.Mixer) {
	features, spare := e.values[:m.Width], e.loader.lanes
	copy(features, spare)
	requantise(features, 0, m.Limit())
	for layer := 0; ; layer++ {
		switchnet.Transform(features)
		if layer == m.Layers {
			requantise(features, m.TransformShift(), m.Limit())
			return
		}
		copy(spare, features)
		requantise(spare, m.TransformShift(), m.Limit())
		weights := e.Parameters[e.mixerSlot+2*layer*m.Block*m.Width:][:2*m.Block*m.Width]
		kernel.SwitchForward(features, spare, kernel.Switches{Weights: weights, Block: m.Block, Scale: 1})
		requantise(features, 0, m.Limit())
	}
}

// RoundInputs returns a tile's inputs as a quantised program computes them from the same raw rows.
func RoundInputs(in *program.Input, t *Tile) Tile {
	if t.Rounded {
		return *t
	}
	if t.Bytes != nil && in.BytePixels() {
		return Tile{Bytes: t.Bytes, Scale: 1.0 / valueSteps, Rounded: true}
	}
	rounded, row := kernel.Lanes(len(in.Encodings)), make([]float32, len(in.Encodings))
	for r := range kernel.Rows {
		for i := range t.Bytes {
			row[i] = float32(t.Bytes[i][r]) * t.Scale
		}
		for i := range t.Floats {
			row[i] = t.Floats[i][r]
		}
		in.Round(row)
		for i, value := range row {
			rounded[i][r] = value
		}
	}
	return Tile{Floats: rounded, Rounded: true}
}
