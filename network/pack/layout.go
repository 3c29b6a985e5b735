package pack

import (
	"math"
	"math/bits"

	"github.com/coppice/coppice/network/internal/program"
)

// Layout is what a reader of the table has to know beforehand.
//
// Connections name their source by an address: the features come first, then
// the hidden units, then the cells of the groups.
type Layout struct {
	// Features is the number of features that have an address. For an image
	// without a mixer, they are the pixels from FirstPixel on.
	Features, FirstPixel int
	// Plain and Derived list a table's inputs that have an address.
	Plain   []int
	Derived []program.Encoding
	// Magnitudes is the number of ties. Twice a tie's number is the code of its
	// positive weights, and the next code is that of its negative ones.
	Magnitudes int
	// UntiedCode and OffCode follow those codes. They occur only in mixers and
	// taps, and are -1 where the network has no use for them.
	UntiedCode, OffCode int
	// Short says that each trained number is stored as its top two bytes.
	Short bool
	// AddressBytes, unless zero, is the whole bytes that the address of an
	// untied connection takes in place of Bits.Address.
	AddressBytes int
	Bits         Widths
}

// Widths holds the width of each field, in bits. A field that is always zero
// takes none.
type Widths struct {
	Column, Form          int // of a plain input
	Fenced, Logged        int // likewise
	Kind, Source          int // of a derived input
	Value, Codes          int // likewise
	Code, TiedCode        int // of a weight in a mixer or tap, and in a unit
	Activation            int // of a group or a unit
	Side, Stride, Taps    int // of a group
	Owner, Offset         int // of a tap
	Untied, Tied, Address int // of a unit
	GapWidth              int // of the field that gives the width of a unit's gaps
}

// plan is a Layout with the numbering behind it.
type plan struct {
	Layout
	program *program.Program
	// addresses is by value. A table's inputs keep their own under a mixer.
	addresses, inputAddresses []int32
	tieNumbers                []int32
	magnitudes                []float32
}

func newPlan(lowered *program.Program) *plan {
	p := &plan{program: lowered, addresses: make([]int32, len(lowered.Read))}
	p.planInputs()
	p.planAddresses()
	p.planWeights()
	for _, group := range lowered.Groups {
		p.planGroup(group)
	}
	p.planUnits()
	return p
}

// planAddresses numbers the groups backwards. Units mostly read the late,
// small ones, whose addresses are then the low ones.
func (p *plan) planAddresses() {
	next := int32(p.Features)
	number := func(first int32, count int) {
		for value := range int32(count) {
			p.addresses[first+value] = next
			next++
		}
	}
	number(p.program.Graph.Units[0].Value, p.program.Graph.Hidden())
	for i := len(p.program.Groups) - 1; i >= 0; i-- {
		number(p.program.Groups[i].First, p.program.Groups[i].Grid.Len())
	}
}

// planWeights numbers the ties in order of appearance and chooses the codes.
func (p *plan) planWeights() {
	var lowBits uint32
	for _, bias := range p.program.Biases {
		lowBits |= math.Float32bits(bias.Value)
	}
	note := func(weights []program.Weight) (untied, off bool) {
		for _, w := range weights {
			lowBits |= math.Float32bits(w.Value)
			if isTied(w) {
				p.numberTie(w)
			} else {
				untied, off = untied || w.Value != 0, off || w.Value == 0
			}
		}
		return untied, off
	}
	// Units go first, so that ties which only taps or the mixer use do not
	// widen the code of every connection.
	coded := p.program.Graph.Units[0].Weights.At
	note(p.program.Weights[coded:])
	widen(&p.Bits.TiedCode, 2*len(p.magnitudes)-1)
	untied, off := note(p.program.Weights[:coded])
	p.Short, p.Magnitudes = uint16(lowBits) == 0, len(p.magnitudes)
	codes := 2 * p.Magnitudes
	p.UntiedCode, p.OffCode = -1, -1
	if untied {
		p.UntiedCode, codes = codes, codes+1
	}
	if off {
		p.OffCode, codes = codes, codes+1
	}
	widen(&p.Bits.Code, codes-1)
}

func (p *plan) numberTie(w program.Weight) {
	for len(p.tieNumbers) <= int(w.Tie) {
		p.tieNumbers = append(p.tieNumbers, -1)
	}
	if p.tieNumbers[w.Tie] < 0 {
		p.tieNumbers[w.Tie] = int32(len(p.magnitudes))
		p.magnitudes = append(p.magnitudes, max(w.Value, -w.Value))
	}
}

func isTied(w program.Weight) bool { return w.Tie != 0 && w.Value != 0 }

func (p *plan) tiedCode(w program.Weight) int {
	return 2*int(p.tieNumbers[w.Tie]) + int(math.Float32bits(w.Value)>>31)
}

// widen makes a field wide enough for a value.
func widen(width *int, value int) { *width = max(*width, bits.Len(uint(max(value, 0)))) }
