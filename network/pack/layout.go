package pack

import (
	"math"
	"math/bits"
	"slices"

	"github.com/coppice/coppice/network"
)

// Layout is what a reader of the table has to know beforehand.
//
// Connections name their source by an address: the features come first, then
// the hidden units, then the cells of the groups.
type Layout struct {
	// Features is the number of features that have an address. For an image
	// without a mixer, they are the pixels from FirstPixel on.
	Features, FirstPixel int
	// Encodings and Derived list a table's plain and derived inputs that have an address.
	Encodings, Derived []network.Encoding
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
	net    *network.Network
	schema *network.Schema
	// featureAddresses is set where unread inputs are left out one by one.
	featureAddresses []int32
	// inputAddresses is the same, but stays under a mixer.
	inputAddresses []int32
	firstAddresses map[network.ID]int32
	// groupNumbers counts groups from 1, leaving 0 for the image.
	groupNumbers map[network.ID]int
	tieNumbers   []int32
	magnitudes   []float32
}

func newPlan(net *network.Network, schema *network.Schema) *plan {
	p := &plan{net: net, schema: schema}
	if schema.IsImage() {
		p.planPixels()
	} else {
		p.planColumns()
	}
	if net.Mixer != nil {
		p.Features, p.FirstPixel, p.featureAddresses = net.Mixer.Width, 0, nil
	}
	p.planAddresses()
	p.planWeights()
	p.planGroups()
	p.planUnits()
	return p
}

// planPixels leaves out the pixels before the first and after the last that is
// read. That takes no table, and often saves a bit in every address.
func (p *plan) planPixels() {
	first, last := p.net.Inputs, -1
	read := func(source network.Source, reach int) {
		if source.Owner == network.Features {
			first, last = min(first, int(source.Index)), max(last, int(source.Index)+reach)
		}
	}
	for i := range p.net.Groups {
		group := &p.net.Groups[i]
		reach := p.net.Shape.Index((group.Height-1)*group.Stride, (group.Width-1)*group.Stride, 0)
		for _, tap := range p.net.Kernel(group) {
			read(tap.Source, reach)
		}
	}
	for unit := range p.net.Units() {
		for i := range unit.Connections {
			read(unit.Connections[i].Source, 0)
		}
	}
	if last >= first {
		p.FirstPixel, p.Features = first, last-first+1
	}
}

// alignAddresses trades an eighth of the size for a quarter of the time, in a
// network whose four-byte numbers show that bytes are not what it is sparing.
// Where there are groups, the time goes on cells instead.
func (p *plan) alignAddresses() *plan {
	if !p.Short && len(p.net.Groups) == 0 && p.Bits.Untied > 0 && p.Bits.Address <= 16 {
		p.AddressBytes = (p.Bits.Address + 7) / 8
	}
	return p
}

// planAddresses numbers the groups backwards. Units mostly read the late,
// small ones, whose addresses are then the low ones.
func (p *plan) planAddresses() {
	p.firstAddresses = make(map[network.ID]int32, len(p.net.Hidden)+len(p.net.Groups))
	next := int32(p.Features)
	for i := range p.net.Hidden {
		p.firstAddresses[p.net.Hidden[i].ID] = next
		next++
	}
	for _, group := range slices.Backward(p.net.Groups) {
		p.firstAddresses[group.ID] = next
		next += int32(group.Shape().Len())
	}
}

func (p *plan) address(source network.Source) int {
	switch {
	case source.Owner != network.Features:
		return int(p.firstAddresses[source.Owner] + source.Index)
	case p.featureAddresses != nil:
		return int(p.featureAddresses[source.Index])
	default:
		return int(source.Index) - p.FirstPixel
	}
}

