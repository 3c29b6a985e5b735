package export

import (
	"math"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// A quantised network's integers are held as floats. Its sums fit in their 24 bits, and so are exact.

const one = 1 << program.ValuePoint

// half is what rounds a number that was divided by 2^shift, under Floor.
func half(shift int) float32 { return float32(min(shift, 1)) / 2 }

// levelled makes a sum's values its levels over 2^Shift, and has its bias round the result.
func levelled(sum program.Sum) program.Sum {
	step, bias := program.StepOf(sum.Shift), int32(0)
	sum.Weights.Run = slices.Clone(sum.Weights.Run)
	for k, weight := range sum.Weights.Run {
		sum.Weights.Run[k].Value = float32(weight.Level) * step
	}
	for _, stored := range sum.Bias.Run {
		bias = stored.Level << (program.ValuePoint - 1)
	}
	sum.Bias.Run = []program.Weight{{Value: float32(bias)*step + half(sum.Shift)}}
	return sum
}

func (g *onnxGraph) floorOf(x string, factor, offset string) string {
	return g.apply("Floor", g.apply("Add", g.apply("Mul", x, factor), offset))
}

func (g *onnxGraph) between(x string, least, most float32) string {
	return g.apply("Max", g.apply("Min", x, g.column(most)), g.column(least))
}

// cut rounds towards zero.
func (g *onnxGraph) cut(x string) string {
	return g.apply("Mul", g.apply("Sign", x), g.apply("Floor", g.apply("Abs", x)))
}

// halved halves a magnitude, dropping the remainders, until it is under 2^bits.
func (g *onnxGraph) halved(size string, bits int) (rest, times string) {
	logarithm := g.apply("Log", g.apply("Max", size, g.column(float32(int(1)<<(bits-1))*1.5)))
	times = g.floorOf(logarithm, g.column(math.Log2E), g.column(float32(1-bits)))
	return g.apply("Floor", g.apply("Div", size, g.apply("Pow", g.column(2), times))), times
}

// encodeLevels is encode for a quantised network.
func (g *onnxGraph) encodeLevels(batch inputBatch, in *program.Input, raw string, earlier matrix) string {
	first := batch[0]
	switch first.Form {
	case program.Ramp:
		x := g.apply("Sub", g.source(batch, earlier, 0), g.numbers(batch, func(e input) float32 { return e.Mean * one }))
		return g.clip(g.cut(g.apply("Mul", x, g.numbers(batch, func(e input) float32 { return e.Scale }))), one)
	case program.Product:
		product := g.apply("Mul", g.source(batch, earlier, 0), g.source(batch, earlier, 1))
		return g.clip(g.cut(g.apply("Mul", product, g.column(1.0/one))), program.MostInput)
	case program.Equals, program.Code:
		return g.apply("Mul", g.encode(batch, g.apply("Round", raw), earlier), g.column(one))
	}
	// A value is rounded before it meets its fence.
	for i := range batch {
		if e := &batch[i]; e.Fence != (program.Range{}) {
			fence, ten := in.Fence(&e.Encoding), math.Pow10(in.Decimals[e.Column])
			e.Fence = program.Range{Low: float32((float64(fence[0]) - 0.5) / ten), High: float32((float64(fence[1]) + 0.5) / ten)}
		}
	}
	if first.Form == program.Missing {
		return g.apply("Mul", g.encode(batch, raw, earlier), g.column(one))
	}
	x := g.columnsOf(batch, raw)
	if in.BytePixels() {
		return g.apply("Where", g.missing(batch, x), g.column(0), g.between(g.floorOf(x, g.column(1), g.column(0.5)), 0, math.MaxUint8))
	}
	return g.apply("Where", g.missing(batch, x), g.column(0), g.clip(g.scaledLevels(batch, in, x), program.MostInput))
}

func (g *onnxGraph) scaledLevels(batch inputBatch, in *program.Input, raw string) string {
	rescaled := func(part func(r program.Rescaling, ten float64) float64) string {
		return g.numbers(batch, func(e input) float32 {
			return float32(part(in.Rescalings[e.number], math.Pow10(in.Decimals[e.Column])))
		})
	}
	// The origin comes off before the decimal point moves, and in two parts, since a float32 is too short for it.
	near := func(r program.Rescaling, ten float64) float64 { return float64(float32(float64(r.Origin) / ten)) }
	distance := g.floorOf(g.apply("Sub", raw, rescaled(near)),
		rescaled(func(_ program.Rescaling, ten float64) float64 { return ten }),
		rescaled(func(r program.Rescaling, ten float64) float64 { return near(r, ten)*ten - float64(r.Origin) + 0.5 }))
	rest, times := g.halved(g.apply("Min", g.apply("Abs", distance), g.column(math.MaxInt32)), program.DistanceBits)
	x := g.floorOf(g.apply("Mul", g.apply("Mul", g.apply("Sign", distance), rest), g.apply("Pow", g.column(2), times)),
		rescaled(func(r program.Rescaling, _ float64) float64 { return math.Ldexp(float64(r.Multiplier), -int(r.Shift)) }), g.column(0.5))
	x = g.apply("Add", x, rescaled(func(r program.Rescaling, _ float64) float64 { return float64(r.Offset) }))
	if batch[0].Log == (program.Log{}) {
		return x
	}
	rest, times = g.halved(g.apply("Abs", x), program.ValuePoint+1)
	x = g.apply("Mul", g.apply("Sign", x), g.apply("Add", rest, g.apply("Mul", times, g.column(one))))
	x = g.apply("Sub", x, g.numbers(batch, func(e input) float32 { return e.Log.Centre * one }))
	return g.cut(g.apply("Mul", x, g.numbers(batch, func(e input) float32 { return e.Log.Slope })))
}

// answers is Output.Answer, in the target's units.
func (g *onnxGraph) answers(outputs string, o *program.Output) string {
	r, ten := o.Rescaling, math.Pow10(o.Decimals)
	x := g.floorOf(g.clip(outputs, program.MostOutput), g.column(float32(math.Ldexp(float64(r.Multiplier), -int(r.Shift)))), g.column(0.5))
	return g.apply("Add", g.apply("Div", x, g.column(float32(ten))), g.column(float32(float64(r.Offset)/ten)))
}
