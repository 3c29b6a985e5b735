package export

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/internal/program"
	"github.com/coppice/coppice/network/pack"
)

// Integer is a model in fixed point, for chips without floating point. It
// writes the C, and repeats the C's arithmetic bit for bit so that its accuracy
// can be measured without a compiler. It is safe for many goroutines.
type Integer struct {
	model   *network.Model
	program *program.Program
	// table is a *pack.Quantised or a *pack.Fixed.
	table interface {
		Flash() pack.Need
		RAM() pack.Need
	}
}

// NewInteger chooses a float network's fixed-point formats. A quantised one has its own.
func NewInteger(model *network.Model) (*Integer, error) {
	model, err := trimmed(model)
	if err != nil {
		return nil, err
	}
	n := &Integer{model: model, program: model.Network.Lower(&model.Schema)}
	if n.program.Quantised() {
		n.table = pack.PackQuantised(n.program)
		return n, nil
	}
	widest := float32(min(len(model.Ranges), 1))
	for _, r := range model.Ranges[:max(len(model.Ranges)-len(model.Network.Outputs), 0)] {
		widest = max(widest, -r.Low, r.High)
	}
	if err := n.program.Fix(float64(widest)); err != nil {
		return nil, err
	}
	n.table = pack.PackFixed(n.program)
	return n, nil
}

// Scores returns what the C gives for a raw row of the model's width, once the
// row is scaled as the header says and the outputs are scaled back.
func (n *Integer) Scores(row []float32) []float64 { return n.program.Scores(row) }

// WriteC writes a freestanding C99 header that defines NAME_predict on
// integers. Its opening comment gives the scale of each input and output.
func (n *Integer) WriteC(w io.Writer, name string) error {
	o := opening{Model: n.model, Program: n.program, Fixed: &fixed{Format: n.program.Format, program: n.program}}
	o.Fixed.Flash, o.Fixed.RAM = n.Memory()
	if table, ok := n.table.(*pack.Quantised); ok {
		return writeQuantised(w, name, o, table)
	}
	table := n.table.(*pack.Fixed)
	o.Bytes = len(table.Table)
	return writeC(w, name, "header", header{o, table.Packed, table.Table, n.program.Format.WeightBits / 8})
}

// Memory returns the bytes of flash and of RAM that the C needs on a Cortex-M0 at -Os:
// its table, its code and the compiler's helpers, and its deepest stack.
func (n *Integer) Memory() (flash, ram int) { return n.table.Flash().Bytes(), n.table.RAM().Bytes() }

// fixed is what the templates see of a program in integers.
type fixed struct {
	program.Format
	Flash, RAM int
	program    *program.Program
}

func inputType(p *program.Program) string {
	switch {
	case p.Signal != nil && p.Signal.Sound:
		return "int16_t"
	case p.Signal == nil && p.Input.BytePixels():
		return "uint8_t"
	}
	return "int32_t"
}

// InputScale is what a column, or a signal's channel, is to be multiplied by.
func (f *fixed) InputScale(column int) scale {
	if signal := f.program.Signal; signal != nil {
		return scale{"INPUT_%s_" + strconv.Itoa(column), int(math.Round(math.Log10(signal.Scales[column].Unit)))}
	}
	s := scale{"INPUT_%s", f.program.Input.Decimals[column]}
	if !f.program.Input.Image {
		s.name += fmt.Sprint("_", column)
	}
	return s
}

// OutputScale is what the outputs are multiplied by.
func (f *fixed) OutputScale() scale { return scale{"OUTPUT_%s", f.program.Output.Decimals} }

// Tanh is the table that the reference interpolates in.
func (*fixed) Tanh() []int64 { return program.TanhTable }

// scale is a power of ten, which C has to spell as an integer.
type scale struct {
	name     string
	Exponent int
}

func (s scale) Places() int   { return max(s.Exponent, -s.Exponent) }
func (s scale) Power() string { return "1" + strings.Repeat("0", s.Places()) }

// Macro names the Power as a factor or a divisor. It is empty if no integer holds that.
func (s scale) Macro() string {
	const mostPlaces = 18
	switch {
	case s.Places() > mostPlaces:
		return ""
	case s.Exponent < 0:
		return fmt.Sprintf(s.name, "DIVISOR")
	default:
		return fmt.Sprintf(s.name, "SCALE")
	}
}

// Of is a number under the scale, to the nearest integer.
func (s scale) Of(x float64) string { return fmt.Sprintf("(%.0f)", x*math.Pow10(s.Exponent)) }
