package pack

import (
	"slices"

	"github.com/coppice/coppice/network"
)

// encoder emits the fields and numbers of a network in the order of computing.
// Without a destination it only counts them.
type encoder struct {
	*plan
	into                    *Packed
	bits, numbers, scalings int
	// kept marks the groups whose cells a reader should remember.
	kept map[network.ID]bool
	// links is room for sorting a unit's tied connections.
	links []uint64
}

func (e *encoder) encode() {
	factor, offset := e.schema.OutputScaling(e.net.Gain)
	e.scaling(factor)
	if e.schema.Task == network.Regress {
		e.scaling(offset)
	}
	e.inputs()
	for _, magnitude := range e.magnitudes {
		e.number(magnitude)
	}
	for _, layer := range e.mixerLayers() {
		for i := range layer {
			e.weight(&layer[i])
		}
	}
	for i := range e.net.Groups {
		e.group(&e.net.Groups[i])
	}
	for unit := range e.net.Units() {
		e.unit(unit)
	}
}

// weight emits a weight of a mixer or a tap.
func (e *encoder) weight(w *network.Weight) {
	switch {
	case w.Value == 0:
		e.field(e.OffCode, e.Bits.Code)
	case isTied(w):
		e.field(e.tiedCode(w), e.Bits.Code)
	default:
		e.field(e.UntiedCode, e.Bits.Code)
		e.number(w.Value)
	}
}

func (e *encoder) group(g *network.Group) {
	e.field(g.Height-1, e.Bits.Side)
	e.field(g.Width-1, e.Bits.Side)
	e.field(g.Stride-1, e.Bits.Stride)
	e.flag(e.kept[g.ID])
	e.flag(g.Pool != nil)
	if g.Pool != nil {
		e.field(g.Pool.Height-1, e.Bits.Side)
		e.field(g.Pool.Width-1, e.Bits.Side)
		e.tap(g.Pool.Source)
		return
	}
	e.field(int(g.Activation), e.Bits.Activation)
	e.field(len(g.Taps), e.Bits.Taps)
	e.number(g.Bias)
	for i := range g.Taps {
		e.tap(g.Taps[i].Source)
		e.weight(&g.Taps[i].Weight)
	}
}

func (e *encoder) tap(source network.Source) {
	e.field(e.groupNumbers[source.Owner], e.Bits.Owner)
	e.field(e.offset(source), e.Bits.Offset)
}

// unit gives untied connections plain addresses, which are the fastest to read
// and small beside their numbers.
func (e *encoder) unit(u *network.Unit) {
	e.links = e.links[:0]
	for i := range u.Connections {
		if c := &u.Connections[i]; isTied(&c.Weight) {
			e.links = append(e.links, uint64(e.address(c.Source))<<32|uint64(e.tiedCode(&c.Weight)))
		}
	}
	e.field(int(u.Activation), e.Bits.Activation)
	e.field(len(u.Connections)-len(e.links), e.Bits.Untied)
	e.field(len(e.links), e.Bits.Tied)
	e.number(u.Bias)
	width := e.Bits.Address
	if e.AddressBytes > 0 {
		width = 8 * e.AddressBytes
		e.field(0, -e.bits&7)
	}
	for i := range u.Connections {
		if c := &u.Connections[i]; !isTied(&c.Weight) {
			e.field(e.address(c.Source), width)
			e.number(c.Value)
		}
	}
	if len(e.links) > 0 {
		e.tied()
	}
}

// tied emits a unit's tied connections, where the address is most of the cost.
// In order of address, all but the first need only the gap from the one
// before: a few bits in a local field, and none in a dense layer.
func (e *encoder) tied() {
	slices.Sort(e.links)
	gap := func(i int) int { return int(e.links[i]>>32-e.links[i-1]>>32) - 1 }
	width := 0
	for i := 1; i < len(e.links); i++ {
		widen(&width, gap(i))
	}
	e.field(width, e.Bits.GapWidth)
	e.field(int(uint32(e.links[0])), e.Bits.TiedCode)
	e.field(int(e.links[0]>>32), e.Bits.Address)
	for i := 1; i < len(e.links); i++ {
		e.field(int(uint32(e.links[i])), e.Bits.TiedCode)
		e.field(gap(i), width)
	}
}

func (e *encoder) field(value, width int) {
	for bit := 0; e.into != nil && bit < width; bit++ {
		at := e.bits + bit
		if at%8 == 0 {
			e.into.Fields = append(e.into.Fields, 0)
		}
		e.into.Fields[at/8] |= byte(value>>bit&1) << (at % 8)
	}
	e.bits += width
}

func (e *encoder) flag(set bool) {
	if set {
		e.field(1, 1)
	} else {
		e.field(0, 1)
	}
}

func (e *encoder) number(value float32) {
	if e.numbers++; e.into != nil {
		e.into.Numbers = append(e.into.Numbers, value)
	}
}

func (e *encoder) scaling(values ...float32) {
	if e.scalings += len(values); e.into != nil {
		e.into.Scaling = append(e.into.Scaling, values...)
	}
}