// planWeights numbers the ties in order of appearance and chooses the codes.
func (p *plan) planWeights() {
	var lowBits uint32
	var anyUntied, anyOff bool
	note := func(w *network.Weight, coded bool) {
		lowBits |= math.Float32bits(w.Value)
		if !isTied(w) {
			anyUntied = anyUntied || coded && w.Value != 0
			anyOff = anyOff || coded && w.Value == 0
			return
		}
		for len(p.tieNumbers) <= int(w.Tie) {
			p.tieNumbers = append(p.tieNumbers, -1)
		}
		if p.tieNumbers[w.Tie] < 0 {
			p.tieNumbers[w.Tie] = int32(len(p.magnitudes))
			p.magnitudes = append(p.magnitudes, max(w.Value, -w.Value))
		}
	}
	// Units go first, so that ties which only taps or the mixer use do not
	// widen the code of every connection.
	for unit := range p.net.Units() {
		lowBits |= math.Float32bits(unit.Bias)
		for i := range unit.Connections {
			note(&unit.Connections[i].Weight, false)
		}
	}
	widen(&p.Bits.TiedCode, 2*len(p.magnitudes)-1)
	for _, group := range p.net.Groups {
		lowBits |= math.Float32bits(group.Bias)
		for i := range group.Taps {
			note(&group.Taps[i].Weight, true)
		}
	}
	for _, layer := range p.mixerLayers() {
		for i := range layer {
			note(&layer[i], true)
		}
	}
	p.Short = uint16(lowBits) == 0
	p.Magnitudes = len(p.magnitudes)
	codes := 2 * p.Magnitudes
	p.UntiedCode, p.OffCode = -1, -1
	if anyUntied {
		p.UntiedCode, codes = codes, codes+1
	}
	if anyOff {
		p.OffCode, codes = codes, codes+1
	}
	widen(&p.Bits.Code, codes-1)
}

func (p *plan) mixerLayers() [][]network.Weight {
	if p.net.Mixer == nil {
		return nil
	}
	return p.net.Mixer.Layers
}

func isTied(w *network.Weight) bool { return w.Tie != 0 && w.Value != 0 }

func (p *plan) tiedCode(w *network.Weight) int {
	return 2*int(p.tieNumbers[w.Tie]) + int(math.Float32bits(w.Value)>>31)
}

func (p *plan) planGroups() {
	p.groupNumbers = make(map[network.ID]int, len(p.net.Groups))
	for i := range p.net.Groups {
		group := &p.net.Groups[i]
		p.groupNumbers[group.ID] = i + 1
		widen(&p.Bits.Activation, int(group.Activation))
		widen(&p.Bits.Side, max(group.Height, group.Width)-1)
		widen(&p.Bits.Stride, group.Stride-1)
		widen(&p.Bits.Taps, len(group.Taps))
		if group.Pool != nil {
			widen(&p.Bits.Side, max(group.Pool.Height, group.Pool.Width)-1)
			p.planTap(group.Pool.Source)
		}
		for _, tap := range group.Taps {
			p.planTap(tap.Source)
		}
	}
}

func (p *plan) planTap(source network.Source) {
	widen(&p.Bits.Owner, p.groupNumbers[source.Owner])
	widen(&p.Bits.Offset, p.offset(source))
}

// offset is a tap's place within its owner.
func (p *plan) offset(source network.Source) int {
	return p.address(source) - int(p.firstAddresses[source.Owner])
}

func (p *plan) planUnits() {
	for unit := range p.net.Units() {
		tied := 0
		for i := range unit.Connections {
			c := &unit.Connections[i]
			widen(&p.Bits.Address, p.address(c.Source))
			if isTied(&c.Weight) {
				tied++
			}
		}
		widen(&p.Bits.Activation, int(unit.Activation))
		widen(&p.Bits.Tied, tied)
		widen(&p.Bits.Untied, len(unit.Connections)-tied)
	}
	widen(&p.Bits.GapWidth, p.Bits.Address)
}

// widen makes a field wide enough for a value.
func widen(width *int, value int) { *width = max(*width, bits.Len(uint(max(value, 0)))) }
