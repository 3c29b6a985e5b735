package export

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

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
}

// NewInteger chooses the model's fixed-point formats.
func NewInteger(model *network.Model) (*Integer, error) {
	model, err := trimmed(model)
	if err != nil {
		return nil, err
	}
	widest := float32(min(len(model.Ranges), 1))
	for _, r := range model.Ranges[:max(len(model.Ranges)-len(model.Network.Outputs), 0)] {
		widest = max(widest, -r.Low, r.High)
	}
	n := &Integer{model, model.Network.Lower(&model.Schema)}
	if err := n.program.Fix(float64(widest)); err != nil {
		return nil, err
	}
	return n, nil
}

// Scores returns what the C gives for a raw row of the model's width, once the
// row is scaled as the header says and the outputs are scaled back.
func (n *Integer) Scores(row []float32) []float64 { return n.program.Scores(row) }

// WriteC writes a freestanding C99 header that defines NAME_predict on
// integers. Its opening comment gives the scale of each input and output.
func (n *Integer) WriteC(w io.Writer, name string) error {
	p, packed := n.program, pack.Pack(n.program)
	table := slices.Clone(packed.Fields)
	for _, number := range packed.Numbers {
		table = append(table, binary.LittleEndian.AppendUint32(nil, uint32(p.Format.Level(number)))[:p.Format.WeightBits/8]...)
	}
	table = appendWords(table, p.Output.Rescaling)
	if p.Input.Image && !p.Input.BytePixels() {
		table = appendWords(table, p.Input.Rescalings[0])
	}
	for _, input := range packed.Plain {
		e := &p.Input.Encodings[input]
		if e.Fence != (program.Range{}) {
			table = appendWords(table, p.Input.Fence(e))
		}
		if e.Form == program.Scaled {
			table = appendWords(table, p.Input.Rescalings[input])
		}
	}
	return header{Model: n.model, Program: p, Packed: packed, Table: table, NumberBytes: p.Format.WeightBits / 8, Fixed: &fixed{p.Format, p}}.write(w, name)
}

func appendWords(table []byte, words any) []byte {
	table, _ = binary.Append(table, binary.LittleEndian, words) // fails only for types of no fixed size
	return table
}

// fixed is what the templates see of a program in integers.
type fixed struct {
	program.Format
	program *program.Program
}

// InputType is the C type of an input.
func (f *fixed) InputType() string {
	if f.program.Input.BytePixels() {
		return "uint8_t"
	}
	return "int32_t"
}

// InputScale is what a column is to be multiplied by, as a C constant.
func (f *fixed) InputScale(column int) string { return powerOfTen(f.program.Input.Decimals[column]) }

// OutputScale is what the outputs are multiplied by, as a C constant.
func (f *fixed) OutputScale() string { return powerOfTen(f.program.Output.Decimals) }

// Tanh is the table that the reference interpolates in.
func (*fixed) Tanh() []int64 { return program.TanhTable }

func powerOfTen(exponent int) string {
	if exponent < 0 || exponent > 18 {
		return fmt.Sprint("1e", exponent)
	}
	return fmt.Sprintf("%.0f", math.Pow10(exponent))
}
