package export

import (
	"math"
	"math/bits"

	"github.com/coppice/coppice/network/internal/program"
)

func (g *onnxGraph) mix(inputs matrix, m *program.Mixer) matrix {
	rows, signs := make([]int32, m.Width), make([]float32, m.Width)
	for i := range rows {
		input, factor := m.Source(i)
		rows[i], signs[i] = inputs.rows[input], float32(factor)
	}
	x := g.transform(g.apply("Mul", g.gather(inputs.name, rows), g.column(signs...)), m)
	for layer := range m.Layers {
		positive := g.apply("Relu", x)
		sums := g.compute(inOrder(g.stack(g.apply("Sub", x, positive), positive), 2*m.Width, 3*m.Width), switchSums(m, layer))
		x = g.transform(g.gather(sums.name, sums.rows[2*m.Width:]), m)
	}
	return inOrder(x, m.Width, len(inputs.rows))
}

// inOrder is a matrix whose rows are the first of some values.
func inOrder(name string, height, values int) matrix {
	m := matrix{name: name, height: int32(height), rows: make([]int32, values)}
	for row := range m.height {
		m.rows[row] = row
	}
	return m
}

// switchSums restates a Switch Net layer as sums over the negative parts of
// its elements followed by their positive parts, without the weights that are off.
func switchSums(m *program.Mixer, layer int) []program.Sum {
	sums := make([]program.Sum, m.Width)
	for i := range sums {
		sums[i].Value, sums[i].Shift = int32(2*m.Width+i), m.Shift
	}
	for i, weight := range m.Layer(layer) {
		if weight.Value != 0 {
			element, side := i/m.Block/2, i/m.Block%2
			sum := &sums[element-element%m.Block+i%m.Block]
			sum.Reads, sum.Weights.Run = append(sum.Reads, int32(side*m.Width+element)), append(sum.Weights.Run, weight)
		}
	}
	return sums
}

// transform applies the Walsh-Hadamard transform.
func (g *onnxGraph) transform(x string, m *program.Mixer) string {
	if !g.quantised {
		return g.hadamard(x, m.Width, func(radix int) float32 { return float32(math.Sqrt(float64(radix))) })
	}
	limit, shift := float32(m.Limit()), m.TransformShift()
	x = g.hadamard(g.clip(x, limit), m.Width, func(int) float32 { return 1 })
	return g.clip(g.floorOf(x, g.column(program.StepOf(shift)), g.column(half(shift))), limit)
}

// hadamard is a Kronecker product of small transforms, each a matrix product along one axis.
func (g *onnxGraph) hadamard(x string, width int, divisor func(radix int) float32) string {
	const maxRadix = 8
	for outer := 1; outer < width; outer *= maxRadix {
		radix := min(maxRadix, width/outer)
		hadamard := make([]float32, radix*radix)
		for i := range hadamard {
			hadamard[i] = float32(1-2*(bits.OnesCount(uint(i/radix&(i%radix)))%2)) / divisor(radix)
		}
		x = g.apply("MatMul", g.floats(hadamard, radix, radix), g.apply("Reshape", x, g.ints(int64(outer), int64(radix), -1)))
	}
	return g.apply("Reshape", x, g.ints(int64(width), -1))
}
