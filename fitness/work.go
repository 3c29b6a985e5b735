package fitness

import (
	"slices"

	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/kernel"
)

// The nominal seconds of all that the kernels do not price themselves. They
// follow one core of an Ice Lake Xeon, and changing one changes results.
const (
	workPerStep     = 250e-9
	workPerOutput   = 25e-9
	workPerTie      = 2.5e-9
	workPerProbe    = 1.5e-9
	workPerPress    = 22e-9
	workPerSizing   = 35e-9
	workPerLoad     = 70e-9
	workPerRounding = 0.3e-9
	workPerChoice   = 15e-9
	workPerScore    = 100e-9
	workPerFeature  = 30e-9
	workPerSample   = 1.5e-9
	// overheadWeights prices the fixed part of a load or a sizing.
	overheadWeights = 100
)

// CycleWork estimates the work of a cycle of that many steps on a network.
func CycleWork(net *network.Network, steps int) float64 {
	const loads, sizings = 3, 20
	engine := network.CompileTraining(net)
	return float64(steps+loads*momentTiles)*stepWork(engine, net, true) +
		float64(len(engine.WeightSlots)+overheadWeights)*(loads*workPerLoad+sizings*workPerSizing+minPresses*workPerPress)
}

func stepWork(engine *network.Engine, net *network.Network, gated bool) float64 {
	cost := engine.Cost()
	if net.Bits > 0 {
		cost.Backward += workPerRounding * float64(len(engine.Parameters))
	}
	if net.FrontEnd != nil {
		cost.Forward += workPerFeature * float64(net.Inputs)
	}
	return workPerStep + workPerOutput*float64(len(net.Outputs)) + cost.Forward + cost.Backward +
		kernel.UpdateCost(len(engine.Parameters), gated)
}

// frontEndWork is paid by an untrained network alone. Its descendants find their features in the cache.
func frontEndWork(net *network.Network, data *dataset.Data) float64 {
	if net.FrontEnd == nil || slices.ContainsFunc(net.Weights(), func(w *network.Weight) bool { return w.Moment != 0 }) {
		return 0
	}
	return workPerSample * float64(net.FrontEnd.Operations()) * float64(data.Train.Rows+data.Validation.Rows)
}

func scoreWork(engine *network.Engine, data *dataset.Data) float64 {
	return engine.Cost().Forward*float64(len(data.Validation.Tiles)) +
		workPerScore*float64(data.Validation.Rows) +
		workPerLoad*float64(len(engine.WeightSlots)+overheadWeights)
}
