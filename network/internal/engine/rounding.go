package engine

import (
	"math"

	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/kernel"
)

// stepPerSpread is, by bits, the step that rounds normally distributed weights
// best, over their root mean square.
var stepPerSpread = []float64{2: 1.05, 3: 0.6, 4: 0.34, 5: 0.19, 6: 0.105, 7: 0.057, 8: 0.031}

// Program returns the program that the engine trains, if that is quantised,
// with the steps and norms that training has given it.
func (e *Engine) Program() *program.Program { return e.quantised }

// ChooseSteps fits the grid that Round rounds to, while Parameters are not yet rounded.
func (e *Engine) ChooseSteps() {
	p := e.quantised
	if e.grid.Step == nil {
		n := len(e.Parameters)
		e.grid = kernel.Grid{Step: kernel.Floats(n), Low: kernel.Floats(n), High: kernel.Floats(n)}
	}
	for i, slot := range e.WeightSlots {
		p.Weights[i].Value = e.Parameters[slot]
	}
	for i, slot := range e.BiasSlots {
		p.Biases[i].Value = e.Parameters[slot]
	}
	if m := p.Mixer; m != nil && m.Layers > 0 {
		m.Shift = program.BestShift(m.Weights.Run, m.Bits)
		e.setGrid(e.WeightSlots[:len(m.Weights.Run)], program.StepOf(m.Shift), m.LevelBits())
	}
	for _, b := range e.banks {
		e.chooseBankSteps(b)
	}
	for i := range p.Graph.Units {
		unit := &p.Graph.Units[i]
		unit.Shift = program.BestShift(unit.Weights.Run, p.Graph.Bits)
		unit.Shift, _ = p.FitShift(unit)
		e.setGrid(e.WeightSlots[unit.Weights.At:][:len(unit.Reads)], program.StepOf(unit.Shift), p.Graph.Bits)
		e.setGrid(e.BiasSlots[unit.Bias.At:][:1], program.StepOf(unit.Shift+1), p.Graph.Bits+program.ExtraBiasBits)
	}
}

func (e *Engine) chooseBankSteps(b *bank) {
	// A scale is only kept from going negative, by a grid too fine to matter.
	const scaleStep, leastSpread = 1.0 / (1 << 16), 1e-6
	for c := range b.Norms {
		weights, squares := b.Kernel(c), 0.0
		for _, weight := range weights {
			squares += float64(float64(weight.Value) * float64(weight.Value))
		}
		b.noises[c] = float32(math.Ldexp(squares*noiseSteps*noiseSteps, -2*b.InPoint()))
		spread := max(math.Sqrt(squares/float64(len(weights))), leastSpread)
		b.Norms[c].Step = b.FitStep(weights, float32(spread*stepPerSpread[b.Bits]))
		e.setGrid(e.WeightSlots[b.Weights.At+c*len(weights):][:len(weights)], b.Norms[c].Step, b.Bits)
		slot := e.WeightSlots[b.Scales.At+c]
		e.grid.Step[slot], e.grid.High[slot] = scaleStep, math.MaxFloat32
	}
}

func (e *Engine) setGrid(slots []int32, step float32, bits int) {
	most := float32(int(1) << (bits - 1))
	for _, slot := range slots {
		e.grid.Step[slot], e.grid.Low[slot], e.grid.High[slot] = step, -most, most-1
	}
}

// ForgetNorms starts the banks' running means and spreads again from the next tile.
func (e *Engine) ForgetNorms() {
	for _, b := range e.banks {
		b.tiles = 0
	}
}

// Round rounds Parameters in place. Their gradients serve for the unrounded ones as they are.
func (e *Engine) Round() { kernel.Round(e.Parameters, e.Parameters, e.grid) }
