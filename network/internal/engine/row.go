package engine

import (
	"slices"

	"github.com/coppice/coppice/network/kernel"
)

// Reads lists the inputs that the engine has a use for. In this order they start a row's values.
func (e *Engine) Reads() (inputs []int32) {
	for _, load := range slices.Concat(e.loader.loads, e.imageLoader.loads) {
		inputs = append(inputs, load.Input)
	}
	return slices.Compact(slices.Sorted(slices.Values(inputs)))
}

// NewRow returns room for the values of one row, or nil unless the network is a float
// one of sparse terms alone. The others take no longer over a whole tile.
func (e *Engine) NewRow() []float32 {
	if len(e.stages) > 1 || e.mixer != nil || e.quantised != nil || e.narrow != nil {
		return nil
	}
	values := make([]float32, len(e.values))
	values[len(values)-1] = 1
	return values
}

// ForwardRow computes a row whose inputs are filled in, and returns its outputs.
func (e *Engine) ForwardRow(values []float32) []float32 {
	kernel.ForwardRow(values[:len(e.values)], e.factors, e.stages[0].forward, e.forwardTerms)
	return values[e.output : e.features+e.nodes]
}
