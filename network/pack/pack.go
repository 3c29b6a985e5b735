package pack

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/internal/program"
)

// Overhang is how many bytes must follow the fields, so that a reader may
// always load eight at once.
const Overhang = 8

// Packed is a model's packed form, section by section.
type Packed struct {
	Layout
	// Fields holds the bit fields, lowest bit first.
	Fields []byte
	// Numbers holds the ties' magnitudes, then the biases and untied weights in
	// the order that the fields call for them.
	Numbers []float32
	// Scaling holds the outputs' factor, a regression's offset, and then the
	// pixel scale or, for each plain input, any fence and any mean and scale.
	Scaling []float32
	// KeptCells is the number of cells that a reader has to remember.
	KeptCells int
}

// Pack packs the program of a trimmed network. One that is fixed keeps narrow
// addresses whatever its numbers, since its caller stores those as integers.
func Pack(lowered *program.Program) *Packed {
	e := encoder{plan: newPlan(lowered), into: &Packed{}}
	if lowered.Format == (program.Format{}) {
		e.alignAddresses()
	}
	e.into.Layout = e.Layout
	e.kept, e.into.KeptCells = chooseKept(lowered)
	e.encode()
	return e.into
}

// Table returns the packed form as bytes.
func (p *Packed) Table() []byte {
	table := slices.Clone(p.Fields)
	for _, number := range p.Numbers {
		if p.Short {
			table = binary.LittleEndian.AppendUint16(table, uint16(math.Float32bits(number)>>16))
		} else {
			table = binary.LittleEndian.AppendUint32(table, math.Float32bits(number))
		}
	}
	for _, scaling := range p.Scaling {
		table = binary.LittleEndian.AppendUint32(table, math.Float32bits(scaling))
	}
	return append(table, make([]byte, max(len(p.Fields)+Overhang-len(table), 0))...)
}

// NumberBytes is the length of one trained number in the table.
func (l *Layout) NumberBytes() int {
	if l.Short {
		return 2
	}
	return 4
}

// Measure returns the sizes of a trimmed network without building its table.
func Measure(net *network.Network, schema *network.Schema) network.Size {
	lowered := net.Lower(schema)
	size := network.Size{Connections: lowered.Connections(), Bytes: len(SignalTable(lowered.Signal)), Parameters: lowered.Parameters()}
	if lowered.Quantised() {
		q := packQuantised(lowered, false)
		size.Bytes, size.Flash, size.RAM = size.Bytes+q.Bytes, q.Flash().Bytes(), q.RAM().Bytes()
		return size
	}
	e := encoder{plan: newPlan(lowered).alignAddresses()}
	e.encode()
	size.Bytes += (e.bits+7)/8 + max(e.numbers*e.NumberBytes()+e.scalings*4, Overhang)
	return size
}

// Round rounds every weight and bias to eight significant bits, a change of at
// most 0.4%, after which the table holds each in two bytes instead of four.
// Ties stay equal. Trim first, since trimming can change a bias.
// A quantised network is left alone, since its table holds integers.
func Round(net *network.Network) {
	if net.Bits > 0 {
		return
	}
	round := func(value *float32) {
		*value = math.Float32frombits((math.Float32bits(*value) + 0x8000) &^ 0xFFFF)
	}
	for _, weight := range net.Weights() {
		round(&weight.Value)
	}
	for _, bias := range net.Biases() {
		round(bias)
	}
}
