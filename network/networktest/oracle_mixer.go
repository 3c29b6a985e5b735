package networktest

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Hadamard returns the orthonormal Walsh-Hadamard matrix of size n.
func Hadamard(n int) *mat.Dense {
	h, size := mat.NewDense(n, n, nil), 1/math.Sqrt(float64(n))
	h.Apply(func(j, k int, _ float64) float64 { return size * float64(1-bits.OnesCount(uint(j&k))%2*2) }, h)
	return h
}

func times(m mat.Matrix, v mat.Vector) *mat.VecDense {
	var product mat.VecDense
	product.MulVec(m, v)
	return &product
}

// mix returns the mixer's features. Once its signs are known, a layer is a matrix.
func (p *Pass) mix(inputs []float64) []float64 {
	o, m := p.oracle, p.oracle.network.Mixer
	padded := 1
	for padded < len(inputs) {
		padded *= 2
	}
	flipped := slices.Repeat(slices.Concat(inputs, make([]float64, padded-len(inputs))), m.Width/padded)
	for i := range flipped {
		if m.Signs.Negative(i) {
			flipped[i] = -flipped[i]
		}
	}
	z := times(o.hadamard, mat.NewVecDense(m.Width, flipped))
	for layer := range m.Layers {
		matrix := mat.NewDense(m.Width, m.Width, nil)
		p.switched, p.layers = append(p.switched, z), append(p.layers, matrix)
		p.eachSwitch(layer, func(from, to, parameter int) {
			matrix.Set(to, from, o.Parameters[parameter])
			// No gradient passes back through the first layer's jumps.
			if layer > 0 {
				p.Margin = min(p.Margin, math.Abs(z.AtVec(from)))
			}
		})
		z = times(o.hadamard, times(matrix, z))
	}
	return z.RawVector().Data
}

// unmix sets the gradients of the mixer's layers.
func (p *Pass) unmix(gradients []float64, deltas *mat.VecDense) {
	for layer, matrix := range slices.Backward(p.layers) {
		deltas = times(p.oracle.hadamard.T(), deltas)
		p.eachSwitch(layer, func(from, to, parameter int) {
			gradients[parameter] = p.switched[layer].AtVec(from) * deltas.AtVec(to)
		})
		deltas = times(matrix.T(), deltas)
	}
}

// eachSwitch visits the weights of a layer that this row's signs chose.
func (p *Pass) eachSwitch(layer int, visit func(from, to, parameter int)) {
	m := p.oracle.network.Mixer
	for from := range m.Width {
		side := 1
		if p.switched[layer].AtVec(from) < 0 {
			side = 0
		}
		for place := range m.Block {
			visit(from, from/m.Block*m.Block+place, ((layer*m.Width+from)*2+side)*m.Block+place)
		}
	}
}
