package export

import (
	"math"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// A front end's products pass the 24 bits of a float, so it is computed in int64, and is exact.

// whole is an int64 constant with a value for each index of a tensor's first axis, of three.
func (g *onnxGraph) whole(values ...int64) string {
	return g.constant(elementInt64, values, []int{len(values), 1, 1})
}

func (g *onnxGraph) cast(x string, element int) string {
	return g.applyWith(intAttribute("to", element), "Cast", x)
}

// over divides and rounds down, where Div alone would round towards zero.
func (g *onnxGraph) over(x, divisor string) string {
	return g.apply("Div", g.apply("Sub", x, g.apply("Mod", x, divisor)), divisor)
}

func (g *onnxGraph) affine(x string, factor, offset, divisor int64) string {
	return g.over(g.apply("Add", g.apply("Mul", x, g.whole(factor)), g.whole(offset)), g.whole(divisor))
}

func (g *onnxGraph) held(x string, least, most int64) string {
	return g.apply("Max", g.apply("Min", x, g.whole(most)), g.whole(least))
}

func (g *onnxGraph) sumOver(x string, axis int64) string {
	return g.apply("ReduceSum", x, g.ints(axis))
}

func (g *onnxGraph) reduce(operator, x string, axes ...int) string {
	return g.applyWith(intsAttribute("axes", axes...), operator, x)
}

// halvings counts how often a number must be halved to be at most some size, and returns 2 to that power too.
func (g *onnxGraph) halvings(x string, size int64, most int) (times, divisor string) {
	times, divisor = g.whole(0), g.whole(1)
	for k := range most {
		more := g.cast(g.apply("GreaterOrEqual", x, g.whole((size+1)<<k)), elementInt64)
		times, divisor = g.apply("Add", times, more), g.apply("Add", divisor, g.apply("Mul", more, g.whole(1<<k)))
	}
	return times, divisor
}

func (g *onnxGraph) level(energy string) string {
	times, divisor := g.halvings(energy, 7, 29)
	return g.apply("Add", g.apply("Mul", times, g.whole(4)), g.apply("Div", energy, divisor))
}

// features is a Signal with its Input. Between its ends a tensor's axes are a frame's
// steps or its features, the frames with their channels side by side, and the batch.
func (g *onnxGraph) features(p *program.Program) matrix {
	s := p.Signal
	var places []int32
	for step := range s.Frame {
		for i := range s.Frames() * s.Channels {
			places = append(places, int32((i/s.Channels*s.Stride+step)*s.Channels+i%s.Channels))
		}
	}
	frames := g.gather(g.samples(s), places, s.Frame, s.Frames()*s.Channels)
	var signed, levels []string
	for _, statistic := range s.Statistics {
		if statistic == program.Spread {
			levels = append(levels, g.statistic(s, statistic, frames))
		} else {
			signed = append(signed, g.statistic(s, statistic, frames))
		}
	}
	if s.Spectrum != "" {
		levels = append(levels, g.bands(s.FrontEnd, frames))
	}
	var parts []string
	if signed != nil {
		parts = append(parts, g.narrow(s, g.stack(signed...), len(signed)))
	}
	if levels != nil {
		parts = append(parts, g.belowPeak(s, g.stack(levels...)))
	}
	out := s.Out()
	grid := g.apply("Reshape", g.stack(parts...), g.ints(int64(out.Channels/s.Channels), int64(out.Width), int64(s.Channels), -1))
	features := g.asFloat(g.apply("Reshape", g.applyWith(intsAttribute("perm", 1, 0, 2, 3), "Transpose", grid), g.ints(int64(out.Len()), -1)))
	step := program.StepOf(program.CellPoint)
	if g.quantised {
		step *= one
	}
	inputs := matrix{g.apply("Mul", features, g.column(step)), int32(out.Len()), make([]int32, len(p.Read))}
	for i := range inputs.height {
		inputs.rows[i] = i
	}
	return inputs
}

// samples is the Sampler, and gives a matrix.
func (g *onnxGraph) samples(s *program.Signal) string {
	var units, origins []float64
	var multipliers, divisors, halves []int64
	for _, scale := range s.Scales {
		units, origins, multipliers = append(units, scale.Unit), append(origins, float64(scale.Origin)), append(multipliers, int64(scale.Multiplier))
		divisors, halves = append(divisors, 1<<scale.Shift), append(halves, 1<<scale.Shift>>1)
	}
	double := func(values ...float64) string { return g.constant(elementDouble, values, []int{len(values)}) }
	least, most := float64(-math.MaxInt32), float64(math.MaxInt32)
	if s.Sound {
		least, most = math.MinInt16, math.MaxInt16
	}
	raw := g.apply("Reshape", "inputs", g.ints(-1, int64(s.Steps), int64(s.Channels)))
	present := g.apply("Equal", raw, raw)
	x := g.apply("Mul", g.cast(g.apply("Where", present, raw, g.column(0)), elementDouble), double(units...))
	within := func(x string, least, most float64) string {
		return g.apply("Max", g.apply("Min", x, double(most)), double(least))
	}
	x = within(x, least, most)
	x = g.cast(g.cast(g.apply("Add", x, g.apply("Mul", g.apply("Sign", x), double(0.5))), elementInt64), elementDouble)
	// ONNX Runtime's Min and Max go wrong for an int64 past 32 bits.
	x = g.cast(within(g.apply("Sub", x, double(origins...)), -program.MostDistance, program.MostDistance), elementInt64)
	x = g.held(g.over(g.apply("Add", g.apply("Mul", x, g.ints(multipliers...)), g.ints(halves...)), g.ints(divisors...)), -program.MostSample, program.MostSample)
	if !s.Sound {
		x = g.apply("Mul", x, g.cast(present, elementInt64))
	}
	return g.apply("Transpose", g.apply("Reshape", x, g.ints(-1, int64(s.Steps*s.Channels))))
}

func (g *onnxGraph) statistic(s *program.Signal, statistic program.Statistic, frames string) string {
	switch reciprocal := int64(s.Reciprocal()); statistic {
	case program.Difference:
		half := s.Frame / 2
		signs := slices.Concat(slices.Repeat([]int64{-1}, half), make([]int64, s.Frame%2), slices.Repeat([]int64{1}, half))
		return g.held(g.affine(g.sumOver(g.apply("Mul", frames, g.whole(signs...)), 0), reciprocal, 0, 1<<13), -program.MostSample, program.MostSample)
	case program.Least:
		return g.reduce("ReduceMin", frames, 0)
	case program.Greatest:
		return g.reduce("ReduceMax", frames, 0)
	case program.Spread:
		distance := g.affine(g.sumOver(g.apply("Abs", g.apply("Sub", frames, g.statistic(s, program.Mean, frames))), 0), reciprocal, 0, 1<<16)
		return g.level(g.apply("Mul", distance, distance))
	default:
		return g.affine(g.sumOver(frames, 0), reciprocal, 1<<15, 1<<16)
	}
}

func (g *onnxGraph) narrow(s *program.Signal, x string, statistics int) string {
	if s.Scaled {
		frames := g.whole(int64(s.Frames()))
		x = g.apply("Reshape", x, g.ints(int64(statistics), int64(s.Frames()), -1))
		x = g.apply("Sub", x, g.over(g.sumOver(x, 1), frames))
		size := g.apply("Add", g.apply("Div", g.sumOver(g.apply("Abs", x), 1), frames), g.whole(program.QuietSize))
		x = g.over(g.apply("Mul", x, g.apply("Div", g.whole(program.UsualSize<<8), size)), g.whole(1<<8))
		x = g.apply("Reshape", x, g.ints(int64(statistics), int64(s.Frames()*s.Channels), -1))
	}
	const step = 1 << (program.SamplePoint - program.CellPoint)
	// Three doublings take any feature to its bound.
	times, divisor := g.halvings(g.apply("Abs", x), program.StraightSize, 3)
	size := g.apply("Add", g.affine(g.apply("Div", g.apply("Abs", x), divisor), 1, step/2, step), g.apply("Mul", times, g.whole(1<<program.CellPoint)))
	return g.apply("Mul", g.apply("Sign", x), g.held(size, 0, program.MostFeature))
}

func (g *onnxGraph) belowPeak(s *program.Signal, levels string) string {
	if !s.Scaled {
		return levels
	}
	floor := g.apply("Max", g.apply("Sub", g.reduce("ReduceMax", levels, 0, 1), g.whole(program.LevelRange)), g.whole(0))
	return g.apply("Max", g.apply("Sub", levels, floor), g.whole(0))
}
