package program

import "math"

// Output turns the graph's outputs into class scores, or into a value in the
// target's units: output·Factor + Offset.
type Output struct {
	Factor, Offset float32
	Regression     bool

	// Once the program is fixed, an integer answer is the real one times 10 to Decimals.
	Decimals  int
	Rescaling Rescaling

	count int
	limit int64
}

func (o *Output) place(p *Program) { p.Output, o.count = o, p.Graph.Outputs }
func (*Output) mark([]bool)        {}
func (*Output) Connections() int   { return 0 }

func (o *Output) fix(f Format) {
	o.Decimals = decimalsFor(float64(o.Offset), float64(o.Factor))
	ten := math.Pow10(o.Decimals)
	bits := 31
	o.limit = math.MaxInt32
	if f.quantised() {
		bits, o.limit = 16, MostOutput
	}
	o.Rescaling = newRescaling(0, math.Ldexp(float64(o.Factor)*ten, -f.ValuePoint), float64(o.Offset)*ten, bits)
}

func (o *Output) run(m *machine) {
	for _, result := range m.values[len(m.values)-o.count:] {
		m.answers = append(m.answers, o.Answer(result))
	}
}

// Answer returns the integer answer for an output of a fixed program.
func (o *Output) Answer(output int64) int32 {
	return int32(clamp(o.Rescaling.apply(clip(output, o.limit)), 32))
}
