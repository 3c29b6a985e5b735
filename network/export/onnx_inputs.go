package export

import (
	"math"
	"slices"

	"github.com/coppice/coppice/network/internal/program"
)

// inputBatch holds the inputs that one set of operators computes together.
type inputBatch []input

type input struct {
	program.Encoding
	number int
}

func each[T any](batch inputBatch, part func(input) T) (parts []T) {
	for _, e := range batch {
		parts = append(parts, part(e))
	}
	return parts
}

// inputs computes the inputs that are read, those of a kind together, and
// those that read raw values before those that read other inputs.
func (g *onnxGraph) inputs(p *program.Program) matrix {
	type kind struct {
		form   program.Form
		logged bool
	}
	raw, encodings := g.apply("Transpose", "inputs"), p.Input.Encodings
	read := slices.Clone(p.Input.Used)
	// A constant model takes the size of the batch from one input.
	read[0] = read[0] || !slices.Contains(read, true)
	inputs := matrix{rows: make([]int32, len(p.Read))}
	for _, stage := range [][]kind{
		{{form: program.Scaled}, {program.Scaled, true}, {form: program.Equals}, {form: program.Missing}, {form: program.Code}},
		{{form: program.Ramp}, {form: program.Product}},
	} {
		var parts []string
		if inputs.name != "" {
			parts = append(parts, inputs.name)
		}
		for _, k := range stage {
			var batch inputBatch
			for i, e := range encodings {
				if read[i] && k == (kind{e.Form, e.Log != program.Log{}}) {
					batch, inputs.rows[i] = append(batch, input{e, i}), inputs.height
					inputs.height++
				}
			}
			switch {
			case batch == nil:
			case g.quantised:
				parts = append(parts, g.encodeLevels(batch, p.Input, raw, inputs))
			default:
				parts = append(parts, g.encode(batch, raw, inputs))
			}
		}
		inputs.name = g.stack(parts...)
	}
	return inputs
}

func (g *onnxGraph) numbers(batch inputBatch, part func(input) float32) string {
	return g.column(each(batch, part)...)
}

func (g *onnxGraph) source(batch inputBatch, earlier matrix, k int) string {
	return g.gather(earlier.name, each(batch, func(e input) int32 { return earlier.rows[e.Sources[k]] }))
}

func (g *onnxGraph) columnsOf(batch inputBatch, raw string) string {
	return g.gather(raw, each(batch, func(e input) int32 { return int32(e.Column) }))
}

func (g *onnxGraph) encode(batch inputBatch, raw string, earlier matrix) string {
	means := func() string { return g.numbers(batch, func(e input) float32 { return e.Mean }) }
	scaled := func(x string) string {
		return g.apply("Mul", g.apply("Sub", x, means()), g.numbers(batch, func(e input) float32 { return e.Scale }))
	}
	first := batch[0]
	switch first.Form {
	case program.Ramp:
		return g.clip(scaled(g.source(batch, earlier, 0)), first.Bound)
	case program.Product:
		return g.clip(g.apply("Mul", g.source(batch, earlier, 0), g.source(batch, earlier, 1)), first.Bound)
	}
	x := g.columnsOf(batch, raw)
	switch first.Form {
	case program.Equals:
		return g.asFloat(g.apply("Equal", x, means()))
	case program.Missing:
		return g.asFloat(g.missing(batch, x))
	case program.Code:
		return g.lookUp(batch, x, means())
	}
	y := scaled(x)
	if first.Log != (program.Log{}) {
		y = g.apply("Sub", g.squash(y), g.numbers(batch, func(e input) float32 { return e.Log.Centre }))
		y = g.apply("Mul", y, g.numbers(batch, func(e input) float32 { return e.Log.Slope }))
	}
	return g.apply("Where", g.missing(batch, x), g.column(0), g.clip(y, first.Bound))
}

func (g *onnxGraph) asFloat(x string) string { return g.cast(x, elementFloat) }

func (g *onnxGraph) clip(x string, bound float32) string {
	if bound == 0 {
		return x
	}
	return g.between(x, -bound, bound)
}

func (g *onnxGraph) missing(batch inputBatch, x string) string {
	// Only NaN differs from itself. Many runtimes lack IsNaN.
	missing := g.apply("Not", g.apply("Equal", x, x))
	if !slices.ContainsFunc(batch, func(e input) bool { return e.Fence != program.Range{} }) {
		return missing
	}
	var lows, highs []float32
	for _, e := range batch {
		if e.Fence == (program.Range{}) {
			e.Fence = program.Range{Low: float32(math.Inf(-1)), High: float32(math.Inf(1))}
		}
		lows, highs = append(lows, e.Fence.Low), append(highs, e.Fence.High)
	}
	return g.apply("Or", missing, g.apply("Or", g.apply("Less", x, g.column(lows...)), g.apply("Greater", x, g.column(highs...))))
}

// squash is program.Squash. Its pieces meet, so an octave that rounding puts one out does no harm.
func (g *onnxGraph) squash(x string) string {
	size := g.apply("Min", g.apply("Abs", x), g.column(1<<program.MostOctaves))
	octaves := g.apply("Floor", g.apply("Mul", g.apply("Log", g.apply("Max", size, g.column(1))), g.column(math.Log2E)))
	return g.apply("Mul", g.apply("Sign", x), g.apply("Add", octaves, g.apply("Mul", size, g.apply("Pow", g.column(0.5), octaves))))
}

// lookUp reads one table that holds a zero, and then each input's codes.
func (g *onnxGraph) lookUp(batch inputBatch, x, firsts string) string {
	table := []float32{0}
	var starts, counts []float32
	for _, e := range batch {
		starts, counts = append(starts, float32(len(table))), append(counts, float32(len(e.Codes)))
		for _, code := range e.Codes {
			table = append(table, float32(code)/program.CodeSteps)
		}
	}
	place := g.apply("Sub", x, firsts)
	listed := g.apply("And", g.apply("Greater", place, g.column(-1)), g.apply("Less", place, g.column(counts...)))
	listed = g.apply("And", listed, g.apply("Equal", x, g.apply("Floor", x)))
	index := g.apply("Where", listed, g.apply("Add", place, g.column(starts...)), g.column(0))
	return g.apply("Gather", g.floats(table, len(table)), g.cast(index, elementInt32))
}
