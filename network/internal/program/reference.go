package program

import "math"

// machine is the state of the reference interpreter.
type machine struct {
	Format
	raw, answers []int32
	values       []int64
}

// Run computes a fixed program on a raw row of integers, bit for bit as the
// integer C does. It is safe for many goroutines.
func (p *Program) Run(raw []int32) (answers []int32) {
	m := &machine{Format: p.Format, raw: raw, values: make([]int64, p.values)}
	for _, op := range p.Ops {
		op.run(m)
	}
	return m.answers
}

// Runner is Run from real rows, in memory that it keeps. It serves one goroutine.
type Runner struct {
	program *Program
	machine
}

// NewRunner prepares to run a fixed program on rows of some width.
func (p *Program) NewRunner(width int) *Runner {
	return &Runner{p, machine{Format: p.Format, raw: make([]int32, width), values: make([]int64, p.values)}}
}

// Run returns answers that are valid until the next call. The program must have no front end.
func (r *Runner) Run(row []float32) []int32 {
	r.load(row)
	r.answers = r.answers[:0]
	for _, op := range r.program.Ops {
		op.run(&r.machine)
	}
	return r.answers
}

// Inputs computes just those, and gives the ones that are asked for as reals.
func (r *Runner) Inputs(values, row []float32, inputs []int32) {
	r.load(row)
	r.program.Input.run(&r.machine)
	for i, input := range inputs {
		values[i] = float32(r.values[input]) / (1 << ValuePoint)
	}
}

func (r *Runner) load(row []float32) {
	for _, column := range r.program.Input.columns {
		r.raw[column] = r.program.Input.Integer(column, row[column])
	}
}

// Integers does what the integer C leaves to its caller.
func (p *Program) Integers(row []float32) []int32 {
	integers := make([]int32, len(row))
	for column, raw := range row {
		if p.Signal != nil {
			integers[column] = p.Signal.Integer(column%p.Signal.Channels, raw)
		} else {
			integers[column] = p.Input.Integer(column, raw)
		}
	}
	return integers
}

// Scores is Run from a real row to real answers.
func (p *Program) Scores(row []float32) []float64 {
	var scores []float64
	for _, answer := range p.Run(p.Integers(row)) {
		scores = append(scores, float64(answer)/math.Pow10(p.Output.Decimals))
	}
	return scores
}

// Rescaling computes (x − Origin)·Multiplier / 2^Shift + Offset.
type Rescaling struct {
	Origin, Multiplier, Offset int32
	Shift                      uint8
}

// newRescaling has a multiplier of some bits, its sign included.
func newRescaling(origin, factor, offset float64, bits int) Rescaling {
	shift := min(max(pointFor(math.Abs(factor), bits), 0), 2*bits-2)
	whole := math.Round(origin)
	return Rescaling{toInt32(whole), toInt32(math.Ldexp(factor, shift)), toInt32(offset + (whole-origin)*factor), uint8(shift)}
}

func (r Rescaling) apply(x int64) int64 {
	return roundShift((x-int64(r.Origin))*int64(r.Multiplier), int(r.Shift)) + int64(r.Offset)
}

func toInt32(x float64) int32 { return int32(max(min(math.Round(x), math.MaxInt32), -math.MaxInt32)) }

func roundShift(x int64, shift int) int64 { return (x + int64(1)<<shift>>1) >> shift }

func clip(x, limit int64) int64 { return max(min(x, limit), -limit) }

func clamp(x int64, bits int) int64 { return clip(x, 1<<(bits-1)-1) }
