package pack

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/coppice/coppice/network"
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
	// pixel scale or the mean and scale of each scaled input.
	Scaling []float32
	// KeptCells is the number of cells that a reader has to remember.
	KeptCells int
}

// Pack packs a trimmed network.
func Pack(net *network.Network, schema *network.Schema) *Packed {
	return newPlan(net, schema).alignAddresses().pack()
}

// Narrow is Pack with narrow addresses whatever the numbers, for a caller that
// will store them in a shorter form of its own.
func Narrow(net *network.Network, schema *network.Schema) *Packed { return newPlan(net, schema).pack() }

func (p *plan) pack() *Packed {
	e := encoder{plan: p, into: &Packed{}}
	e.into.Layout = e.Layout
	e.kept, e.into.KeptCells = chooseKept(p.net)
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
	e := encoder{plan: newPlan(net, schema).alignAddresses()}
	e.encode()
	return network.Size{
		Connections: net.Connections(),
		Bytes:       (e.bits+7)/8 + max(e.numbers*e.NumberBytes()+e.scalings*4, Overhang),
		Parameters:  net.Parameters(),
	}
}

// Round rounds every weight and bias to eight significant bits, a change of at
// most 0.4%, after which the table holds each in two bytes instead of four.
// Ties stay equal. Trim first, since trimming can change a bias.
func Round(net *network.Network) {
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

// Cost is about how many bytes one more of each part would add to a network.
type Cost struct {
	// Untied and Tied are connections of a unit.
	Untied, Tied float64
	// Unit and Group are without their connections or taps.
	Unit, Group float64
	// Tap is an untied tap of a group; a tied one saves a Number.
	Tap float64
	// Number is one trained number: a new tie, or an untied weight of a mixer.
	// A tied weight of a mixer takes the same room on or off.
	Number float64
}

// Costs estimates the marginal bytes of a trimmed network's parts.
func Costs(net *network.Network, schema *network.Schema) Cost {
	// What a network does not have yet is priced at these usual widths.
	const usualCode, usualCount, usualSide, usualOffset, savedByGaps = 6, 6, 5, 7, 2
	p := newPlan(net, schema).alignAddresses()
	b, number := p.Bits, float64(p.NumberBytes())
	if b.TiedCode == 0 {
		b.TiedCode = usualCode
	}
	if len(net.Groups) == 0 {
		b.Side, b.Taps, b.Offset = usualSide, usualCount, usualOffset
	}
	unit := b.Activation + b.Untied + b.Tied
	if b.Tied > 0 {
		unit += b.GapWidth + savedByGaps
	}
	return Cost{
		Untied: float64(max(b.Address, 8*p.AddressBytes))/8 + number,
		Tied:   float64(max(b.Address-savedByGaps, 0)+b.TiedCode) / 8,
		Unit:   float64(unit)/8 + number,
		Group:  float64(2*b.Side+b.Stride+2+b.Activation+b.Taps)/8 + number,
		Tap:    float64(b.Owner+b.Offset+b.Code)/8 + number,
		Number: number,
	}
}
